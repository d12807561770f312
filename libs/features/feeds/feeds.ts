import { Injectable } from '@nestjs/common';
import { DEFAULT_GROUP, type GroupRef, Groups, Jobs, type JobSpec, PayloadRules } from '#engine';
import { noteChange } from '#features/access';
import { MASK, MESSAGE_HANDLER } from '#features/delivery';
import { Events, isRefusal } from '#features/reminders';
import { type CalendarFeed, Database } from '#platform/database';
import {
  assertExpected,
  type Expected,
  isoTime,
  lockName,
  type Scope,
  underField,
} from '#platform/http';
import { only } from '#platform/runtime';
import { Settings } from '#platform/settings';
import { DAY_MS } from '#schedule';
import { keyPrefixOf, ownerOf } from './event-drafts';
import { FeedEvents, removalBatches } from './feed-events';
import { FeedFetcher } from './feed-fetcher';
import { FEED_HANDLER } from './feed-handler';
import {
  assertFeedName,
  type FeedInput,
  type FeedRule,
  type Source,
  sourceOf,
  zoneOf,
} from './feed-input.dto';
import { FeedQueries, type FeedReference, type FeedRow } from './feed-queries';
import { OWN_ALARMS, sampleOf, storedRules } from './feed-rules';
import { FeedSecrets } from './feed-secrets';
import type { FeedView } from './feed-view.dto';
import { calendarsIn } from './ics/components';
import { pacer } from './pacer';
import { sourceRefusal } from './source-refusal';

/** What callers can do to feeds. Events are written by the feed's job, which these calls trigger. */
@Injectable()
export class Feeds {
  constructor(
    private readonly database: Database,
    private readonly settings: Settings,
    private readonly groups: Groups,
    private readonly jobs: Jobs,
    private readonly payloadRules: PayloadRules,
    private readonly events: Events,
    private readonly feedEvents: FeedEvents,
    private readonly queries: FeedQueries,
    private readonly fetcher: FeedFetcher,
    private readonly secrets: FeedSecrets,
  ) {}

  put(
    reference: FeedReference,
    input: FeedInput,
    expected?: Expected,
  ): Promise<{ view: FeedView; isNew: boolean }> {
    const { name, scope } = reference;
    assertFeedName(name);
    return this.jobs.write(async (writer) => {
      const group = await this.groups.forWriting(reference.group, scope);
      const record = { kind: 'feed', name, group: group.name } as const;
      await lockName(this.database, record);
      const stored = await this.queries.findIn(group.id, name);
      assertExpected(expected, record, stored);
      const source = await this.sourceFor(input, stored);
      const timeZone = zoneOf(input, this.settings.timeZone).name;
      const rules = await this.unmasked(input.reminders ?? OWN_ALARMS, stored);
      await this.checkRules(rules, { name, timeZone, group, scope, now: writer.now });

      const { refresh = source.url === null ? '1d' : '15m' } = input;
      const { job } = only(await writer.put([jobOf(name, group, refresh)]));
      if (stored && String(stored.jobId) !== job.id) {
        await writer.remove(await writer.lock({ ids: [String(stored.jobId)] }));
      }
      const settings = {
        ics: source.ics,
        url: source.url && this.secrets.encryptUrl(source.url, group.id),
        timeZone,
        refresh,
        reminders: this.secrets.encryptRules(rules),
        jobId: BigInt(job.id),
      };
      noteChange(stored && givenFields(stored), givenFields(settings));
      const feed = await this.database.prisma.calendarFeed.upsert({
        where: { groupId_name: { groupId: group.id, name } },
        create: { ...settings, groupId: group.id, name },
        update: {
          ...settings,
          turn: { increment: 1 },
          error: null,
          checkedAt: null,
          updatedAt: new Date(writer.now),
        },
        omit: { ics: true },
      });
      await writer.trigger(job);
      return { view: await this.queries.view(feed), isNew: stored === null };
    });
  }

  refresh(reference: FeedReference): Promise<FeedView> {
    return this.jobs.write(async (writer) => {
      const feed = await this.queries.find(reference);
      for (const job of await writer.lock({ ids: [String(feed.jobId)] })) await writer.trigger(job);
      return this.queries.view(feed);
    });
  }

