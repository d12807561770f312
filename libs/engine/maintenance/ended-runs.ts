import { setTimeout as sleep } from 'node:timers/promises';
import { Injectable } from '@nestjs/common';
import { Clock, Database } from '#platform/database';
import { Duty } from '#platform/runtime';
import {
  canGiveWayToBurst,
  type EndedBatch,
  lockEndedRuns,
  lockRunsGoneWrong,
} from '../sql/archive-runs';
import { type EndedRun, findFirstEnded, takeReports } from '../sql/report-ended-runs';
import { Bookmark } from '../timers/bookmark';
import { Archive } from './archive';

/** Past a small first batch, a pass leaves younger runs alone, so that it takes little from firing. */
const SETTLE_MS = 3000;
/** Until runs have waited this long, it takes one large batch only, and none at all during a burst. */
const BEHIND_MS = 15_000;
/** Failures this recent pass a backlog. An upgrade leaves months of older ones, which need no alert. */
const RECENT_MS = 600_000;
const FIRST_BATCH_SIZE = 200;
const BATCH_SIZE = 1000;
/** A backlog of millions takes many passes, so that none of them holds up a shutdown. */
const MAX_PASS_MS = 5000;

/** Takes part in the transaction that moves the runs to the history. */
export type EndedRunsListener = (runs: readonly EndedRun[]) => Promise<void>;

/** Tells each listener exactly once that a run has ended, and archives it, off the firing path. */
@Injectable()
export class EndedRuns {
  private readonly listeners: EndedRunsListener[] = [];
  private readonly bookmark: Bookmark;

  constructor(
    private readonly database: Database,
    private readonly clock: Clock,
    private readonly archive: Archive,
  ) {
    this.bookmark = new Bookmark(clock);
  }

  subscribe(listener: EndedRunsListener): void {
    this.listeners.push(listener);
  }

  @Duty(500)
  async runOnce(): Promise<void> {
    const until = performance.now() + MAX_PASS_MS;
    for (let size = FIRST_BATCH_SIZE; await this.hasWork(); size = BATCH_SIZE) {
      const began = performance.now();
      const rest = await this.database.transaction(() => this.takeBatch(size));
      if (rest === 'urgent') await this.database.transaction(() => this.takeRunsGoneWrong());
      const shouldGoOn = rest === 'urgent' || (rest === 'due' && size === FIRST_BATCH_SIZE);
      if (!shouldGoOn || performance.now() > until) return;
      await sleep(performance.now() - began);
    }
  }

  private async hasWork(): Promise<boolean> {
    const { firing } = this.database;
    const [first] = await this.bookmark.look((since) => findFirstEnded(firing, since));
    if (!first) return false;
    const isBehind = this.clock.now() - first.at >= BEHIND_MS;
    return isBehind || !(await canGiveWayToBurst(firing, this.bookmark.since));
  }

  /** Says how soon the runs that are left should follow. */
  private async takeBatch(size: number): Promise<'urgent' | 'due' | 'canWait'> {
    const { runs, isFull } = await lockEndedRuns(this.database, this.bookmark.since, size);
    const reports = await this.take(runs);

    if (!isFull) return 'canWait';
    const waitedMs = this.clock.now() - Math.min(...runs.map(({ finishedAt }) => finishedAt));
    const areAllParents = reports.length > 0 && reports.every(({ children }) => children);
    if (areAllParents || waitedMs >= BEHIND_MS) return 'urgent';
    return waitedMs >= SETTLE_MS ? 'due' : 'canWait';
  }

  /** Alerts come of these, and must not wait behind a backlog of successes. */
  private async takeRunsGoneWrong(): Promise<void> {
    const since = Math.max(this.bookmark.since, this.clock.now() - RECENT_MS);
    const { runs } = await lockRunsGoneWrong(this.database, since, BATCH_SIZE);
    await this.take(runs);
  }

  private async take(runs: EndedBatch['runs']): Promise<EndedRun[]> {
    const reports = await takeReports(
      this.database,
      runs.map(({ id }) => id),
    );
    await this.archive.add(runs);
    if (reports.length > 0) for (const listener of this.listeners) await listener(reports);
    return reports;
  }
}
