import { setTimeout as sleep } from 'node:timers/promises';
import { Injectable, type OnApplicationBootstrap, type OnModuleDestroy } from '@nestjs/common';
import { Database, DatabaseClock } from '#database';
import { Routine } from '#runtime';
import { type Period, PERIODS, startOf } from './periods';
import { addTallies } from './sql/add-tallies';

const INTERVAL_MS = 5000;
/** A run's end is dated before it is committed, so the latest ends are left to settle. */
const SETTLE_MS = 15_000;

/**
 * Sums ended runs into the tallies that the overview charts, apart from the firing path. It is safe
 * to run on every admin at once, and rests after each batch so that due runs stay on time.
 */
@Injectable()
export class Tallier implements OnApplicationBootstrap, OnModuleDestroy {
  private readonly routine = new Routine(Tallier.name, () => this.runOnce());
  private isStopping = false;

  constructor(
    private readonly database: Database,
    private readonly clock: DatabaseClock,
  ) {}

  onApplicationBootstrap(): void {
    this.routine.every(INTERVAL_MS);
  }

  onModuleDestroy(): void {
    this.isStopping = true;
    void this.routine.stop();
  }

  async runOnce(): Promise<void> {
    const now = this.clock.now();
    const charts = (Object.keys(PERIODS) as Period[]).map((period) => ({
      stepMs: PERIODS[period].stepMs,
      startsAt: { lt: new Date(startOf(period, now)) },
    }));
    await this.database.prisma.runTally.deleteMany({ where: { OR: charts } });

    const range = { from: startOf('week', now), to: now - SETTLE_MS };
    while (!this.isStopping) {
      const began = performance.now();
      if (!(await addTallies(this.database, range))) return;
      await sleep(performance.now() - began);
    }
  }
}