  /** Cancels its events too. */
  remove(reference: FeedReference, expected?: Expected): Promise<FeedView> {
    return this.jobs.write(async (writer) => {
      const { name, group = DEFAULT_GROUP.name } = reference;
      const record = { kind: 'feed', name, group } as const;
      await lockName(this.database, record);
      const feed = await this.queries.find(reference);
      assertExpected(expected, record, feed);
      const where = { id: feed.id };
      await writer.remove(await writer.lock({ ids: [String(feed.jobId)] }), 'The feed was removed');
      // Waits for what a refresh is writing, and keeps it from writing more.
      await this.database.prisma.calendarFeed.updateMany({
        where,
        data: { turn: { increment: 1 } },
      });
      const links = await this.feedEvents.links(feed);
      for (const keys of removalBatches(links.map(({ key }) => key))) {
        await this.feedEvents.remove(feed, keys);
      }
      await this.database.prisma.calendarFeed.deleteMany({ where });
      return this.queries.view(feed);
    });
  }

  /** Without either, a feed that exists keeps its address or its file. */
  private async sourceFor(input: FeedInput, stored: FeedRow | null): Promise<Source> {
    if (stored && input.url === undefined && input.ics === undefined) {
      const where = { id: stored.id };
      const { ics } = await this.database.prisma.calendarFeed.findUniqueOrThrow({ where });
      return sourceOf({ url: this.addressOf(stored) ?? undefined, ics: ics ?? undefined });
    }
    const source = sourceOf(input, input.url === MASK ? this.addressOf(stored) : null);
    await this.checkSource(source);
    return source;
  }

  private addressOf(feed: FeedRow | null): string | null {
    return feed?.url ? this.secrets.decryptUrl(feed.url, feed.groupId) : null;
  }

  private async checkSource({ url, ics }: Source): Promise<void> {
    if (url !== null) return this.fetcher.check(url);
    try {
      await calendarsIn(ics, pacer());
    } catch (error) {
      throw sourceRefusal('ics', error);
    }
  }

  /** A masked value is taken from the stored rule with the same id, or else in the same place. */
  private async unmasked(rules: readonly FeedRule[], feed: FeedRow | null): Promise<FeedRule[]> {
    const stored = feed ? storedRules(feed.reminders) : [];
    const restored = [];
    for (const [index, rule] of rules.entries()) {
      const old = rule.id ? stored.find(({ id }) => id === rule.id) : stored[index];
      const readOld = (): Promise<unknown> =>
        Promise.resolve(old?.handler === rule.handler ? old?.payload : undefined);
      try {
        const handler = rule.handler ?? MESSAGE_HANDLER;
        restored.push({
          ...rule,
          payload: await this.payloadRules.restore(handler, rule.payload, readOld),
        });
      } catch (error) {
        throw underField(`reminders[${index}]`, error);
      }
    }
    return restored;
  }

  /** Tries the rules on a made-up event, so that their faults show now and not on every meeting. */
  private async checkRules(
    rules: readonly FeedRule[],
    feed: { name: string; timeZone: string; group: GroupRef; scope: Scope; now: number },
  ): Promise<void> {
    const { name, timeZone, group, scope, now } = feed;
    const input = {
      title: name,
      startTime: isoTime(now + DAY_MS),
      timeZone,
      reminders: rules.map(sampleOf),
      allowPast: true,
    };
    const request = { key: keyPrefixOf(name), group, input };
    const result = only(await this.events.previewAll([request], { scope, owner: ownerOf(name) }));
    if (isRefusal(result)) throw result;
  }
}

function jobOf(name: string, group: GroupRef, refresh: string): JobSpec {
  // Built-in handlers do not serve a group whose runs go to executors or to a queue of its own.
  const isServed = group.destination === 'workers';
  const owner = ownerOf(name);
  return {
    group: isServed ? group : DEFAULT_GROUP,
    owner,
    key: isServed ? owner : `${owner}@${group.id}`,
    handler: FEED_HANDLER,
    description: `Refresh the feed ${name}`,
    schedule: { every: refresh },
  };
}

function givenFields(feed: Partial<CalendarFeed>): object {
  const { url, timeZone, refresh, reminders } = feed;
  return { url, timeZone, refresh, reminders };
}
