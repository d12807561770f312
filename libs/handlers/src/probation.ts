import { Injectable } from '@nestjs/common';
import { type Claim, type ClaimedRun, Leases } from '#runs';
import { Settings } from '#settings';

/**
 * A run that keeps losing its lease is a suspect: it may be what crashes its worker, or only have
 * been running beside that. A worker takes one suspect at a time, so only the culprit loses leases
 * until it is given up, while runs with a clean record go on being claimed on time. Two crashes may
 * be chance, and must not put a hundred long runs in single file: so a new suspect keeps the others
 * out only for a short term, and one that has lost a third lease keeps them out to its end.
 */
@Injectable()
export class Probation {
  private lanesWithSuspects = new Set<string>();
  private isOccupied = false;
  private suspect: ClaimedRun | undefined;

  private since = 0;
  readonly shortTermMs: number;

  constructor(
    private readonly leases: Leases,
    settings: Settings,
  ) {
    this.shortTermMs = settings.leaseMs / 6;
  }

  /** Gives the lanes that have a suspect which this worker could take now. */
  async review(lanes: readonly string[]): Promise<string[]> {
    if (this.suspect?.lostLeases === 2 && performance.now() - this.since > this.shortTermMs)
      this.release();
    const found = this.isOccupied ? [] : await this.leases.lanesWithSuspects(lanes);
    this.lanesWithSuspects = new Set(found);
    return found;
  }

  /** Claims a suspect if it is this lane's turn, and otherwise runs with a clean record. */
  async claim(claim: Claim): Promise<ClaimedRun[]> {
    if (!this.isOccupied && this.lanesWithSuspects.delete(claim.lane)) {
      this.isOccupied = true;
      try {
        [this.suspect] = await this.leases.claim({ ...claim, limit: 1, suspects: true });
      } finally {
        this.isOccupied = this.suspect !== undefined;
        this.since = performance.now();
      }
      if (this.suspect) return [this.suspect];
    }
    return this.leases.claim({ ...claim, suspects: false });
  }

  holds(run: ClaimedRun): boolean {
    return run === this.suspect;
  }

  /** The suspect's result has been written. */
  release(): void {
    this.suspect = undefined;
    this.isOccupied = false;
  }
}
