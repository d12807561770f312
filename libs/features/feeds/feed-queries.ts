import { Injectable, NotFoundException } from '@nestjs/common';
import { type CalendarUse, Groups, PayloadRules } from '#engine';
import { MASK, MESSAGE_HANDLER } from '#features/delivery';
import { type CalendarFeed, Database } from '#platform/database';
import { isoTime, type Page, pageOf, type Scope } from '#platform/http';
import { keyPrefixOf } from './event-drafts';
import type { FeedQuery } from './feed-input.dto';
import { storedRules } from './feed-rules';
import type { FeedProblem, FeedView } from './feed-view.dto';

/** Names a feed among the groups that the caller may see. */
export interface FeedReference {
  name: string;
  group: string | undefined;
  scope: Scope;
}

/** Without its file, which may be large. */
export type FeedRow = Omit<CalendarFeed, 'ics'>;

@Injectable()
export class FeedQueries {
  constructor(
    private readonly database: Database,
    private readonly groups: Groups,
    private readonly rules: PayloadRules,
  ) {}

  findIn(groupId: number, name: string): Promise<FeedRow | null> {
    return this.database.prisma.calendarFeed.findUnique({
      where: { groupId_name: { groupId, name } },
      omit: { ics: true },
    });
  }

  async find({ name, group: groupName, scope }: FeedReference): Promise<FeedRow> {
    const group = await this.groups.find(groupName, scope);
    const feed = group && (await this.findIn(group.id, name));
    if (feed) return feed;
    throw new NotFoundException(`There is no feed "${name}"`);
  }

  async list(query: FeedQuery, callerScope: Scope): Promise<Page<FeedView>> {
    const scope = await this.groups.narrow(callerScope, query.group);
    const { items, nextCursor } = await pageOf(
      query,
      (take) =>
        this.database.prisma.calendarFeed.findMany({
          where: {
            ...(scope && { groupId: { in: [...scope] } }),
            ...(query.cursor && { id: { lt: BigInt(query.cursor) } }),
          },
          omit: { ics: true },
          orderBy: { id: 'desc' },
          take,
        }),
      ({ id }) => id,
    );
    const names = await this.groups.namesOf(items.map(({ groupId }) => groupId));
    return { items: items.map((feed) => this.viewOf(feed, names)), nextCursor };
  }

  async usingCalendar(calendar: string): ReturnType<CalendarUse> {
    const feeds = await this.database.prisma.calendarFeed.findMany({
      where: { reminders: { contains: '"calendar"' } },
      select: { name: true, reminders: true },
    });
    const feed = feeds.find(({ reminders }) =>
      storedRules(reminders).some((rule) => rule.calendar === calendar),
    );
    return feed && { kind: 'feed', name: feed.name };
  }

  async view(feed: FeedRow): Promise<FeedView> {
    return this.viewOf(feed, await this.groups.namesOf([feed.groupId]));
  }

  private viewOf(feed: FeedRow, groupNames: ReadonlyMap<number, string>): FeedView {
    const { name, timeZone, refresh, error, eventCount } = feed;
    const outcome = error === null ? 'ok' : 'failing';
    return {
      name,
      group: groupNames.get(feed.groupId) ?? '',
      url: feed.url === null ? null : MASK,
      timeZone,
      reminders: storedRules(feed.reminders).map((rule) => ({
        ...rule,
        payload: this.rules.redact(rule.handler ?? MESSAGE_HANDLER, rule.payload),
      })),
      refresh,
      state: feed.checkedAt === null ? 'pending' : outcome,
      error,
      problems: feed.problems as unknown as FeedProblem[],
      eventCount,
      eventKeyPrefix: keyPrefixOf(name),
      jobId: String(feed.jobId),
      refreshedAt: isoTime(feed.refreshedAt),
      checkedAt: isoTime(feed.checkedAt),
      version: feed.version,
      createdAt: isoTime(feed.createdAt),
      updatedAt: isoTime(feed.updatedAt),
    };
  }
}
