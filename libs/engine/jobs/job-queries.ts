import { Injectable, NotFoundException } from '@nestjs/common';
import { allOf, Database, newestMatches, Prisma } from '#platform/database';
import {
  endIdsEarly,
  isId,
  isWithin,
  type Page,
  pageOf,
  readTimeRange,
  type Scope,
} from '#platform/http';
import { only } from '#platform/runtime';
import { Settings } from '#platform/settings';
import { Groups } from '../groups/groups';
import { findJobs, type JobSelector, lockJobs } from '../sql/find-jobs';
import type { EndedAs, JobQuery } from './job-query.dto';
import type { JobRecord } from './job-record';
import { searchTerms } from './search-text';
import { hasTag } from './tags';

/** How a request names a job: by its id, or by `key:` and its key in a group. */
export interface JobReference {
  job: string;
  group: string | undefined;
  scope: Scope;
}

/** A feature that knows jobs by names of its own narrows a query to their `ids`. */
export type JobSearch = JobQuery & { ids?: readonly string[] };

export interface JobEnding {
  state: EndedAs;
  /** JSON text, if it is short. */
  result: string | null;
}

const KEY_PREFIX = 'key:';

const SIZES = `
  SELECT id::text, octet_length(payload) AS bytes FROM tminus.jobs WHERE id = ANY ($1::bigint[])`;

const FIND_ENDINGS = `
  SELECT job_id::text AS id, state::text, CASE WHEN octet_length(result) <= 100 THEN result END AS result
  FROM tminus.runs_view
  WHERE id = ANY ($1::bigint[]) AND finished_at IS NOT NULL`;

function hasEndedAs(endings: readonly EndedAs[]): Prisma.Sql {
  return Prisma.sql`job.kind = 'once' AND job.state = 'finished' AND job.run_id IN (
    SELECT id FROM tminus.runs_view WHERE state IN (${Prisma.join(endings)})
  )`;
}

/** Finds jobs, and only those within the caller's scope. */
@Injectable()
export class JobQueries {
  constructor(
    private readonly database: Database,
    private readonly groups: Groups,
    private readonly settings: Settings,
  ) {}

  get(reference: JobReference): Promise<JobRecord> {
    return this.one(reference, findJobs);
  }

  /** Must be called in a transaction. */
  lock(reference: JobReference): Promise<JobRecord> {
    return this.one(reference, lockJobs);
  }

  /** Newest first. */
  async list(query: JobSearch, scope: Scope): Promise<Page<JobRecord>> {
    const matches = await this.conditionFor(query, scope);
    const filter = { table: Prisma.sql`tminus.jobs`, alias: 'job', matches, cursor: query.cursor };
    const ids = await pageOf(query, (take) => newestMatches(this.database, filter, take), String);
    const page = await endIdsEarly(ids, this.database, SIZES);
    return { ...page, items: (await findJobs(this.database, { ids: page.items })).reverse() };
  }

  /** Also gives a cursor that leaves out every job created later. */
  async count(
    query: JobSearch,
    scope: Scope,
  ): Promise<{ count: number; cursor: string | null; now: number }> {
    const { text, values } = Prisma.sql`
      SELECT count(*)::integer, (max(job.id) + 1)::text AS cursor, tminus.to_ms(tminus.now()) AS now
      FROM tminus.jobs job WHERE ${await this.conditionFor(query, scope)}`;
    return only(await this.database.query(text, values));
  }

  /** Those of the jobs that match now. */
  async filter(jobs: JobRecord[], query: JobSearch, scope: Scope): Promise<JobRecord[]> {
    const { text, values } = Prisma.sql`
      SELECT job.id::text FROM tminus.jobs job
      WHERE job.id = ANY (${jobs.map(({ id }) => id)}::bigint[]) AND ${await this.conditionFor(query, scope)}`;
    const rows = await this.database.query<{ id: string }>(text, values);
    const ids = new Set(rows.map(({ id }) => id));
    return jobs.filter(({ id }) => ids.has(id));
  }

  /** By job id, how the finished one-shots among the jobs ended, as far as their runs are still kept. */
  async endingsOf(jobs: readonly JobRecord[]): Promise<Map<string, JobEnding>> {
    const runIds = jobs.flatMap(({ kind, state, runId }) =>
      kind === 'once' && state === 'finished' ? (runId ?? []) : [],
    );
    if (runIds.length === 0) return new Map();
    const runs = await this.database.query<JobEnding & { id: string }>(FIND_ENDINGS, [runIds]);
    return new Map(runs.map(({ id, ...ending }) => [id, ending]));
  }

  /** What a row of the jobs table, under the alias `job`, must satisfy. Paging is no part of it. */
  private async conditionFor(query: JobSearch, scope: Scope): Promise<Prisma.Sql> {
    const { ids, key, tag, handler, state, kind, endedAs } = query;
    const groupIds = await this.groups.narrow(scope, query.group);
    const { from, to } = readTimeRange(query, this.settings.timeZone);
    return allOf(
      groupIds && Prisma.sql`job.group_id = ANY (${groupIds}::integer[])`,
      ids && Prisma.sql`job.id = ANY (${ids}::bigint[])`,
      key && Prisma.sql`job.key = ${key}`,
      tag && hasTag('job', tag),
      handler && Prisma.sql`job.handler = ${handler}`,
      state && Prisma.sql`job.state = ANY (${state}::tminus.job_state[])`,
      kind && Prisma.sql`job.kind = ANY (${kind}::tminus.job_kind[])`,
      endedAs && (endedAs.length > 0 ? hasEndedAs(endedAs) : Prisma.sql`false`),
      from && Prisma.sql`job.due_at >= tminus.from_ms(${from.getTime()})`,
      to && Prisma.sql`job.due_at < tminus.from_ms(${to.getTime()})`,
      ...searchTerms(query.search ?? '').map((term) => Prisma.sql`strpos(job.search, ${term}) > 0`),
    );
  }

  private async one(reference: JobReference, select: typeof findJobs): Promise<JobRecord> {
    const { scope } = reference;
    const selector = await this.selectorFor(reference);
    const [job] = selector ? await select(this.database, selector) : [];
    if (job && isWithin(scope, job.groupId)) return job;

    const isWellFormed = isId(reference.job) || reference.job.startsWith(KEY_PREFIX);
    const hint = isWellFormed ? '' : `; to name a job by its key, write ${KEY_PREFIX} before it`;
    throw new NotFoundException(`There is no job ${reference.job}${hint}`);
  }

  private async selectorFor({ job, group, scope }: JobReference): Promise<JobSelector | undefined> {
    if (isId(job)) return { ids: [job] };
    const found = job.startsWith(KEY_PREFIX) && (await this.groups.find(group, scope));
    return found ? { keys: [{ groupId: found.id, key: job.slice(KEY_PREFIX.length) }] } : undefined;
  }
}
