import { Injectable } from '@nestjs/common';
import { Clock } from '#platform/database';
import { isWithin, type Scope } from '#platform/http';
import { byUrgency, type ClaimedRun, MAX_CLAIM_BYTES } from '../sql/claim-due-runs';
import type { Line } from '../sql/find-due-lines';
import { Backlog } from '../timers/backlog';
import { Leases } from './leases';

/** A run that was created a moment ago may be here before its wake-up. */
const RECENT_MS = 2000;

export interface Taker {
  name: string;
  handlers: readonly string[];
  max: number;
  scope: Scope;
}

/** Claims for takers that ask when they are ready and keep their own leases, as those over HTTP do. */
@Injectable()
export class SingleClaims {
  constructor(
    private readonly backlog: Backlog,
    private readonly leases: Leases,
    private readonly clock: Clock,
  ) {}

  /** A taker has asked. Unlike a worker, it may have missed any number of wake-ups. */
  expect(taker: Taker): void {
    for (const queue of taker.handlers) {
      const isKnown = this.linesFor({ ...taker, handlers: [queue] }).length > 0;
      this.backlog.note(queue, isKnown ? this.clock.now() - RECENT_MS : 0);
    }
  }

  /** The most urgent runs of all of its queues. */
  async claim(taker: Taker): Promise<ClaimedRun[]> {
    const { name: worker, handlers: queues, max, scope } = taker;
    for (const line of await this.leases.poisonLines(queues)) {
      const alone = isWithin(scope, line.groupId) && (await this.leases.claimPoison(line, worker));
      if (alone) return [alone];
    }

    await Promise.all(queues.map((queue) => this.backlog.look(queue)));
    const runs: ClaimedRun[] = [];
    while (runs.length < max) {
      const [first] = this.linesFor(taker);
      if (!first) break;
      const { queue, priority } = first;
      const lines = this.backlog
        .linesOf(queue)
        .take(max - runs.length, (line, wanted) =>
          isWithin(scope, line.groupId) && line.priority === priority ? wanted : 0,
        );
      try {
        runs.push(...(await this.leases.claim({ queue, lines, worker })));
      } catch (error) {
        // Those that are leased already must reach their taker. Its next request meets the error.
        if (runs.length === 0) throw error;
        break;
      }
      // A claim ends early when its payloads are large, and so should the response.
      if (runs.reduce((bytes, { payload }) => bytes + payload.length, 0) > MAX_CLAIM_BYTES / 2)
        break;
    }
    return runs.sort(byUrgency);
  }

  /** The most urgent first. */
  private linesFor({ handlers, scope }: Taker): Line[] {
    return handlers
      .flatMap((queue) => this.backlog.linesOf(queue).open)
      .filter(({ groupId }) => isWithin(scope, groupId))
      .sort((a, b) => b.priority - a.priority || a.since - b.since);
  }
}
