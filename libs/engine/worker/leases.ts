import { randomUUID } from 'node:crypto';
import { setTimeout as sleep } from 'node:timers/promises';
import {
  Injectable,
  type OnApplicationShutdown,
  ServiceUnavailableException,
} from '@nestjs/common';
import { Clock, Database } from '#platform/database';
import { Batcher, FailureLog } from '#platform/runtime';
import { Settings } from '#platform/settings';
import {
  type Claim,
  claimDueRuns,
  type Claimed,
  type ClaimedRun,
  findClaimed,
  type NewLease,
} from '../sql/claim-due-runs';
import { findPoisonLines, type Line } from '../sql/find-due-lines';
import {
  type AttemptEnd,
  finishAttempts,
  type Finished,
  type RunResult,
} from '../sql/finish-attempts';
import { type HeldLease, type Lease, renewLeases } from '../sql/renew-leases';
import { wakeRunsAfter } from '../sql/serial-turns';
import { Backlog } from '../timers/backlog';
import type { Take } from '../timers/due-lines';
import { Timers } from '../timers/timers';
import { WakeUps } from '../timers/wake-ups';
import { type HeldRun, notBegun } from './ending';
import { followQuietHours, holdBack, quietUntil } from './quiet-runs';
import { RunLogWriter } from './run-log-writer';
import { RunStarts } from './run-starts';

const LONGEST_PAUSE_MS = 5000;
const BLOCKED_RETRY_MS = 50;

/** It has a callback, since a promise for each would double what a flood keeps in memory. */
interface Unwritten {
  end: AttemptEnd;
  onWritten?: (end: AttemptEnd) => void;
}

/** 500 small results, or about 4 MB of large ones. */
const RESULT_BATCHES = {
  maxSize: 500,
  sizeOf: ({ end }: Unwritten): number => Math.max(1, (end.result?.length ?? 0) / 8192),
};

function nothingIn(lines: readonly Line[]): Claimed {
  return { runs: [], allowed: lines.map(({ count }) => count), reopensAt: null, isFull: false };
}

/** The life of an attempt, for whatever makes them: claim, renew, finish. */
@Injectable()
export class Leases implements OnApplicationShutdown {
  private readonly results = new Batcher(
    (batch: Unwritten[]) => this.writeResults(batch),
    RESULT_BATCHES,
  );
  private readonly failures = new FailureLog('Results');
  private isClosed = false;
  private finishes = 0;

  constructor(
    private readonly database: Database,
    private readonly timers: Timers,
    private readonly wakeUps: WakeUps,
    private readonly backlog: Backlog,
    private readonly clock: Clock,
    private readonly logs: RunLogWriter,
    private readonly settings: Settings,
    private readonly starts: RunStarts,
  ) {}

  poisonLines(queues: readonly string[]): Promise<Line[]> {
    return findPoisonLines(this.database.firing, queues);
  }

  /** Claims what `DueLines.take` has set aside, and tells those lines how it went. */
  claim(
    claim: Claim & { lines: readonly Take[] },
    mayClaim?: Promise<boolean>,
  ): Promise<ClaimedRun[]> {
    return this.underNewLease(async (lease) => {
      let claimed = nothingIn(claim.lines);
      try {
        if ((await mayClaim) === false) return [];
        claimed = await claimDueRuns(this.database.firing, claim, lease);
      } catch (error) {
        this.backlog.note(claim.queue, 0);
        throw error;
      } finally {
        this.backlog.linesOf(claim.queue).settle(claim.lines, claimed);
      }
      return this.handOver(claim, claimed);
    });
  }

  /** A poison run may be what crashes its taker, so it is claimed alone. */
  async claimPoison(line: Line, worker: string): Promise<ClaimedRun | undefined> {
    const claim = { queue: line.queue, lines: [{ ...line, count: 1 }], worker, poison: true };
    const [run] = await this.underNewLease(async (lease) =>
      this.handOver(claim, await claimDueRuns(this.database.firing, claim, lease)),
    );
    return run;
  }

  renew(leases: readonly Lease[]): Promise<HeldLease[]> {
    return renewLeases(this.database.firing, leases, this.settings.leaseMs);
  }

  /** Records what it can without waiting for anybody. */
  async tryFinish(ends: readonly AttemptEnd[]): Promise<Finished> {
    this.finishes++;
    try {
      const finished = await finishAttempts(this.database.firing, ends);
      await this.followUp(ends, finished.ended);
      return finished;
    } finally {
      this.finishes--;
    }
  }

  /** Whether results are being stored, or what follows from them is still to be done. */
  get isFinishing(): boolean {
    return this.finishes > 0;
  }

