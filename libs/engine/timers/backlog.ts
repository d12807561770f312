import { Injectable } from '@nestjs/common';
import { Clock, Database } from '#platform/database';
import { findDueLines } from '../sql/find-due-lines';
import { Bookmark } from './bookmark';
import { DueLines } from './due-lines';

/** A run that no wake-up announces is late until a sweep finds it, so sweeps may look at all more often. */
const FULL_SWEEPS = { share: 0.02, longestPauseMs: 30_000 };

/** Finds the lines that have due runs, reading no further back than the wake-ups say. */
@Injectable()
export class Backlog {
  private readonly byQueue = new Map<string, DueLines>();
  /** By queue, the earliest time since which runs may have come due unseen. */
  private readonly unseen = new Map<string, number>();
  /** By queue, the latest look that is under way. */
  private readonly looks = new Map<string, Promise<void>>();
  private readonly swept: Bookmark;

  constructor(
    private readonly database: Database,
    clock: Clock,
  ) {
    this.swept = new Bookmark(clock, FULL_SWEEPS);
  }

  linesOf(queue: string): DueLines {
    const lines = this.byQueue.get(queue) ?? new DueLines();
    this.byQueue.set(queue, lines);
    return lines;
  }

  /** Runs may have been claimable in the queue since then, or a limit may have room again. */
  note(queue: string, since: number): void {
    this.unseen.set(queue, Math.min(since, this.unseen.get(queue) ?? since));
    this.linesOf(queue).release();
  }

  /** Brings the queue's lines up to date with what has been noted. */
  async look(queue: string): Promise<void> {
    const since = this.unseen.get(queue);
    if (since === undefined) return this.looks.get(queue);
    // A process that starts has all its queues to look at, and would open a connection for each.
    const queues =
      since === 0 ? [...this.unseen.keys()].filter((one) => this.unseen.get(one) === 0) : [queue];
    const looking = this.find(queues, since);
    for (const one of queues) {
      this.unseen.delete(one);
      this.looks.set(one, looking);
    }
    try {
      await looking;
    } catch (error) {
      for (const one of queues) this.note(one, since);
      throw error;
    } finally {
      for (const one of queues) if (this.looks.get(one) === looking) this.looks.delete(one);
    }
  }

  /** Looks without having been woken, and gives those of the queues that have due runs. */
  async sweep(queues: readonly string[]): Promise<string[]> {
    // The lines remember what was found, so the bookmark need not.
    await this.swept.look((since) => this.find(queues, since).then(() => []));
    for (const queue of queues) this.linesOf(queue).release();
    return queues.filter((queue) => this.linesOf(queue).open.length > 0);
  }

  private async find(queues: readonly string[], since: number): Promise<void> {
    for (const line of await findDueLines(this.database.firing, queues, since)) {
      this.linesOf(line.queue).add(line, since);
    }
  }
}
