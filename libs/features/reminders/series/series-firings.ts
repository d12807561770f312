import { Injectable } from '@nestjs/common';
import { ABOVE_JOBS, type FiringSearch, Upcoming } from '#engine';
import { Database } from '#platform/database';
import type { ScheduleContext } from '#schedule';
import { EventPlanner, isRefusal } from '../event-planner';
import { type EventRecord, rowFinder } from '../event-record';
import { progressOf } from '../plan-reminder';
import { rereadEvent } from '../read-event';
import { describeReminder, OWNER_PREFIX } from '../reminder-jobs';
import { findEvents } from '../sql/find-events';
import { earliestDueFrom } from './due-bounds';
import { earliestStart } from './plan-series';

/** Few enough that working out their times holds up nothing else. */
const BATCH_SIZE = 25;
const MOST_SERIES = 5000;
/** Room for all that an event has due at one time. */
const RANKS_PER_EVENT = 10_000n;

const SERIES = `
  SELECT id::text, tminus.to_ms(extend_by) AS "extendBy" FROM tminus.events event
  WHERE extend_at IS NOT NULL AND extend_by <= tminus.from_ms($2::float8)
    AND ($1::integer[] IS NULL OR group_id = ANY ($1::integer[]))
    AND ($3::text IS NULL OR series -> 'reminders' @> jsonb_build_array(jsonb_build_object('handler', $3::text)))
  ORDER BY extend_by, event.id`;

/** Adds to what is upcoming those reminders of series that have no job yet. */
@Injectable()
export class SeriesFirings {
  constructor(
    private readonly database: Database,
    private readonly planner: EventPlanner,
    upcoming: Upcoming,
  ) {
    upcoming.register((search) => this.search(search));
  }

  private async search(search: FiringSearch): Promise<void> {
    const series = await this.database.query<{ id: string; extendBy: number }>(SERIES, [
      search.filter.groupIds ?? null,
      search.endsAt,
      search.filter.handler ?? null,
    ]);
    search.admit(
      series.map(({ extendBy }) => extendBy),
      MOST_SERIES,
      'series',
    );
    // Thousands may share one time, so it is their ranks that say when the page is full.
    while (
      series[0] &&
      search.reaches({ dueAt: series[0].extendBy, rank: rankOf(series[0].id, 0) })
    ) {
      const ids = series.splice(0, BATCH_SIZE).map(({ id }) => id);
      const events = await findEvents(this.database, ids);
      const context = await this.planner.contextFor(events);
      for (const event of events) {
        try {
          addFirings(event, context, search);
        } catch (error) {
          // What cannot be worked out will not fire either, and must not hide the other series.
          if (!isRefusal(error)) throw error;
        }
      }
      search.trim();
    }
  }
}

/** `nth` tells apart an event's firings that are due at the same time. */
function rankOf(eventId: string, nth: number): bigint {
  return ABOVE_JOBS + BigInt(eventId) * RANKS_PER_EVENT + BigInt(nth);
}

function addFirings(event: EventRecord, context: ScheduleContext, search: FiringSearch): void {
  const { series, reminders } = rereadEvent(event, context);
  if (!series || event.extendBy === null) return;
  const { after, handler } = search.filter;
  const since = Math.max(event.extendBy, after.dueAt);
  const owner = OWNER_PREFIX + event.key;
  const rowOf = rowFinder(event);

  const counts = new Map<number, number>();
  for (const reminder of reminders) {
    const { spec } = reminder;
    if (handler !== undefined && handler !== spec.handler) continue;
    const occurrences = series.between(earliestStart(reminder, { series, since }));
    for (const { original, startTime, title } of occurrences) {
      if (earliestDueFrom(reminder, startTime) > search.endsAt) break;
      const { dueAt, move, isProvisional } = progressOf(reminder.timingFor(startTime));
      const nth = counts.get(dueAt) ?? 0;
      counts.set(dueAt, nth + 1);
      if (dueAt < since || dueAt > search.endsAt || rowOf(spec, original)) continue;
      search.add({
        dueAt,
        rank: rankOf(event.id, nth),
        jobId: null,
        runId: null,
        key: `${owner}#${spec.identity}@${startTime}`,
        owner,
        group: event.group.name,
        handler: spec.handler,
        description: describeReminder(spec, title ?? event.title ?? event.key),
        timeZone: spec.options.timeZone ?? event.timeZone,
        move,
        isProvisional,
      });
    }
  }
}
