import { Injectable, NotFoundException } from '@nestjs/common';
import { isId, type Page, pageOf, readTimeRange, type Scope } from '#api';
import { Database, Prisma } from '#database';
import { Groups } from '#groups';
import { Settings } from '#settings';
import type { JobQuery } from './job-input.dto';
import type { JobRecord } from './job-record';
import { foldForSearch } from './search-text';
import { findJobs, type JobSelector, lockJobs } from './sql/find-jobs';
import { JOB_RECORD } from './sql/job-columns';

/** How a request names a job: by its id, or by `key:` and its key in a group. */
export interface JobReference {
  job: string;
  group: string | undefined;
  scope: Scope;
}

const KEY_PREFIX = 'key:';

/** Finds jobs, and only those within the caller's scope. */
@Injectable()
export class JobCatalogue {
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

  /** Those of the jobs that exist. */
  async among(ids: readonly string[], scope: Scope): Promise<JobRecord[]> {
    const jobs = await findJobs(this.database, { ids });
    return jobs.filter(({ groupId }) => scope === null || scope.includes(groupId));
  }

  /** Newest first. */
  async list(query: JobQuery, scope: Scope): Promise<Page<JobRecord>> {
    const matches = await this.conditionFor(query, scope);
    const isOnPage =
      query.cursor === undefined ? Prisma.empty : Prisma.sql`AND job.id < ${query.cursor}::bigint`;
    return pageOf(
      query,
      (take) => {
        const { text, values } = Prisma.sql`
          SELECT ${Prisma.raw(JOB_RECORD)} FROM tminus.jobs job
          WHERE ${matches} ${isOnPage}
          ORDER BY job.id DESC LIMIT ${take}`;
        return this.database.query<JobRecord>(text, values);
      },
      ({ id }) => id,
    );
  }

  /** What a row of the jobs table, under the alias `job`, must satisfy. Paging is no part of it. */
  async conditionFor(query: JobQuery, scope: Scope): Promise<Prisma.Sql> {
    const { key, handler, state, kind } = query;
    const groupIds = await this.groups.narrow(scope, query.group);
    const { from, to } = readTimeRange(query, this.settings.timeZone);
    const term = query.search && foldForSearch(query.search.trim());
    const conditions = [
      groupIds && Prisma.sql`job.group_id = ANY (${groupIds}::integer[])`,
      key && Prisma.sql`job.key = ${key}`,
      handler && Prisma.sql`job.handler = ${handler}`,
      state && Prisma.sql`job.state = ANY (${state}::tminus.job_state[])`,
      kind && Prisma.sql`job.kind = ANY (${kind}::tminus.job_kind[])`,
      from && Prisma.sql`job.due_at >= tminus.from_ms(${from.getTime()})`,
      to && Prisma.sql`job.due_at < tminus.from_ms(${to.getTime()})`,
      term && Prisma.sql`strpos(job.search, ${term}) > 0`,
    ];
    return Prisma.join([Prisma.sql`true`, ...conditions.filter(Boolean)], ' AND ');
  }

  private async one(reference: JobReference, select: typeof findJobs): Promise<JobRecord> {
    const { scope } = reference;
    const selector = await this.selectorFor(reference);
    const [job] = selector ? await select(this.database, selector) : [];
    if (job && (scope === null || scope.includes(job.groupId))) return job;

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
