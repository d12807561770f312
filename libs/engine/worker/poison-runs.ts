import type { Settings } from '#platform/settings';
import type { ClaimedRun } from '../sql/claim-due-runs';
import type { Line } from '../sql/find-due-lines';
import type { Lease } from '../sql/renew-leases';
import type { Leases } from './leases';

/**
 * A poison run keeps losing its lease: it may be what crashes its worker, or only have run beside
 * that. A worker takes one at a time, so that only the culprit goes on losing leases until it is
 * given up, while other runs are claimed as usual. Two crashes may be chance, and must not put a
 * hundred long runs in single file. So a run that has lost two leases keeps other poison runs out
 * only for a short term, and one that has lost a third keeps them out until it ends.
 */
export class PoisonRuns {
  private isOccupied = false;
  private current: ClaimedRun | undefined;
  private since = 0;
  readonly shortTermMs: number;

  constructor(
    private readonly leases: Leases,
    settings: Settings,
  ) {
    this.shortTermMs = settings.leaseMs / 6;
  }

  /** Gives the lines that have a poison run which this worker could take now. */
  async review(queues: readonly string[]): Promise<Line[]> {
    const isTermOver = performance.now() - this.since > this.shortTermMs;
    if (this.current?.lostLeases === 2 && isTermOver) this.release();
    return this.isOccupied || queues.length === 0 ? [] : this.leases.poisonLines(queues);
  }

  /** Gives undefined while this worker has one already. */
  async claim(line: Line, worker: string): Promise<ClaimedRun | undefined> {
    if (this.isOccupied) return undefined;
    this.isOccupied = true;
    try {
      this.current = await this.leases.claimPoison(line, worker);
    } finally {
      this.isOccupied = this.current !== undefined;
      this.since = performance.now();
    }
    return this.current;
  }

  holds({ id, token }: Lease): boolean {
    return id === this.current?.id && token === this.current.token;
  }

  release(): void {
    this.current = undefined;
    this.isOccupied = false;
  }
}
