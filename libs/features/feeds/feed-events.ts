import { Injectable } from '@nestjs/common';
import type { GroupRef } from '#engine';
import { Events, isRefusal } from '#features/reminders';
import { type CalendarFeed, Database } from '#platform/database';
import { ownerOf } from './event-drafts';
import { FeedMemory } from './feed-memory';
import { type Problem, problemOf } from './ics/read-ics';
import type { EventWrite, Link } from './plan-refresh';

const REMOVAL_BATCH_SIZE = 100;

const LINKS = `
  SELECT link.key, link.uid, link.digest, event.id IS NULL AS "isPurged",
    event.series -> 'times' AS "seriesTimes", event.time_zone AS "timeZone",
    tminus.to_ms(event.extend_by) AS "extendBy",
    ARRAY(
      SELECT unnest(ARRAY[
        coalesce((reminder.occurrence ->> 'startTime')::float8, tminus.to_ms(event.start_time)),
        (reminder.occurrence ->> 'original')::float8
      ])
      FROM tminus.reminders reminder JOIN tminus.jobs_view job ON job.id = reminder.job_id
      WHERE reminder.event_id = event.id AND job.finished_at IS NULL
        AND (reminder.side = 'after' OR job.due_at <= tminus.now())
    ) AS awaited
  FROM tminus.feed_events link
  LEFT JOIN tminus.events event ON event.group_id = $2::integer AND event.key = link.key
  WHERE link.feed_id = $1::bigint`;

const STORE_LINKS = `
  INSERT INTO tminus.feed_events (feed_id, key, uid, digest)
  SELECT $1::bigint, key, uid, digest
  FROM json_to_recordset($2::json) AS link (key text, uid text, digest text)
  ON CONFLICT (feed_id, key) DO UPDATE SET uid = excluded.uid, digest = excluded.digest`;

type FeedRef = Pick<CalendarFeed, 'id' | 'name' | 'groupId'>;

export function removalBatches(keys: readonly string[]): string[][] {
  return Array.from({ length: Math.ceil(keys.length / REMOVAL_BATCH_SIZE) }, (_, index) =>
    keys.slice(index * REMOVAL_BATCH_SIZE, (index + 1) * REMOVAL_BATCH_SIZE),
  );
}

/** Writes a feed's events together with its record of them. Writes need the feed's row locked. */
@Injectable()
export class FeedEvents {
  constructor(
    private readonly database: Database,
    private readonly events: Events,
    private readonly memory: FeedMemory,
  ) {}

  links({ id, groupId }: FeedRef): Promise<Link[]> {
    return this.database.query<Link>(LINKS, [String(id), groupId]);
  }

  /** Gives what is wrong with those that were refused. */
  async put(feed: FeedRef, group: GroupRef, writes: readonly EventWrite[]): Promise<Problem[]> {
    const handovers = await this.memory.handovers(feed, writes);
    const replaced = writes.flatMap(({ replaces }) => replaces);
    const changing = writes.flatMap(({ key, changesKind }) => (changesKind ? key : []));
    await this.memory.remember(feed, [...replaced, ...changing]);
    const results = await this.events.putAll(
      writes.map(({ key, input }, index) => ({ key, group, input, handover: handovers[index] })),
      // Whoever gave the rules has been checked for their handlers.
      { scope: null, owner: ownerOf(feed.name) },
    );
    // Only now, since the others may have taken jobs from them.
    if (replaced.length > 0) await this.remove(feed, replaced);
    const links = writes
      .filter((_write, index) => !isRefusal(results[index]))
      .map(({ key, uid, digest }) => ({ key, uid, digest }));
    await this.database.query(STORE_LINKS, [String(feed.id), JSON.stringify(links)]);
    return writes.flatMap(({ uid, input }, index) =>
      isRefusal(results[index]) ? problemOf(uid, input.title ?? null, results[index]) : [],
    );
  }

  async remove({ id, name, groupId }: FeedRef, keys: string[]): Promise<void> {
    const owner = ownerOf(name);
    // The key of an event that has been purged may have been taken since.
    const own = await this.database.prisma.event.findMany({
      where: { groupId, owner, key: { in: keys } },
      select: { groupId: true, key: true },
    });
    await this.events.removeAll(own, { scope: null, owner });
    await this.database.prisma.feedEvent.deleteMany({ where: { feedId: id, key: { in: keys } } });
  }
}
