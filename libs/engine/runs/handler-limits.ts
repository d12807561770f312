import { createHash } from 'node:crypto';
import { Injectable, NotFoundException } from '@nestjs/common';
import { Database, type Limit, type LimitScope } from '#platform/database';
import {
  assertExpected,
  type Expected,
  InputError,
  lockName,
  NameField,
  type Page,
  readInput,
} from '#platform/http';
import { durationMs } from '#schedule';
import { Timers } from '../timers/timers';
import type {
  HandlerLimitsInput,
  HandlerLimitsView,
  Limits,
  LimitsView,
} from './handler-limits.dto';

class HandlerName {
  @NameField({ required: true })
  handler!: string;
}

const OF_HANDLERS = { scope: { not: 'target' } } as const;

/** Keeps the limits. Claims enforce them, through `tminus.admit`. */
@Injectable()
export class HandlerLimits {
  constructor(
    private readonly database: Database,
    private readonly timers: Timers,
  ) {}

  async list(): Promise<Page<HandlerLimitsView>> {
    const rows = await this.database.prisma.limit.findMany({
      where: OF_HANDLERS,
      orderBy: { name: 'asc' },
    });
    const handlers = new Set(rows.map(({ name }) => name));
    return { items: [...handlers].map((handler) => viewOf(handler, rows)), nextCursor: null };
  }

  async get(handler: string): Promise<HandlerLimitsView> {
    const limits = await this.find(handler);
    if (!limits) throw new NotFoundException(`The handler "${handler}" has no limits`);
    return limits;
  }

  /** Replaces all the limits of the handler. */
  put(
    name: string,
    { perGroup = {}, ...overall }: HandlerLimitsInput,
    expected?: Expected,
  ): Promise<HandlerLimitsView> {
    const { handler } = readInput(HandlerName, { handler: name });
    if (!isSet(overall) && !isSet(perGroup))
      throw new InputError('body', { code: 'limitRequired', message: 'needs concurrency or rate' });
    return this.database.transaction(async () => {
      const record = { kind: 'limit', name: handler } as const;
      await lockName(this.database, record);
      assertExpected(expected, record, await this.find(handler));
      const { appliedLimit } = this.database.prisma;
      const applied = await appliedLimit.findUnique({ where: { name: handler } });
      await this.set('group', handler, perGroup);
      await this.set('handler', handler, overall);
      if (applied) {
        // The mark of its schedule file hangs on one of the two rows, which may just have gone.
        const data = { ...applied, scope: isSet(overall) ? 'handler' : 'group' } as const;
        await appliedLimit.createMany({ data, skipDuplicates: true });
      }
      this.timers.arm([{ queue: handler, at: 0 }]);
      return this.get(handler);
    });
  }

  /** Gives the limits that were lifted. */
  remove(handler: string, expected?: Expected): Promise<HandlerLimitsView> {
    return this.database.transaction(async () => {
      const record = { kind: 'limit', name: handler } as const;
      await lockName(this.database, record);
      const lifted = await this.get(handler);
      assertExpected(expected, record, lifted);
      await this.database.prisma.limit.deleteMany({ where: { name: handler, ...OF_HANDLERS } });
      this.timers.arm([{ queue: handler, at: 0 }]);
      return lifted;
    });
  }

  setForTarget(target: string, limits: Limits): Promise<void> {
    return this.set('target', target, limits);
  }

  removeForTarget(target: string): Promise<void> {
    return this.set('target', target, {});
  }

  private async find(handler: string): Promise<HandlerLimitsView | undefined> {
    const rows = await this.database.prisma.limit.findMany({
      where: { name: handler, ...OF_HANDLERS },
    });
    return rows.length === 0 ? undefined : viewOf(handler, rows);
  }

  private async set(scope: LimitScope, name: string, limits: Limits): Promise<void> {
    const { limit } = this.database.prisma;
    if (!isSet(limits)) {
      await limit.deleteMany({ where: { scope, name } });
      return;
    }
    const { concurrency = null, rate } = limits;
    const data = {
      concurrency,
      rateCount: rate?.count ?? null,
      ratePeriod: rate?.per ?? null,
      ratePeriodMs: rate ? durationMs(rate.per) : null,
    };
    await limit.upsert({
      where: { name_scope: { name, scope } },
      create: { name, scope, ...data },
      update: data,
    });
  }
}

function isSet({ concurrency, rate }: Limits): boolean {
  return concurrency !== undefined || rate !== undefined;
}

function viewOf(handler: string, rows: readonly Limit[]): HandlerLimitsView {
  const inScope = (scope: LimitScope): LimitsView | undefined => {
    const row = rows.find((each) => each.name === handler && each.scope === scope);
    if (!row) return undefined;
    const { concurrency, rateCount: count, ratePeriod: per } = row;
    return { concurrency, rate: count !== null && per !== null ? { count, per } : null };
  };
  const limits = {
    handler,
    concurrency: null,
    rate: null,
    ...inScope('handler'),
    perGroup: inScope('group'),
  };
  // The limits are in two rows that come and go, so no counter could follow them.
  const digest = createHash('sha256').update(JSON.stringify(limits)).digest();
  return { ...limits, version: digest.readUInt32BE() >>> 1 };
}