  /** For a request, which cannot wait long. Gives what became of the runs whose lease was still held. */
  async finish(ends: readonly AttemptEnd[], pauseMs = 5): Promise<RunResult[]> {
    const { ended, blocked } = await this.tryFinish(ends);
    if (blocked.length === 0) return ended;
    if (pauseMs > LONGEST_PAUSE_MS) {
      throw new ServiceUnavailableException("The run's job is locked by an open transaction");
    }
    await sleep(pauseMs);
    return [...ended, ...(await this.finish(blocked, pauseMs * 2))];
  }

  /** Records the end in a batch with others, and waits out any outage, so that the work is not done again. */
  record(end: AttemptEnd, onWritten?: (end: AttemptEnd) => void): void {
    void this.results.add({ end, onWritten });
  }

  /** Undoes the claim of runs that have not begun. They use no attempt, and wait for `until`. */
  async putOff(runs: readonly HeldRun[], until: number): Promise<void> {
    const retryInMs = Math.max(0, until - this.clock.now());
    await Promise.all(
      runs.map((run) => new Promise((resolve) => this.record(notBegun(run, retryInMs), resolve))),
    );
  }

  /** Gives up on what is unwritten; those runs are taken over when their leases expire. */
  onApplicationShutdown(): void {
    this.isClosed = true;
  }

  /** A claim that fails may have committed, and its runs would then wait out a lease that nobody holds. */
  private async underNewLease(
    claim: (lease: NewLease) => Promise<ClaimedRun[]>,
  ): Promise<ClaimedRun[]> {
    const token = randomUUID();
    try {
      return await claim({ token, leaseMs: this.settings.leaseMs });
    } catch (error) {
      void this.undoClaim(token);
      throw error;
    }
  }

  private async undoClaim(token: string): Promise<void> {
    const runs = await this.failures.keepTrying(
      () => findClaimed(this.database.firing, token),
      () => this.isClosed,
    );
    for (const run of runs ?? []) this.record(notBegun(run));
  }

  private async followUp(ends: readonly AttemptEnd[], ended: RunResult[]): Promise<void> {
    this.timers.arm(
      ended.flatMap(({ queue, retryAt }) => (retryAt === null ? [] : { queue, at: retryAt })),
    );
    for (const { queue, wakeAt } of ended) {
      if (wakeAt !== null) this.wakeUps.deliver({ queue, at: wakeAt });
    }
    const serial = ends.filter(({ isSerial }) => isSerial);
    if (serial.length > 0) await this.passTurns(serial.map(({ id }) => id));
    const quiet = ends.filter(({ hasQuietHours }) => hasQuietHours);
    if (quiet.length > 0) await this.holdRetries(quiet.map(({ jobId }) => jobId));
  }

  /** The results are stored, so this must not fail them. `Parking` makes up for what it leaves undone. */
  private async passTurns(runIds: string[]): Promise<void> {
    const wakeUps = await wakeRunsAfter(this.database.firing, runIds).catch(() => []);
    for (const wakeUp of wakeUps) this.wakeUps.deliver(wakeUp);
  }

  /** So that they show when they will start. Where this fails, their claims hold them back. */
  private async holdRetries(jobIds: string[]): Promise<void> {
    const placing = followQuietHours(this.database.firing, jobIds, this.clock.now());
    this.timers.arm(await placing.catch(() => []));
  }

  private handOver({ queue }: Claim, { runs, reopensAt }: Claimed): Promise<ClaimedRun[]> {
    if (reopensAt !== null) this.wakeUps.deliver({ queue, at: reopensAt });
    const quiet = new Set(runs.filter((run) => quietUntil(run) !== undefined));
    if (quiet.size === 0) return this.start(runs);
    // A locked job may hold that up, so the other runs do not wait for it.
    void this.failures.keepTrying(
      () => holdBack(this.database.firing, [...quiet], this.putOff.bind(this)),
      () => this.isClosed,
    );
    return this.start(runs.filter((run) => !quiet.has(run)));
  }

  private async start(claimed: Claimed['runs']): Promise<ClaimedRun[]> {
    const { runs, refused } = await this.starts.prepare(claimed);
    for (const end of refused) this.record(end);
    return runs;
  }

  private async writeResults(batch: Unwritten[]): Promise<void> {
    // Whoever sees that a run has ended can read its whole log.
    await this.logs.flush();
    const finished = await this.failures.keepTrying(
      () => this.tryFinish(batch.map(({ end }) => end)),
      () => this.isClosed,
    );
    for (const { end, onWritten } of batch) {
      if (!finished?.blocked.includes(end)) onWritten?.(end);
      else setTimeout(() => this.record(end, onWritten), BLOCKED_RETRY_MS);
    }
  }
}
