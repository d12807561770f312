import { Injectable, NotFoundException } from '@nestjs/common';
import {
  allOf,
  type Attempt,
  Database,
  type Job,
  type Pause,
  Prisma,
  type Run,
  type RunLog,
} from '#platform/database';
import {
  endEarly,
  endIdsEarly,
  heavyRead,
  isId,
  type Page,
  pageOf,
  type PageQuery,
  readTimeRange,
  type Scope,
} from '#platform/http';
import { only } from '#platform/runtime';
import { Settings } from '#platform/settings';
import { Groups } from '../groups/groups';
import { hasTag } from '../jobs/tags';
import { findRuns, type RunFilter } from '../sql/find-runs';
import { findBlockers } from '../sql/serial-turns';
import type { RunQuery } from './run-query.dto';
import { runSearchTerms } from './run-search-terms';

export type RunWithAttempts = Run & { attempts: Attempt[] };

const LAST_CHARACTER = '\u{10ffff}';
/** A log line's id is its attempt and its line number in one. It has room for lines kept elsewhere. */
export const LINES_PER_ATTEMPT = 1_000_000;
const MAX_INTEGER = 2 ** 31 - 1;

const SIZES = `
  SELECT id::text, octet_length(payload) + coalesce(octet_length(result), 0) + (
    SELECT coalesce(sum(octet_length(error)), 0)::integer FROM tminus.attempts WHERE run_id = run.id
  ) AS bytes
  FROM tminus.runs_view run WHERE id = ANY ($1::bigint[])`;

export interface Surroundings {
  jobs: ReadonlyMap<bigint, Pick<Job, 'description' | 'timeZone' | 'state' | 'runId' | 'policy'>>;
  /** The jobs that have a run that is running. */
  busyJobs: ReadonlySet<bigint>;
  /** By the id of a run that waits behind a serial key, the id of the run whose turn it is. */
  blockers: ReadonlyMap<string, string>;
  limitedQueues: ReadonlySet<string>;
  pauses: readonly Pause[];
}

/** With one value, `IN` lets an index give the runs in the order of their ids; `= ANY` does not. */
function isAmong(column: Prisma.Sql, values: readonly (string | number)[]): Prisma.Sql {
  return values.length === 0
    ? Prisma.sql`false`
    : Prisma.sql`${column} IN (${Prisma.join(values)})`;
}

/** `coalesce` keeps the planner from taking matches to be rare, and reading every run for one page. */
function hasCause(cause: string): Prisma.Sql {
  return Prisma.sql`coalesce(tminus.cause_of(coalesce(run.reason, run.error, '')) = ${cause}, false)`;
}

function within(scope: Scope): { groupId?: { in: number[] } } {
  return scope === null ? {} : { groupId: { in: [...scope] } };
}

function logLineId({ attempt, line }: RunLog): number {
  return attempt * LINES_PER_ATTEMPT + line;
}

/** Reads runs, their attempts and their logs. */
@Injectable()
export class RunQueries {
  constructor(
    private readonly database: Database,
    private readonly groups: Groups,
    private readonly settings: Settings,
  ) {}

  async find(id: string, scope: Scope): Promise<RunWithAttempts> {
    const { prisma } = this.database;
    const where = isId(id) && { id: BigInt(id), ...within(scope) };
    // Consumers ask for open runs all the time, and those need no look into each partition.
    const run =
      where &&
      ((await prisma.run.findFirst({ where })) ?? (await prisma.anyRun.findFirst({ where })));
    if (!run) throw new NotFoundException(`There is no run ${id}`);
    return only(await this.withAttempts([run]));
  }

  /** Newest first. With `keyPrefix`, the runs whose key begins so match `query.key` too. */
  async list(
    query: RunQuery & { ids?: readonly string[] },
    scope: Scope,
    keyPrefix?: string,
  ): Promise<Page<RunWithAttempts>> {
    const filter = await this.filterFor(query, scope, keyPrefix);
    const read = async (): Promise<Page<RunWithAttempts>> => {
      const ids = await pageOf(query, (take) => findRuns(this.database, filter, take), String);
      const page = await endIdsEarly(ids, this.database, SIZES);
      const runs = await this.database.prisma.anyRun.findMany({
        where: { id: { in: page.items.map(BigInt) } },
        orderBy: { id: 'desc' },
      });
      return { ...page, items: await this.withAttempts(runs) };
    };
    return heavyRead(() => this.database.snapshot(read));
  }

