import { Injectable } from '@nestjs/common';
import { isoTime } from '#api';
import { Database } from '#database';
import { Groups } from '#groups';
import { countDueRuns, type DueLane, findQueues } from '#overview';
import { WorkerDirectory } from '#runs';
import { Settings } from '#settings';
import { laneLabels } from '../lane-labels';
import { ALERT_GROUP, type Alert, alertOf, type Finding, runs, type Watch } from './watch';

/** This look is taken every few seconds, so it reads far less of a backlog than a scrape does. */
const BUDGET = 2000;

/**
 * Due runs that nothing alive could start. It remembers the lanes that it has reported, so each is
 * reported once for as long as it stays unserved.
 */
@Injectable()
export class NoWorkerWatch implements Watch<string[]> {
  readonly kind = 'noWorker';
  /** When this admin first saw each lane unserved. After a start, workers get time to come up too. */
  private noticedAt = new Map<string, number>();

  constructor(
    private readonly database: Database,
    private readonly groups: Groups,
    private readonly workers: WorkerDirectory,
    private readonly settings: Settings,
  ) {}

  firstMemory(): string[] {
    return [];
  }

  async look(reported: string[], isQuiet: boolean): Promise<Finding<string[]>> {
    const unserved = await this.findUnserved();
    const now = performance.now();
    this.noticedAt = new Map(unserved.map(({ lane }) => [lane, this.noticedAt.get(lane) ?? now]));

    const stillReported = reported.filter((lane) => this.noticedAt.has(lane));
    const lasting = unserved.filter(
      ({ lane }) => now - (this.noticedAt.get(lane) ?? now) >= this.settings.leaseMs,
    );
    const news = lasting.filter(({ lane }) => !reported.includes(lane));
    if (isQuiet || news.length === 0) return { memory: stillReported };
    const memory = [...stillReported, ...news.map(({ lane }) => lane)];
    return { memory, alert: await this.describe(news) };
  }

  private async findUnserved(): Promise<DueLane[]> {
    const served = await this.workers.servedLanes();
    const queues = await findQueues(this.database, BUDGET, [...served]);
    if (queues.lanes.length === 0) return [];
    const watched = (await this.groups.list(null)).filter(({ name }) => name !== ALERT_GROUP);
    const scope = watched.map(({ id }) => id);
    return countDueRuns(this.database, queues, scope);
  }

  private async describe(lanes: readonly DueLane[]): Promise<Alert> {
    const labelOf = await laneLabels(
      this.groups,
      lanes.map(({ lane }) => lane),
    );
    const lines = lanes.map(
      ({ lane, count, isLowerBound, since }) =>
        `${labelOf(lane)}: ${isLowerBound ? 'at least ' : ''}${runs(count)} waiting since ${isoTime(since)}`,
    );
    return alertOf('due runs have no worker', lines);
  }
}
