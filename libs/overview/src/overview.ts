import { Injectable } from '@nestjs/common';
import { isoTime, type Scope } from '#api';
import { Database, DatabaseClock } from '#database';
import { Groups } from '#groups';
import { WorkerDirectory } from '#runs';
import { TimerQueue } from '#timers';
import { figuresOf } from './figures';
import { groupOfLane } from './lanes';
import type { DueRuns, Outcomes, OverviewQuery, OverviewView, Upcoming } from './overview.dto';
import { type Period, PERIODS, startOf } from './periods';
import { findFailures } from './sql/find-failures';
import { countDueRuns, findNextRuns, findQueues, type Queues } from './sql/pending-runs';
import { readTallies } from './sql/read-tallies';
import { summariseRuns } from './sql/summarise-runs';

/** How things stand. Every read is bounded, so the answer takes as long with a million runs. */
@Injectable()
export class Overview {
  constructor(
    private readonly database: Database,
    private readonly clock: DatabaseClock,
    private readonly groups: Groups,
    private readonly workers: WorkerDirectory,
    private readonly timers: TimerQueue,
  ) {}

  async read({ period = 'day', group }: OverviewQuery, callerScope: Scope): Promise<OverviewView> {
    const now = this.clock.now();
    const scope = await this.groups.narrow(callerScope, group);
    const queues = await findQueues(this.database);
    const [outcomes, upcoming, due, failures, isReachable] = await Promise.all([
      this.outcomes(period, now, scope),
      this.upcoming(queues, scope),
      this.due(queues, scope),
      findFailures(this.database, scope).then((ids) => summariseRuns(this.database, ids)),
      this.timers.isReachable(),
    ]);
    const timers = { backend: this.timers.backendName, isReachable };
    return { now: isoTime(now), outcomes, upcoming, due, failures, timers };
  }

  private async outcomes(period: Period, now: number, scope: Scope): Promise<Outcomes> {
    const { stepMs, steps } = PERIODS[period];
    const from = startOf(period, now);
    const { tallies, isPartial } = await readTallies(this.database, { from, stepMs, scope });
    const starts = Array.from({ length: steps }, (_, index) => from + index * stepMs);
    return {
      ...figuresOf(tallies),
      steps: starts.map((start) => ({
        startsAt: isoTime(start),
        ...figuresOf(tallies.filter(({ startsAt }) => startsAt === start)),
      })),
      isPartial,
    };
  }

  private async upcoming(queues: Queues, scope: Scope): Promise<Upcoming> {
    const { ids, isPartial } = await findNextRuns(this.database, queues, scope);
    return { runs: await summariseRuns(this.database, ids), isPartial };
  }

  private async due(queues: Queues, scope: Scope): Promise<DueRuns[]> {
    const lanes = await countDueRuns(this.database, queues, scope);
    const servedLanes = await this.workers.servedLanes();
    const names = await this.groups.namesOf(lanes.flatMap(({ lane }) => groupOfLane(lane) ?? []));
    return lanes.map(({ lane, count, isLowerBound, since }) => {
      const groupId = groupOfLane(lane);
      return {
        handler: groupId === undefined ? lane : null,
        group: groupId === undefined ? null : (names.get(groupId) ?? null),
        count,
        isLowerBound,
        since: isoTime(since),
        hasWorker: servedLanes.has(lane),
      };
    });
  }
}
