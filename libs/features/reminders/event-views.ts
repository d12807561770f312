import { Injectable } from '@nestjs/common';
import { PayloadRules } from '#engine';
import { isoTime, movedView } from '#platform/http';
import { parseExact } from '#platform/json';
import { groupBy } from '#platform/runtime';
import { yearBoundCron } from '#schedule';
import {
  type EventDetails,
  type EventRecord,
  isToCome,
  listedSpecs,
  type ReminderProgress,
  type ReminderSpec,
  zoneOf,
} from './event-record';
import type { EventFacts, EventView, ReminderEffectView, ReminderView } from './event-view.dto';
import { effectsOf } from './plan-effects';
import type { EventPlan } from './plan-event';
import { shownRows } from './moved-occurrences';
import { asInstants } from './series/read-series';

type Bookkeeping = Pick<EventRecord, 'group' | 'owner' | 'version' | 'createdAt' | 'updatedAt'>;
export type EventRow = EventDetails & Bookkeeping;
type Standing = ReminderProgress & Pick<ReminderSpec, 'identity'>;

@Injectable()
export class EventViews {
  constructor(private readonly rules: PayloadRules) {}

  event(record: EventRecord): EventView {
    return this.view(record, listedSpecs(record), shownRows(record));
  }

  planned({ event, specs, reminders }: EventPlan, facts: Bookkeeping): EventView {
    const standings = reminders.map(({ spec, progress }) => ({
      ...progress,
      identity: spec.identity,
    }));
    return this.view({ ...event, ...facts }, specs, standings);
  }

  effects(plan: EventPlan, before: EventRecord | undefined, now: number): ReminderEffectView[] {
    return effectsOf(plan, before, now).map(({ effect, spec, progress, was }) => ({
      effect,
      reminder: this.reminder(spec, progress),
      previousDueAt: isoTime(was?.dueAt ?? null),
    }));
  }

  reminder(spec: ReminderSpec, progress: ReminderProgress): ReminderView {
    const { side, offset, handler, options } = spec;
    const payload = parseExact(spec.payload);
    return {
      id: spec.givenId,
      recipient: spec.recipient,
      before: side === 'before' ? offset : null,
      after: side === 'after' ? offset : null,
      handler,
      payload: this.rules.redact(handler, payload),
      channels: progress.wasOnlyLogged
        ? []
        : (this.rules.usesOf(handler, payload).channels?.slice() ?? null),
      timeZone: options.timeZone ?? null,
      locale: options.locale ?? null,
      calendar: options.calendar ?? null,
      onDayOff: options.onDayOff ?? null,
      atTime: options.atTime ?? null,
      quietHours: options.quietHours ?? null,
      dueAt: isoTime(progress.dueAt),
      provisional: progress.isProvisional,
      moved: movedView(progress.move),
      cron: progress.cron,
      cronTimeZone: progress.cronTimeZone,
      state: progress.state,
      reason: progress.reason,
      jobId: progress.jobId,
      runId: progress.runId,
    };
  }

  /** A series shows each reminder as it stands for its next due time, or else for its last. */
  private view(event: EventRow, specs: ReminderSpec[], standings: Standing[]): EventView {
    const inOrder = standings.toSorted((one, other) => one.dueAt - other.dueAt);
    const byIdentity = groupBy(inOrder, ({ identity }) => identity);
    const times = event.seriesTimes && asInstants(event.seriesTimes, zoneOf(event));
    return {
      ...factsOf(event),
      extraOccurrences: times?.extraOccurrences ?? [],
      exceptions: times?.exceptions ?? [],
      reminders: specs.map((spec) => {
        const own = byIdentity.get(spec.identity);
        return this.reminder(spec, own?.find(isToCome) ?? own?.at(-1) ?? neverDue(event));
      }),
    };
  }
}

export function factsOf(event: EventRow): EventFacts {
  return {
    key: event.key,
    group: event.group.name,
    title: event.title,
    tags: event.tags ?? [],
    startTime: isoTime(event.startTime),
    timeZone: event.timeZone,
    rrule: event.seriesTimes?.rrule ?? null,
    quietHours: event.quietHours,
    owner: event.owner,
    version: event.version,
    createdAt: isoTime(event.createdAt),
    updatedAt: isoTime(event.updatedAt),
  };
}

function neverDue(event: EventDetails): ReminderProgress {
  return {
    dueAt: event.startTime,
    ...yearBoundCron(event.startTime, zoneOf(event)),
    isProvisional: false,
    move: null,
    state: 'cancelled',
    reason: 'The series has no occurrence left',
    jobId: null,
    runId: null,
  };
}
