import { Injectable } from '@nestjs/common';
import { Events, type Handover, isOutdated, type SentReminder } from '#features/reminders';
import { type CalendarFeed, Clock, Database } from '#platform/database';
import { groupBy } from '#platform/runtime';
import { occurrenceIn } from './event-drafts';
import type { EventWrite, Link } from './plan-refresh';

type FeedRef = Pick<CalendarFeed, 'id' | 'groupId'>;
type EventRef = Pick<Link, 'key' | 'uid'>;

interface Sending extends Partial<Pick<Handover, 'owed' | 'unfinished' | 'since'>> {
  uid: string;
  /** Null for what is only remembered. */
  key: string | null;
  reminders: SentReminder[];
}

/**
 * An occurrence can pass from one of a meeting's events to another, and a meeting can leave the
 * file and return. An event knows only what it has sent itself, so this tells it of the rest.
 * Call it in the transaction that writes the events: it keeps their reminders from starting.
 */
@Injectable()
export class FeedMemory {
  constructor(
    private readonly database: Database,
    private readonly clock: Clock,
    private readonly events: Events,
  ) {}

  /** For events that are about to be removed, or to change their kind and so forget some of it. */
  async remember(feed: FeedRef, keys: string[]): Promise<void> {
    if (keys.length === 0) return;
    const { feedEvent, feedSending } = this.database.prisma;
    const now = this.clock.now();
    const links = await feedEvent.findMany({ where: { feedId: feed.id, key: { in: keys } } });
    const data = (await this.lockSent(feed, links)).flatMap(({ uid, reminders: all }) => {
      const reminders = all.filter((one) => endOf(one) >= now).map((one) => ({ ...one }));
      if (reminders.length === 0) return [];
      const keepUntil = new Date(Math.max(...reminders.map(endOf)));
      return { feedId: feed.id, uid, reminders, keepUntil };
    });
    await feedSending.createMany({ data });
  }

  async forgetPast({ id }: FeedRef): Promise<void> {
    const where = { feedId: id, keepUntil: { lt: new Date(this.clock.now()) } };
    await this.database.prisma.feedSending.deleteMany({ where });
  }

  /** For each event, what its meeting's other events have sent that still holds, and what they owe. */
  async handovers(feed: FeedRef, events: readonly EventWrite[]): Promise<Handover[]> {
    const { feedEvent, feedSending } = this.database.prisma;
    const where = { feedId: feed.id, uid: { in: events.map(({ uid }) => uid) } };
    const removed = await feedSending.findMany({ where });
    const links = await feedEvent.findMany({ where });

    // Most meetings are one event, and have always been.
    const keys = groupBy([...events, ...links], ({ uid }) => uid);
    const hasOthers = ({ uid, key }: EventRef): boolean =>
      removed.some((one) => one.uid === uid) || !!keys.get(uid)?.some((one) => one.key !== key);
    const sendings = groupBy(
      [
        ...(await this.lockSent(feed, links.filter(hasOthers))),
        ...removed.map(
          ({ uid, reminders }) => ({ uid, key: null, reminders }) as unknown as Sending,
        ),
      ],
      ({ uid }) => uid,
    );
    return events.map(({ uid, key, since, formerPlace }) => {
      const ofMeeting = sendings.get(uid) ?? [];
      const all = ofMeeting.flatMap(({ reminders }) => reminders);
      const others = ofMeeting.filter((one) => one.key !== key);
      const holds = (one: SentReminder): boolean => !isOutdated(one, all);
      return {
        sent: others.flatMap(({ reminders }) => reminders).filter(holds),
        unfinished: others.flatMap(({ unfinished = [] }) => unfinished).filter(holds),
        owed: others.flatMap(({ owed = [] }) => owed),
        since: Math.min(since, ...others.map((one) => one.since ?? since)),
        original: occurrenceIn(key),
        formerPlace,
      };
    });
  }

  private async lockSent({ groupId }: FeedRef, links: readonly EventRef[]): Promise<Sending[]> {
    if (links.length === 0) return [];
    const held = await this.events.lockHandovers(
      groupId,
      links.map(({ key }) => key),
    );
    return links.map(({ key, uid }) => {
      const { sent, owed, unfinished, since } = held.get(key) ?? {};
      const withOriginal = <One extends SentReminder>(some: readonly One[] = []): One[] =>
        some.map((one) => ({ ...one, original: one.original ?? occurrenceIn(key) }));
      return {
        key,
        uid,
        reminders: withOriginal(sent),
        owed: withOriginal(owed),
        unfinished: withOriginal(unfinished),
        since,
      };
    });
  }
}

function endOf({ startTime, dueAt }: SentReminder): number {
  return Math.max(startTime, dueAt);
}
