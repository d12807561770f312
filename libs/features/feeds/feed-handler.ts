import { Injectable } from '@nestjs/common';
import { BuiltInHandler, Groups, type HandlerContext } from '#engine';
import { DeliveryError } from '#features/delivery';
import { type CalendarFeed, Clock, Database, type Prisma } from '#platform/database';
import { FinalError } from '#platform/handlers';
import { readZone } from '#schedule';
import { EventDrafter } from './event-drafts';
import { FeedEvents, removalBatches } from './feed-events';
import { FeedFetcher } from './feed-fetcher';
import { FeedMemory } from './feed-memory';
import { storedRules } from './feed-rules';
import { FeedSecrets } from './feed-secrets';
import { IcsError } from './ics/components';
import { MAX_PROBLEMS, readIcs } from './ics/read-ics';
import type { Window } from './ics/rules';
import { pacer } from './pacer';
import { type EventWrite, planRefresh, type RefreshPlan } from './plan-refresh';

export const FEED_HANDLER = 'feedJobHandler';

/** A transaction writes about this many rows, so that it holds its locks briefly. */
const BATCH_WEIGHT = 200;
const SERIES_WEIGHT = 10;

const HOLD_TURN =
  'SELECT 1 AS held FROM tminus.feeds WHERE id = $1::bigint AND turn = $2::integer FOR UPDATE';

class Superseded extends Error {}

interface RefreshResult {
  written: number;
  removed: number;
  problems: number;
}

/** Brings a feed's events in step with its calendar. */
@Injectable()
export class FeedHandler {
  constructor(
    private readonly database: Database,
    private readonly clock: Clock,
    private readonly groups: Groups,
    private readonly fetcher: FeedFetcher,
    private readonly events: FeedEvents,
    private readonly memory: FeedMemory,
    private readonly secrets: FeedSecrets,
  ) {}

  /** The feed is found by its job and never by the payload, so no other job can be aimed at it. */
  @BuiltInHandler(FEED_HANDLER, { retry: { attempts: 2, delay: '30s' }, timeout: '15m' })
  async refresh(_payload: unknown, run: HandlerContext): Promise<RefreshResult | undefined> {
    const [feed] = await this.database.prisma.calendarFeed.updateManyAndReturn({
      where: { jobId: BigInt(run.jobId) },
      data: { turn: { increment: 1 } },
    });
    if (!feed) throw new FinalError(`${FEED_HANDLER} works only for the job of a feed`);
    try {
      return await this.apply(feed, await this.plan(feed, run.signal), run);
    } catch (error) {
      if (error instanceof Superseded) {
        run.log('The feed has been changed or removed, or a later refresh has begun');
        return undefined;
      }
      const failure =
        error instanceof IcsError ? new FinalError(`The calendar ${error.message}`) : error;
      const isKnown = failure instanceof FinalError || failure instanceof DeliveryError;
      await this.report(feed, {
        error: isKnown ? failure.message : `Run ${run.id} did not finish`,
      });
      throw failure;
    }
  }

  private async plan(feed: CalendarFeed, signal: AbortSignal): Promise<RefreshPlan> {
    const url = feed.url && this.secrets.decryptUrl(feed.url, feed.groupId);
    const text = url === null ? (feed.ics ?? '') : await this.fetcher.fetch(url, signal);
    const now = this.clock.now();
    const [zone, window, pace] = [readZone(feed.timeZone), windowAround(now), pacer(signal)];
    const file = await readIcs(text, zone, window, pace);
    const drafter = new EventDrafter(feed.name, storedRules(feed.reminders), zone, window, pace);
    const links = await this.events.links(feed);
    return planRefresh(file, links, { now, rulesSince: feed.updatedAt.getTime(), drafter, pace });
  }

  private async apply(
    feed: CalendarFeed,
    plan: RefreshPlan,
    run: HandlerContext,
  ): Promise<RefreshResult> {
    const { writes, removals } = plan;
    const name = (await this.groups.namesOf([feed.groupId])).get(feed.groupId);
    const group = await this.groups.forWriting(name, [feed.groupId]);
    await this.memory.forgetPast(feed);
    for (const keys of removalBatches(removals)) {
      await this.inTurn(feed, run, async () => {
        await this.memory.remember(feed, keys);
        await this.events.remove(feed, keys);
      });
    }
    const refused = [];
    for (const batch of writeBatches(writes)) {
      refused.push(...(await this.inTurn(feed, run, () => this.events.put(feed, group, batch))));
    }

    const problems = [...plan.problems, ...refused];
    await this.report(feed, {
      error: null,
      problems: problems.slice(0, MAX_PROBLEMS).map((problem) => ({ ...problem })),
      eventCount: await this.database.prisma.feedEvent.count({ where: { feedId: feed.id } }),
      refreshedAt: new Date(this.clock.now()),
    });
    return {
      written: writes.length - refused.length,
      removed: removals.length + writes.flatMap(({ replaces }) => replaces).length,
      problems: problems.length,
    };
  }

  private inTurn<T>(
    { id, turn }: CalendarFeed,
    run: HandlerContext,
    work: () => Promise<T>,
  ): Promise<T> {
    run.signal.throwIfAborted();
    return this.database.transaction(async () => {
      const held = await this.database.query(HOLD_TURN, [String(id), turn]);
      if (held.length === 0) throw new Superseded();
      return work();
    });
  }

  private async report(
    { id, turn }: CalendarFeed,
    data: Prisma.CalendarFeedUpdateManyMutationInput,
  ): Promise<void> {
    await this.database.prisma.calendarFeed.updateMany({
      where: { id, turn },
      data: { ...data, checkedAt: new Date(this.clock.now()) },
    });
  }
}

/** It moves by whole months, so that what is written out for it seldom changes. */
function windowAround(now: number): Window {
  const today = new Date(now);
  const monthStart = (ahead: number): number =>
    Date.UTC(today.getUTCFullYear(), today.getUTCMonth() + ahead);
  return { from: monthStart(-2), to: monthStart(14) };
}

function* writeBatches(writes: readonly EventWrite[]): Generator<EventWrite[]> {
  let batch: EventWrite[] = [];
  let weight = 0;
  for (const write of writes) {
    const { reminders, exceptions } = write.input;
    const own = (1 + reminders.length) * (exceptions ? SERIES_WEIGHT : 1);
    // A reminder that is due passes from one event to another within one transaction.
    const takesOver = write.takesOver && write.uid === batch.at(-1)?.uid;
    if (weight + own > BATCH_WEIGHT && batch.length > 0 && !takesOver) {
      yield batch;
      [batch, weight] = [[], 0];
    }
    batch.push(write);
    weight += own;
  }
  if (batch.length > 0) yield batch;
}
