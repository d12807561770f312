import { Injectable, NotFoundException } from '@nestjs/common';
import { isId, isoTime, type Page, pageOf, type PageQuery, readTimeRange, type Scope } from '#api';
import { Database, type Prisma, type RunLog } from '#database';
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
    const { from, to } = readTimeRange(query, this.settings.timeZone);
    const where: Prisma.RunWhereInput = {
      ...within(await this.groups.narrow(scope, query.group)),
      id: { lt: query.cursor === undefined ? undefined : BigInt(query.cursor) },
      jobId: query.jobId === undefined ? undefined : BigInt(query.jobId),
      state: { in: query.state },
      key: query.key,
      handler: query.handler,
      dueAt: { gte: from, lt: to },
    };
    const { run } = this.database.prisma;
    const page = await pageOf(
      query,
      (take) => run.findMany({ where, take, orderBy: { id: 'desc' }, include: WITH_ATTEMPTS }),
      ({ id }) => id,
    );
    return { ...page, items: await this.views.of(page.items) };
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
