import { Injectable } from '@nestjs/common';
import { allOf, Clock, Database, type Job, type Prisma } from '#platform/database';
import { heavyRead, pageOf, type Scope } from '#platform/http';
import type { GroupRef } from '../groups/ensure-group';
import { RestrictedHandlers } from '../groups/restricted-handlers';
import { endPendingRuns } from '../sql/end-pending-runs';
import { type Causes, findCauses } from '../sql/find-causes';
import { findRuns } from '../sql/find-runs';
import { type Counted, countMatches, lockMatches, wasAlreadyIn } from '../sql/match-runs';
import { requestCancel } from '../sql/request-cancel';
import { findTwinned, retryRuns } from '../sql/retry-run';
import { Timers } from '../timers/timers';
import { obstacleToRetry } from './obstacle-to-retry';
import { RunQueries } from './run-queries';
import type { RunQuery } from './run-query.dto';

export interface RunSearch {
  query: RunQuery;
  scope: Scope;
  /** The runs whose key begins so match `query.key` too. */
  keyPrefix?: string;
  /** Runs that may have come to match since this instant are skipped. */
  countedAt?: number;
}

const RUN_FIELDS = {
  id: true,
  jobId: true,
  groupId: true,
  key: true,
  handler: true,
  state: true,
  origin: true,
  finishedAt: true,
  missedCount: true,
  withdrawn: true,
} as const;

const JOB_FIELDS = {
  id: true,
  state: true,
  runId: true,
  handler: true,
  key: true,
  owner: true,
  expiresAt: true,
} as const;

export type MatchedRun = Prisma.RunGetPayload<{ select: typeof RUN_FIELDS }> & { group: GroupRef };

export interface ActedPage {
  done: MatchedRun[];
  skipped: number;
  nextCursor: string | null;
}

/**
 * All the runs that a search finds. A change takes one page, in a fixed number of statements, so
 * that no lock is held long. It skips the runs for which `RunCommands` would refuse it, and
 * a retry also skips those that are stale.
 */
@Injectable()
export class MatchingRuns {
  constructor(
    private readonly database: Database,
    private readonly queries: RunQueries,
    private readonly timers: Timers,
    private readonly restricted: RestrictedHandlers,
    private readonly clock: Clock,
  ) {}

  async count({ query, scope, keyPrefix }: RunSearch): Promise<Counted> {
    const filter = await this.queries.filterFor(query, scope, keyPrefix);
    return heavyRead(() => countMatches(this.database, filter));
  }

  async causes({ query, scope, keyPrefix }: RunSearch, take: number): Promise<Causes> {
    const filter = await this.queries.filterFor(query, scope, keyPrefix);
    return heavyRead(() => findCauses(this.database, filter, take));
  }

  retry(search: RunSearch): Promise<ActedPage> {
    return this.onPage(search, async (runs) => {
      const found = await this.database.prisma.job.findMany({
        where: { id: { in: runs.map(({ jobId }) => jobId) } },
        select: JOB_FIELDS,
      });
      const jobs = new Map(found.map((job) => [job.id, job]));
      const allowed = [];
      for (const run of runs) {
        const job = jobs.get(run.jobId);
        if (!job || obstacleToRetry(run, job) || this.isStale(run, job)) continue;
        const { handler } = run.origin === 'trigger' ? run : job;
        const work = { group: run.group, handler, key: job.key };
        if (await this.restricted.mayUse(search.scope, work)) allowed.push(run);
      }
      const twinned = await findTwinned(this.database, allowed);
      const ids = allowed.map(({ id }) => String(id)).filter((id) => !twinned.has(id));
      this.timers.arm(await retryRuns(this.database, ids));
      return ids;
    });
  }

  cancel(search: RunSearch, reason: string): Promise<ActedPage> {
    return this.onPage(search, async (runs) => {
      const ids = [];
      for (const run of runs) {
        if (await this.restricted.mayStop(search.scope, run)) ids.push(String(run.id));
      }
      // With the jobs locked no attempt can end, so a run can only go from pending to running.
      return [
        ...(await endPendingRuns(this.database, { ids, state: 'cancelled', reason })),
        ...(await requestCancel(this.database, ids, reason)),
      ];
    });
  }

  /** Its job's owner has set a time after which it is of no use, and that has passed. */
  private isStale(
    run: MatchedRun,
    { owner, expiresAt }: Pick<Job, 'owner' | 'expiresAt'>,
  ): boolean {
    const hasExpired = expiresAt !== null && expiresAt.getTime() <= this.clock.now();
    return run.origin === 'once' && owner !== null && hasExpired;
  }

  /** `act` gets runs whose jobs are locked, and gives the ids of those that it changed. */
  private async onPage(
    { query, scope, keyPrefix, countedAt }: RunSearch,
    act: (runs: MatchedRun[]) => Promise<string[]>,
  ): Promise<ActedPage> {
    const filter = await this.queries.filterFor(query, scope, keyPrefix);
    const page = await pageOf(query, (take) => findRuns(this.database, filter, take), String);
    // A run that moves to the history during the search is found twice.
    const ids = [...new Set(page.items)];
    const wasCounted = countedAt === undefined ? null : wasAlreadyIn(query.state, countedAt);
    const matches = allOf(filter.matches, wasCounted);

    return this.database.transaction(async () => {
      const runs = await this.read(await lockMatches(this.database, ids, { ...filter, matches }));
      const changed = new Set(await act(runs));
      const done = runs.filter(({ id }) => changed.has(String(id)));
      return { done, skipped: ids.length - done.length, nextCursor: page.nextCursor };
    });
  }

  /** A run whose group is gone is left out: it has ended, and has no job. */
  private async read(ids: readonly string[]): Promise<MatchedRun[]> {
    const { prisma } = this.database;
    const runs = await prisma.anyRun.findMany({
      where: { id: { in: ids.map(BigInt) } },
      select: RUN_FIELDS,
      orderBy: { id: 'desc' },
    });
    const groups = await prisma.group.findMany({
      where: { id: { in: runs.map(({ groupId }) => groupId) } },
    });
    return runs.flatMap((run) => {
      const group = groups.find(({ id }) => id === run.groupId);
      return group ? { ...run, group } : [];
    });
  }
}
