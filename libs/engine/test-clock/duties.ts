import { type BeforeApplicationShutdown, Injectable, type OnModuleInit } from '@nestjs/common';
import { DiscoveryService } from '@nestjs/core';
import { Clock, TestClock } from '#platform/database';
import { type DeclaredDuty, dutiesOf, withDeadline } from '#platform/runtime';
import { EndedRuns } from '../maintenance/ended-runs';
import { Expiry } from '../maintenance/expiry';
import { Parking } from '../maintenance/parking';
import { Planner } from '../maintenance/planner';
import { Rescuer } from '../maintenance/rescuer';
import { TimerLoader } from '../maintenance/timer-loader';
import type { Survey } from './survey';

/** A survey tells when the first four have work. The other two have none that a step could bring. */
const NOT_AT_EVERY_STEP = [Planner, Expiry, EndedRuns, Parking, Rescuer, TimerLoader];

const LAST_DUTY_MS = 2000;

/** The admin's duties, for an advance, which cannot wait for their intervals. */
@Injectable()
export class Duties implements OnModuleInit, BeforeApplicationShutdown {
  private readonly all: DeclaredDuty[] = [];
  private readonly others: DeclaredDuty[] = [];

  constructor(
    private readonly discovery: DiscoveryService,
    private readonly planner: Planner,
    private readonly expiry: Expiry,
    private readonly endedRuns: EndedRuns,
    private readonly parking: Parking,
    private readonly clock: Clock,
  ) {}

  onModuleInit(): void {
    for (const { instance } of this.discovery.getProviders() as { instance: unknown }[]) {
      if (typeof instance !== 'object' || instance === null) continue;
      this.all.push(...dutiesOf(instance));
      if (NOT_AT_EVERY_STEP.some((type) => instance instanceof type)) continue;
      this.others.push(...dutiesOf(instance));
    }
  }

  /** A duty that the database is closed under would log a warning. Only a user's tests wait for it. */
  async beforeApplicationShutdown(): Promise<void> {
    const stopped = Promise.all(this.all.map(({ routine }) => routine.stop()));
    if (!(this.clock instanceof TestClock)) return;
    await withDeadline(stopped, LAST_DUTY_MS, 'A duty').catch(() => undefined);
  }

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
    if (hasSerialRuns) await doAfresh(dutiesOf(this.parking));
    await doAfresh(this.others.filter(({ isHousekeeping }) => !isHousekeeping));
  }

  async doHousekeeping(): Promise<void> {
    await doAfresh(this.others.filter(({ isHousekeeping }) => isHousekeeping));
  }
}

/** One that its interval has started may have read the clock before it moved. */
async function doAfresh(duties: readonly DeclaredDuty[]): Promise<void> {
  for (const { routine } of duties) await routine.tickAfresh();
}
