import { ConflictException, Injectable, type OnModuleDestroy } from '@nestjs/common';
import { Clock, Database } from '#platform/database';
import { isoTime } from '#platform/http';
import { withDeadline } from '#platform/runtime';
import { Settings } from '#platform/settings';
import { durationMs } from '#schedule';
import { groupOfQueue } from '../groups/queue-names';
import { claimableQueues } from '../sql/find-due-lines';
import { WakeUps } from '../timers/wake-ups';
import { LeaseHolders } from '../worker/lease-holder';
import { WorkerDirectory } from '../worker/worker-directory';
import { Rounds } from './rounds';
import { type Arrival, type Survey, survey } from './survey';

/** A worker that has died, or a consumer that has stopped polling, stays listed for a while. */
const UNCLAIMED_MS = 5000;
const SHORTEST_PAUSE_MS = 10;
const LONGEST_PAUSE_MS = 50;

/** What one advance knows from step to step. */
export interface Journey {
  target: number;
  /** The real time that one instant's work may take. */
  timeout: string;
  /** The queues that were woken in vain. They are not waited for while their runs lie there. */
  unclaimed: Set<string>;
}

/** Has everything done that is due at the instant where the test clock stands. */
@Injectable()
export class Settler implements OnModuleDestroy {
  private isClosed = false;

  constructor(
    private readonly database: Database,
    private readonly clock: Clock,
    private readonly wakeUps: WakeUps,
    private readonly workers: WorkerDirectory,
    private readonly holders: LeaseHolders,
    private readonly rounds: Rounds,
    private readonly settings: Settings,
  ) {}

  /** Gives the next stop on the way. `expected` are the queues that are known to have runs now. */
  async settle({ target, timeout, unclaimed }: Journey, expected: string[] = []): Promise<Arrival> {
    const began = performance.now();
    if (await this.isAnyServed(expected)) {
      for (const queue of expected) this.wakeUps.deliver({ queue, at: 0 });
      await pause(0, this.whenIdle());
    }
    let hasDoneDuties = false;
    let progress = { digest: '', at: began };
    for (;;) {
      if (this.isClosed) throw this.stopped('tminus is shutting down');
      const idle = this.whenIdle();
      const found = await survey(this.database.firing);
      const waited = performance.now() - began;
      if (waited > durationMs(timeout)) {
        const what = found.running ?? 'the work that is due';
        throw this.stopped(`${what} has not ended within the timeout of ${timeout} of real time`);
      }

      const claimable =
        found.dueQueues.length === 0
          ? []
          : await claimableQueues(this.database.firing, found.dueQueues);
      const open = claimable.filter(({ isOpen }) => isOpen).map(({ queue }) => queue);
      for (const queue of open) this.wakeUps.deliver({ queue, at: 0 });

      if (found.running !== null || found.dueDigest !== progress.digest) {
        progress = { digest: found.dueDigest, at: performance.now() };
      }
      for (const queue of unclaimed) if (!open.includes(queue)) unclaimed.delete(queue);
      if (performance.now() - progress.at > UNCLAIMED_MS)
        for (const queue of open) unclaimed.add(queue);
      const awaited = open.filter((queue) => !unclaimed.has(queue));

      const hasRunsToReport = found.hasRunsToReport || this.mustReportAll(found, target);

      const isAtWork = found.running !== null || this.holders.leases.isFinishing;
      if (isAtWork || (await this.isAnyServed(awaited))) {
        await pause(waited, idle);
        hasDoneDuties = false;
      } else if (
        !hasDoneDuties ||
        hasRunsToReport ||
        found.hasJobsToPlan ||
        found.hasRunsToExpire
      ) {
        await this.rounds.doRound({ ...found, hasRunsToReport });
        hasDoneDuties = true;
      } else if (await this.isStill(found)) {
        // `reopensAt` has a millisecond to spare, which only a clock that runs needs.
        const reopenings = claimable.map(({ isOpen, reopensAt }) =>
          isOpen || reopensAt === null ? null : reopensAt - 1,
        );
        const at = Math.min(target, ...[found.nextAt, ...reopenings].map((one) => one ?? target));
        return found.nextRuns?.at === at ? found.nextRuns : { at, count: 0, queues: [] };
      }
    }
  }

  onModuleDestroy(): void {
    this.isClosed = true;
  }

  private whenIdle(): Promise<void> {
    return new Promise((resolve) => (this.holders.onIdle = resolve));
  }

  private stopped(cause: string): ConflictException {
    return new ConflictException(`The clock stopped at ${isoTime(this.clock.now())}: ${cause}`);
  }

  /**
   * A plain success only has to be counted and archived, which is far quicker for many at once. That
   * can wait for the end of the advance, unless the cleaner might want to purge the run before then.
   */
  private mustReportAll({ unreportedSince, nextAt }: Survey, target: number): boolean {
    if (unreportedSince === null) return false;
    const purgeableAt = unreportedSince + this.settings.runRetentionMs;
    return this.clock.now() >= target || purgeableAt <= Math.min(nextAt ?? target, target);
  }

  /** A run that was claimed just after the survey is neither running in it nor claimable now. */
  private async isStill({ dueQueues, dueDigest }: Survey): Promise<boolean> {
    return dueQueues.length === 0 || (await survey(this.database.firing)).dueDigest === dueDigest;
  }

  private async isAnyServed(queues: string[]): Promise<boolean> {
    const served = await this.workers.servedQueues();
    // A group's own queue is served by an admin, which is not listed as a worker.
    return queues.some((queue) => served.has(queue) || groupOfQueue(queue) !== undefined);
  }
}

/** Attempts in this process say when they are done. Those elsewhere are asked after, ever less often. */
async function pause(waitedMs: number, idle: Promise<void>): Promise<void> {
  const ms = Math.min(SHORTEST_PAUSE_MS + waitedMs / 2, LONGEST_PAUSE_MS);
  await withDeadline(idle, ms, 'Waiting').catch(() => undefined);
}
