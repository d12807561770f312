import { Global, Module } from '@nestjs/common';
import { DiscoveryModule } from '@nestjs/core';
import { ScheduleModule } from '@nestjs/schedule';
import { SecretsModule } from '#platform/secrets';
import { Calendars } from './calendars/calendars';
import { ErasureNotes } from './erasure/erasure-notes';
import { Eraser } from './erasure/eraser';
import { GroupAdministration } from './groups/group-administration';
import { GroupDirectory } from './groups/group-directory';
import { Groups } from './groups/groups';
import { RestrictedHandlers } from './groups/restricted-handlers';
import { CallerChecks } from './jobs/caller-checks';
import { Intake } from './jobs/intake';
import { JobQueries } from './jobs/job-queries';
import { Jobs } from './jobs/jobs';
import { PayloadRules } from './jobs/payload-rules';
import { PayloadSecrets } from './jobs/payload-secrets';
import { Upcoming } from './jobs/upcoming';
import { Archive } from './maintenance/archive';
import { ChildJobs } from './maintenance/child-jobs';
import { Cleaner } from './maintenance/cleaner';
import { CleanerSchedule } from './maintenance/cleaner-schedule';
import { Duties } from './maintenance/duties';
import { EndedRuns } from './maintenance/ended-runs';
import { Expiry } from './maintenance/expiry';
import { Parking } from './maintenance/parking';
import { PayloadEncryption } from './maintenance/payload-encryption';
import { Planner } from './maintenance/planner';
import { Rescuer } from './maintenance/rescuer';
import { Retiming } from './maintenance/retiming';
import { TimerLoader } from './maintenance/timer-loader';
import { HandlerLimits } from './runs/handler-limits';
import { Pauses } from './runs/pauses';
import { MatchingRuns } from './runs/matching-runs';
import { RunCommands } from './runs/run-commands';
import { RunQueries } from './runs/run-queries';
import { Advances } from './test-clock/advances';
import { AttemptClock } from './test-clock/attempt-clock';
import { Rounds } from './test-clock/rounds';
import { Settler } from './test-clock/settler';
import { Backlog } from './timers/backlog';
import { timerQueueProvider } from './timers/test-timer-queue';
import { Timers } from './timers/timers';
import { WakeUps } from './timers/wake-ups';
import { Attempts } from './worker/attempt';
import { LeaseHolders } from './worker/lease-holder';
import { Leases } from './worker/leases';
import { RunLogWriter } from './worker/run-log-writer';
import { RunStarts } from './worker/run-starts';
import { SingleClaims } from './worker/single-claims';
import { WorkerDirectory } from './worker/worker-directory';

const services = [
  Archive,
  Attempts,
  Backlog,
  Calendars,
  CallerChecks,
  EndedRuns,
  Eraser,
  ErasureNotes,
  GroupAdministration,
  GroupDirectory,
  Groups,
  HandlerLimits,
  Intake,
  JobQueries,
  Jobs,
  LeaseHolders,
  Leases,
  Pauses,
  PayloadRules,
  PayloadSecrets,
  RestrictedHandlers,
  Retiming,
  MatchingRuns,
  RunCommands,
  RunLogWriter,
  RunQueries,
  RunStarts,
  SingleClaims,
  timerQueueProvider,
  Timers,
  Upcoming,
  WakeUps,
  WorkerDirectory,
];

/** The engine's commands, queries and hooks, for every module of a process. */
@Global()
@Module({ imports: [SecretsModule], providers: [...services, AttemptClock], exports: services })
export class EngineModule {}

/** For admins. From here on, every method with `@Duty` is called at its interval. */
@Module({
  imports: [DiscoveryModule, ScheduleModule.forRoot()],
  providers: [
    Advances,
    ChildJobs,
    CleanerSchedule,
    Duties,
    Expiry,
    Parking,
    PayloadEncryption,
    Planner,
    Rescuer,
    Rounds,
    Settler,
    TimerLoader,
  ],
  exports: [Advances],
})
export class MaintenanceModule {}

/** For workers with the built-in handlers. */
@Module({ providers: [Cleaner], exports: [Cleaner] })
export class CleanerModule {}