  async filterFor(query: RunQuery, scope: Scope, keyPrefix?: string): Promise<RunFilter> {
    return {
      matches: await this.conditionFor(query, scope, keyPrefix),
      terms: runSearchTerms(query.search),
      cursor: query.cursor,
    };
  }

  /** What decides whether these runs can be retried and, if they are pending, start. */
  async surroundingsOf(runs: readonly Run[]): Promise<Surroundings> {
    const { prisma } = this.database;
    const jobIds = runs.map(({ jobId }) => jobId);
    const pending = runs.filter(({ state }) => state === 'pending');
    const serial = pending.filter(({ serialKey }) => serialKey !== null);
    const isAnyPending = pending.length > 0;
    const [jobs, running, limits, pauses, blockers] = await Promise.all([
      prisma.job.findMany({
        where: { id: { in: jobIds } },
        select: {
          id: true,
          description: true,
          timeZone: true,
          state: true,
          runId: true,
          policy: true,
        },
      }),
      isAnyPending
        ? prisma.run.findMany({
            where: { jobId: { in: jobIds }, finishedAt: null, state: 'running' },
            select: { jobId: true },
          })
        : [],
      isAnyPending ? prisma.limit.findMany({ select: { name: true } }) : [],
      isAnyPending ? prisma.pause.findMany() : [],
      findBlockers(
        this.database,
        serial.map(({ id }) => String(id)),
      ),
    ]);
    return {
      jobs: new Map(jobs.map((job) => [job.id, job])),
      busyJobs: new Set(running.map(({ jobId }) => jobId)),
      limitedQueues: new Set(limits.map(({ name }) => name)),
      pauses,
      blockers,
    };
  }

  /** Oldest first. */
  async logs(id: string, query: PageQuery, scope: Scope): Promise<Page<RunLog & { id: string }>> {
    const { id: runId } = await this.find(id, scope);
    const after = Number(query.cursor ?? 0);
    const attempt = Math.min(Math.floor(after / LINES_PER_ATTEMPT), MAX_INTEGER);
    const line = after % LINES_PER_ATTEMPT;
    const page = await pageOf(
      { limit: query.limit ?? 1000 },
      (take) =>
        this.database.prisma.runLog.findMany({
          where: { runId, OR: [{ attempt: { gt: attempt } }, { attempt, line: { gt: line } }] },
          orderBy: [{ attempt: 'asc' }, { line: 'asc' }],
          take,
        }),
      logLineId,
    );
    const items = page.items.map((log) => ({ ...log, id: String(logLineId(log)) }));
    return endEarly(
      { ...page, items },
      ({ message }) => Buffer.byteLength(message),
      ({ id }) => id,
    );
  }

  /** What a run, under the alias `run`, must satisfy. Search and paging are no part of it. */
  private async conditionFor(
    query: RunQuery & { ids?: readonly string[] },
    scope: Scope,
    keyPrefix?: string,
  ): Promise<Prisma.Sql> {
    const { ids, jobId, state, key, tag, handler, cause } = query;
    const groupIds = await this.groups.narrow(scope, query.group);
    const { from, to } = readTimeRange(query, this.settings.timeZone);
    // A range, because PostgreSQL 14 has no index plan for `starts_with`.
    const hasPrefix = keyPrefix
      ? Prisma.sql`run.key BETWEEN ${keyPrefix} AND ${keyPrefix + LAST_CHARACTER}`
      : Prisma.sql`false`;
    return allOf(
      groupIds && isAmong(Prisma.sql`run.group_id`, groupIds),
      ids && Prisma.sql`run.id = ANY (${ids}::bigint[])`,
      jobId && Prisma.sql`run.job_id = ${jobId}::bigint`,
      state && isAmong(Prisma.sql`run.state`, state),
      key && Prisma.sql`(run.key = ${key} OR ${hasPrefix})`,
      tag && hasTag('run', tag),
      handler && Prisma.sql`run.handler = ${handler}`,
      cause && hasCause(cause),
      from && Prisma.sql`run.due_at >= tminus.from_ms(${from.getTime()})`,
      to && Prisma.sql`run.due_at < tminus.from_ms(${to.getTime()})`,
    );
  }

  private async withAttempts(runs: readonly Run[]): Promise<RunWithAttempts[]> {
    const attempts = await this.database.prisma.attempt.findMany({
      where: { runId: { in: runs.map(({ id }) => id) } },
      orderBy: { number: 'asc' },
    });
    return runs.map((run) => ({
      ...run,
      attempts: attempts.filter(({ runId }) => runId === run.id),
    }));
  }
}
