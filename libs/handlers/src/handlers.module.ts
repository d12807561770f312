import { type DynamicModule, Module } from '@nestjs/common';
import { DiscoveryModule } from '@nestjs/core';
import { RunsModule } from '#runs';
import { TimersModule } from '#timers';
import type { Handler } from './handler';
import { EXTRA_HANDLERS, HandlerRegistry } from './handler-registry';
import { OpenAttempts } from './open-attempts';
import { Probation } from './probation';
import { ResultWriter } from './result-writer';
import { Runner } from './runner';
import { SEAT, WorkerPresence } from './worker-presence';

/** Runs every `@JobHandler` method in the application, and the `extra` handlers. */
@Module({})
export class HandlersModule {
  /** A worker with a `seat` is the successor of those that had it on this host, whose handlers are forgotten. */
  static register(extra: Handler[] = [], seat: string | null = null): DynamicModule {
    return {
      module: HandlersModule,
      imports: [DiscoveryModule, RunsModule, TimersModule],
      providers: [
        { provide: EXTRA_HANDLERS, useValue: extra },
        { provide: SEAT, useValue: seat },
        HandlerRegistry,
        OpenAttempts,
        Probation,
        ResultWriter,
        Runner,
        WorkerPresence,
      ],
      exports: [HandlerRegistry],
    };
  }
}
