import { Injectable } from '@nestjs/common';
import type { DeclaredDuty } from '#platform/runtime';
import { Duties } from '../maintenance/duties';
import { EndedRuns } from '../maintenance/ended-runs';
import { Expiry } from '../maintenance/expiry';
import { Parking } from '../maintenance/parking';
import { Planner } from '../maintenance/planner';
import { Rescuer } from '../maintenance/rescuer';
import { TimerLoader } from '../maintenance/timer-loader';
import type { Survey } from './survey';

/** A survey tells when the first four have work. The other two have none that a step could bring. */
const NOT_AT_EVERY_STEP = [Planner, Expiry, EndedRuns, Parking, Rescuer, TimerLoader];

/** Does the admin's duties for an advance, which cannot wait for their intervals. */
@Injectable()
export class Rounds {
  constructor(
    private readonly duties: Duties,
    private readonly planner: Planner,
    private readonly expiry: Expiry,
    private readonly endedRuns: EndedRuns,
  ) {}

  /** Does those that have work by the survey, and then those that look for their work themselves. */
  async doRound({
    hasJobsToPlan,
    hasRunsToExpire,
    hasRunsToReport,
    hasSerialRuns,
  }: Survey): Promise<void> {
    await Promise.all([
      hasJobsToPlan && this.planner.runOnce(),
      hasRunsToExpire && this.expiry.runOnce(),
      hasRunsToReport && this.endedRuns.runOnce(),
    ]);
    if (hasSerialRuns) await this.doAfresh(({ provider }) => provider instanceof Parking);
    await this.doAfresh(
      ({ provider, isHousekeeping }) =>
        !isHousekeeping && !NOT_AT_EVERY_STEP.some((type) => provider instanceof type),
    );
  }

  async doHousekeeping(): Promise<void> {
    await this.doAfresh(({ isHousekeeping = false }) => isHousekeeping);
  }

  /** One that its interval has started may have read the clock before it moved. */
  private async doAfresh(isWanted: (duty: DeclaredDuty) => boolean): Promise<void> {
    for (const { routine } of this.duties.all.filter(isWanted)) await routine.tickAfresh();
  }
}
