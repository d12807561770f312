import { Injectable } from '@nestjs/common';
import { Calendars, Jobs, Retiming } from '#engine';
import { Database } from '#platform/database';
import type { ScheduleContext } from '#schedule';
import { EventPlanner, isRefusal } from './event-planner';
import type { EventRecord } from './event-record';
import { type EventChange, EventWriter } from './event-writer';
import { planEvent } from './plan-event';
import type { PlannedReminder } from './plan-reminder';
import { rereadEvent } from './read-event';
import { findEvents } from './sql/find-events';
import { lockEvents } from './sql/lock-events';

/** A fixed offset has no rules that could change. */
const HAS_ZONE = `time_zone !~ '^([+-]|UTC$)' OR EXISTS (
  SELECT FROM tminus.reminders WHERE event_id = event.id AND options -> 'timeZone' IS NOT NULL
)`;
const HAS_CALENDAR = 'calendars IS NOT NULL';

const USING_CALENDAR = `
  SELECT key FROM tminus.events
  WHERE ${HAS_CALENDAR} AND $1::text = ANY (calendars) AND ends_at >= tminus.now() LIMIT 1`;

/** Keeps events and their reminders right when their zones' rules or their calendars change. */
@Injectable()
export class EventRetiming {
  constructor(
    private readonly database: Database,
    private readonly jobs: Jobs,
    private readonly planner: EventPlanner,
    private readonly eventWriter: EventWriter,
    retiming: Retiming,
    calendars: Calendars,
  ) {
    retiming.register('calendar-events', (afterId) => this.retimeBatch(HAS_CALENDAR, afterId));
    retiming.register('events', (afterId) => this.retimeBatch(HAS_ZONE, afterId));
    calendars.registerUse(async (name) => {
      const [event] = await database.query<{ key: string }>(USING_CALENDAR, [name]);
      return event && { kind: 'event', name: event.key };
    });
  }

  private async retimeBatch(condition: string, afterId: string): Promise<string | undefined> {
    const batch = await this.database.query<{ id: string }>(
      `SELECT id::text FROM tminus.events event
       WHERE event.id > $1::bigint AND (${condition}) ORDER BY event.id LIMIT 25`,
      [afterId],
    );
    const ids = batch.map(({ id }) => id);
    const outdated = await this.changesOf(await findEvents(this.database, ids));
    if (outdated.length > 0) await this.retime(outdated.map(({ record }) => record));
    return ids.at(-1);
  }

  /** Nothing is sent again. */
  private retime(events: EventRecord[]): Promise<void> {
    return this.jobs.write(async (writer) => {
      const addresses = events.map(({ group, key }) => ({ groupId: group.id, key }));
      const locked = await this.eventWriter.open(
        await lockEvents(this.database, addresses),
        writer,
      );
      await this.eventWriter.apply(await this.changesOf(locked.records), locked);
    });
  }

  private async changesOf(events: EventRecord[]): Promise<EventChange[]> {
    const context = await this.planner.contextFor(events);
    return events.flatMap((event) => changeOf(event, context) ?? []);
  }
}

function changeOf(record: EventRecord, context: ScheduleContext): EventChange | undefined {
  try {
    const plan = planEvent(rereadEvent(record, context), record, context.now);
    const isOutdated =
      plan.event.startTime !== record.startTime ||
      (plan.extension?.by ?? null) !== record.extendBy ||
      plan.dropped.length > 0 ||
      plan.reminders.some(differs);
    return isOutdated ? { record, plan } : undefined;
  } catch (error) {
    // An event that can no longer be read keeps its times, and must not hold up the others.
    if (isRefusal(error)) return undefined;
    throw error;
  }
}

function differs({ arms, stored, progress, occurrence }: PlannedReminder): boolean {
  return (
    arms ||
    stored?.cron !== progress.cron ||
    stored.isProvisional !== progress.isProvisional ||
    stored.occurrence?.startTime !== occurrence?.startTime
  );
}
