import { Injectable, NotFoundException } from '@nestjs/common';
import { isId, isoTime, type Page, pageOf, type PageQuery, readTimeRange, type Scope } from '#api';
import { allOf, Database, newestMatches, Prisma, type RunLog } from '#database';
import { Groups } from '#groups';
import { Settings } from '#settings';
import { RunViews, type RunWithAttempts } from './run-views';
import type { LogLineView, RunQuery, RunView } from './run.dto';

const WITH_ATTEMPTS = { attempts: { orderBy: { number: 'asc' } } } as const;
/** A log line's id is its attempt and its line number in one. */
const LINES_PER_ATTEMPT = 1_000_000;
const MAX_INTEGER = 2 ** 31 - 1;

function within(scope: Scope): Prisma.RunWhereInput {
  return scope === null ? {} : { groupId: { in: [...scope] } };
}

/** The key of a reminder's job is `event:`, the event's key, `#` and a digest. */
function hasKey(key: string): Prisma.Sql {
  if (!key.startsWith('event:')) return Prisma.sql`run.key = ${key}`;
  return Prisma.sql`(run.key = ${key} OR starts_with(run.key, ${`${key}#`}))`;
}

function logLineId({ attempt, line }: RunLog): number {
  return attempt * LINES_PER_ATTEMPT + line;
}

/** Reads runs, their attempts and their logs. */
@Injectable()
export class RunHistory {
  constructor(
    private readonly database: Database,
    private readonly groups: Groups,
    private readonly views: RunViews,
    private readonly settings: Settings,
  ) {}

  async find(id: string, scope: Scope): Promise<RunWithAttempts> {
    const run =
      isId(id) &&
      (await this.database.prisma.run.findFirst({
        where: { id: BigInt(id), ...within(scope) },
        include: WITH_ATTEMPTS,
      }));
    if (!run) throw new NotFoundException(`There is no run ${id}`);
    return run;
  }

  async get(id: string, scope: Scope): Promise<RunView> {
    const [view] = await this.views.of([await this.find(id, scope)]);
    return view as RunView;
  }

  /** Newest first. */
  async list(query: RunQuery, scope: Scope): Promise<Page<RunView>> {
    const { jobId, state, key, handler, cursor } = query;
    const groupIds = await this.groups.narrow(scope, query.group);
    const { from, to } = readTimeRange(query, this.settings.timeZone);
    const matches = allOf(
      groupIds && Prisma.sql`run.group_id = ANY (${groupIds}::integer[])`,
      jobId && Prisma.sql`run.job_id = ${jobId}::bigint`,
      state && Prisma.sql`run.state = ANY (${state}::tminus.run_state[])`,
      key && hasKey(key),
      handler && Prisma.sql`run.handler = ${handler}`,
      from && Prisma.sql`run.due_at >= tminus.from_ms(${from.getTime()})`,
      to && Prisma.sql`run.due_at < tminus.from_ms(${to.getTime()})`,
    );
    const filter = { table: 'tminus.runs', alias: 'run', matches, cursor };
    const page = await pageOf(query, (take) => newestMatches(this.database, filter, take), String);
    const runs = await this.database.prisma.run.findMany({
      where: { id: { in: page.items.map(BigInt) }, state: { in: state } },
      orderBy: { id: 'desc' },
      include: WITH_ATTEMPTS,
    });
    return { ...page, items: await this.views.of(runs) };
  }

  /** Oldest first. */
  async logs(id: string, query: PageQuery, scope: Scope): Promise<Page<LogLineView>> {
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
    const items = page.items.map((log) => ({
      id: String(logLineId(log)),
      attempt: log.attempt,
      at: isoTime(log.at),
      message: log.message,
    }));
    return { ...page, items };
  }
}
