import { Module } from '@nestjs/common';
import { GroupsModule } from '#groups';
import { TimersModule } from '#timers';
import { HandlerLimits } from './handler-limits';
import { LeaseReaper } from './lease-reaper';
import { Leases } from './leases';
import { PayloadRules } from './payload-rules';
import { RunControls } from './run-controls';
import { RunExpiry } from './run-expiry';
import { RunHistory } from './run-history';
import { RunLogWriter } from './run-log-writer';
import { RunViews } from './run-views';
import { WorkerDirectory } from './worker-directory';

const providers = [
  HandlerLimits,
  LeaseReaper,
  Leases,
  PayloadRules,
  RunControls,
  RunExpiry,
  RunHistory,
  RunLogWriter,
  RunViews,
  WorkerDirectory,
];

@Module({ imports: [GroupsModule, TimersModule], providers, exports: providers })
export class RunsModule {}
