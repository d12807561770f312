import { setImmediate } from 'node:timers/promises';
import { FailureLog } from '#platform/runtime';
import type { ClaimedRun } from '../sql/claim-due-runs';
import type { Line } from '../sql/find-due-lines';
import type { AttemptEnd } from '../sql/finish-attempts';
import type { Backlog } from '../timers/backlog';
import type { Take } from '../timers/due-lines';
import { notBegun } from './ending';
import type { Slots } from './slots';

/** In a flood, the database works on one claim while this process starts the runs of another. */
const MAX_CLAIMS = 2;
/** A run that was claimed ahead and has found no slot by then is given back. */
const LONGEST_WAIT_MS = 250;

export interface QueueWork {
  accepts(line: Line): boolean;
  claim(lines: Take[]): Promise<ClaimedRun[]>;
  attempt(run: ClaimedRun): Promise<AttemptEnd | undefined>;
  /** Must call `letGo` once the end is written. */
  record(run: ClaimedRun, end: AttemptEnd | undefined): void;
}

/** One queue in one worker. It claims while runs are due and slots are free, and starts them in order. */
export class QueueWorker {
  private readonly failures = new FailureLog('Claims');
  private readonly claimers = new Set<Promise<void>>();
  /** By pool of slots. */
  private readonly waiting = new Map<string, { run: ClaimedRun; until: number }[]>();
  private waitTimer: NodeJS.Timeout | undefined;
  /** Runs may have come due, or slots free, since a claim last looked. */
  private hasNews = false;
  private passOn: (() => void) | undefined;
  private onIdle: (() => void) | undefined;
  private isClosed = false;

  constructor(
    private readonly queue: string,
    private readonly backlog: Backlog,
    private readonly slots: Slots,
    private readonly work: QueueWork,
  ) {}

  wake(passOn?: () => void): void {
    this.passOn = passOn ?? this.passOn;
    this.hasNews = true;
    if (this.isClosed || this.claimers.size >= MAX_CLAIMS) return;
    const claimer: Promise<void> = this.claimWhilePossible(() => this.claimers.delete(claimer));
    this.claimers.add(claimer);
  }

  /** Takes claimed runs in hand. */
  add(runs: readonly ClaimedRun[]): void {
    const until = performance.now() + LONGEST_WAIT_MS;
    for (const run of runs) {
      this.slots.hold(run);
      const pool = this.slots.poolOf(run.target);
      const waiting = this.waiting.get(pool);
      if (waiting) waiting.push({ run, until });
      else this.waiting.set(pool, [{ run, until }]);
    }
    this.startAllWaiting();
  }

  /** A run is out of this worker's hands. */
  letGo(): void {
    this.slots.letGo();
    if (this.slots.isEmpty) this.onIdle?.();
    this.wake();
  }

  /** Resolves once every run that was claimed has begun or is on its way back. */
  async close(): Promise<void> {
    this.isClosed = true;
    await Promise.all(this.claimers);
    this.startAllWaiting();
    this.askForHelp();
  }

  /** After `close`, resolves once every result has been written. */
  async whenIdle(): Promise<void> {
    if (!this.slots.isEmpty) await new Promise<void>((resolve) => (this.onIdle = resolve));
  }

  /** `onDone` is called in the same turn as the last look for news, so no wake-up falls between. */
  private async claimWhilePossible(onDone: () => void): Promise<void> {
    try {
      // Slots that come free in this turn of the event loop are filled by one claim.
      await setImmediate();
      while (this.hasNews && !this.isClosed) {
        this.hasNews = false;
        await this.backlog.look(this.queue);
        await this.claimOnce();
        await setImmediate();
      }
    } catch (error) {
      // The sweep wakes the queue again.
      this.failures.failed(error);
    }
    onDone();
  }

  private async claimOnce(): Promise<void> {
    const lines = this.backlog.linesOf(this.queue);
    const dueRuns = lines.open.reduce((sum, { count }) => sum + count, 0);
    const takes = lines.take(this.isClosed ? 0 : this.slots.claimSize(dueRuns), (line, wanted) =>
      this.work.accepts(line) ? this.slots.reserve(line.target, wanted, dueRuns) : 0,
    );
    const hasMore = takes.reduce((sum, { count }) => sum + count, 0) < dueRuns;
    if (hasMore) this.askForHelp();
    if (takes.length === 0) return;
    if (hasMore) this.wake();

    let runs: ClaimedRun[];
    try {
      runs = await this.work.claim(takes);
      this.failures.succeeded();
    } finally {
      for (const { target, count } of takes) this.slots.occupy(target, -count);
    }
    this.hasNews = true;
    this.add(runs);
  }

  private startAllWaiting(): void {
    for (const pool of this.waiting.keys()) this.startWaiting(pool);
    if (this.waiting.size === 0) return;
    this.waitTimer ??= setTimeout(() => {
      this.waitTimer = undefined;
      this.startAllWaiting();
    }, LONGEST_WAIT_MS).unref();
  }

  private startWaiting(pool: string): void {
    const waiting = this.waiting.get(pool);
    if (!waiting) return;
    const now = performance.now();
    for (let next; (next = waiting[0]);) {
      const isFresh = next.until > now;
      const starts = isFresh && this.slots.tryStart(pool);
      if (isFresh && !starts && !this.isClosed) break;
      waiting.shift();
      if (starts) void this.start(next.run, pool, now);
      else this.giveBack(next.run);
    }
    if (waiting.length === 0) this.waiting.delete(pool);
  }

  private async start(run: ClaimedRun, pool: string, startedAt: number): Promise<void> {
    const end = await this.work.attempt(run);
    this.slots.end(run, performance.now() - startedAt);
    this.startWaiting(pool);
    this.wake();
    this.work.record(run, end);
  }

  private giveBack(run: ClaimedRun): void {
    this.slots.end(run);
    this.work.record(run, notBegun(run));
  }

  private askForHelp(): void {
    this.passOn?.();
    this.passOn = undefined;
  }
}
