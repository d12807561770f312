import { Injectable } from '@nestjs/common';
import { Database } from '#database';
import { Settings } from '#settings';
import { Timers } from '#timers';
import { claimDueRuns, type ClaimedRun, type ClaimRequest } from './sql/claim-due-runs';
import { findDueLanes } from './sql/find-due-lanes';
import { type AttemptEnd, type EndedAttempt, finishAttempts } from './sql/finish-attempts';
import { type HeldLease, type Lease, renewLeases } from './sql/renew-leases';

export type Claim = Omit<ClaimRequest, 'leaseMs'>;

/** The life of an attempt, for whatever runs them: claim, renew, finish. */
@Injectable()
export class Leases {
  constructor(
    private readonly database: Database,
    private readonly timers: Timers,
    private readonly settings: Settings,
  ) {}

  dueLanes(lanes: readonly string[]): Promise<string[]> {
    return findDueLanes(this.database.firing, lanes);
  }

  claim(claim: Claim): Promise<ClaimedRun[]> {
    return claimDueRuns(this.database.firing, { ...claim, leaseMs: this.settings.leaseMs });
  }

  renew(leases: readonly Lease[]): Promise<HeldLease[]> {
    return renewLeases(this.database.firing, leases, this.settings.leaseMs);
  }

  async finish(ends: readonly AttemptEnd[]): Promise<EndedAttempt[]> {
    const ended = await finishAttempts(this.database.firing, ends);
    const retries = ended.filter(({ state }) => state === 'pending');
    this.timers.arm(retries.map(({ lane, availableAt }) => ({ lane, at: availableAt })));
    return ended;
  }
}
