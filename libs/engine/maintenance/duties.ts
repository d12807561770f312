import { type BeforeApplicationShutdown, Injectable, type OnModuleInit } from '@nestjs/common';
import { DiscoveryService } from '@nestjs/core';
import { Clock, TestClock } from '#platform/database';
import { type DeclaredDuty, dutiesOf, withDeadline } from '#platform/runtime';

const LAST_DUTY_MS = 2000;

/** All the duties of an admin, the features' included. They stop when it shuts down. */
@Injectable()
export class Duties implements OnModuleInit, BeforeApplicationShutdown {
  all: readonly DeclaredDuty[] = [];

  constructor(
    private readonly discovery: DiscoveryService,
    private readonly clock: Clock,
  ) {}

  onModuleInit(): void {
    this.all = this.discovery
      .getProviders()
      .flatMap(({ instance }: { instance: unknown }) =>
        typeof instance === 'object' && instance !== null ? dutiesOf(instance) : [],
      );
  }

  /** A duty that the database is closed under would log a warning. Only a user's tests wait for it. */
  async beforeApplicationShutdown(): Promise<void> {
    const stopped = Promise.all(this.all.map(({ routine }) => routine.stop()));
    if (!(this.clock instanceof TestClock)) return;
    await withDeadline(stopped, LAST_DUTY_MS, 'A duty').catch(() => undefined);
  }
}
