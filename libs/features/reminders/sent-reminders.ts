/** What an event has sent, in a form that can outlive it and count for another event. */
import { lazy } from '#platform/runtime';
import { entryOf } from './calendar-entries';
import { type EventRecord, isListed, isToCome, type ReminderRecord, zoneOf } from './event-record';
import { isSameStart } from './event-start';
import { type PlannedReminder, planReminder } from './plan-reminder';
import { offsetIdentity } from './read-reminder';
import { Series } from './series/series';

export const SKIPPED_BECAUSE = {
  sent: 'It was dealt with before the event took its present form',
  sentBeforeMove: 'It was sent before the occurrence moved, and is too late to be sent again',
  past: 'It was due before its event had it',
};

/** What an event takes over from the others that stand, or stood, for the same meeting. */
export interface Handover {
  sent: readonly SentReminder[];
  /** Reminders that have yet to be sent, however late. */
  owed: readonly SentReminder[];
  /** Those that have had an attempt, and may get another. */
  unfinished: readonly UnfinishedReminder[];
  /** Once a single event has begun, no other that is new to it counts if it was due before this. */
  since: number;
  /** Set if the event stands for one occurrence: its original start. */
  original: number | null;
  /** Set if that occurrence has just left its series. */
  formerPlace?: PlaceInSeries | undefined;
}

/** An occurrence's start in a series, whose reminders from `since` on have no jobs yet. */
export interface PlaceInSeries {
  startTime: number;
  since: number;
}

export const NO_HANDOVER: Handover = {
  sent: [],
  owed: [],
  unfinished: [],
  since: -Infinity,
  original: null,
};

/** A reminder that has ended, or has had an attempt. */
export interface SentReminder {
  identity: string;
  offset: string;
  startTime: number;
  dueAt: number;
  /** The original start of its occurrence, if it has one. */
  original: number | null;
  /** Missing from what an older version has stored. */
  calendarEntry?: string;
  /** A later job has a higher id. */
  jobId: string;
  /** Its recipient was not told of this start. */
  wasMissed: boolean;
}

export interface UnfinishedReminder extends SentReminder {
  eventId: string;
  row: ReminderRecord;
}

export function sentOf(row: ReminderRecord, event: EventRecord): SentReminder {
  return {
    identity: row.identity,
    offset: offsetIdentity(row),
    startTime: (row.occurrence ?? event).startTime,
    dueAt: row.dueAt,
    original: row.occurrence?.original ?? null,
    calendarEntry: entryOf(row, event),
    jobId: row.jobId,
    wasMissed: isUntold(row),
  };
}

export function isUntold({ state, reason }: ReminderRecord): boolean {
  return state === 'missed' || reason === SKIPPED_BECAUSE.sentBeforeMove;
}

/** What others can take over from the event. From `since` on, it has no jobs yet. */
export function handoverOf(event: EventRecord): Omit<Handover, 'original'> {
  const those = (test: (row: ReminderRecord) => boolean): SentReminder[] =>
    event.reminders.filter(test).map((row) => sentOf(row, event));
  return {
    sent: those(({ hasBegun }) => hasBegun),
    owed: those((row) => isToCome(row) && isListed(row)),
    unfinished: event.reminders
      .filter((row) => row.hasBegun && (isToCome(row) || row.state === 'stopped'))
      .map((row) => ({ ...sentOf(row, event), eventId: event.id, row })),
    since: event.extendBy ?? Infinity,
  };
}

/** Finds the occurrences that a series holds by their original starts, unless it has all its jobs. */
export function placesIn(
  event: Pick<EventRecord, 'seriesTimes' | 'timeZone' | 'extendBy'> | undefined,
): (original: number) => PlaceInSeries | undefined {
  if (!event?.seriesTimes || event.extendBy === null) return () => undefined;
  const { seriesTimes, extendBy: since } = event;
  const series = lazy(() => new Series(seriesTimes, zoneOf(event)));
  return (original) => {
    const startTime = series().startOf(original);
    return startTime === undefined ? undefined : { startTime, since };
  };
}

/** Whether its recipient has since been told of another time, and must hear if this one holds again. */
export function isOutdated(sent: SentReminder, others: readonly SentReminder[]): boolean {
  return others.some(
    (other) =>
      other.identity === sent.identity &&
      (other.original === null || other.original === (sent.original ?? sent.startTime)) &&
      !other.wasMissed &&
      !isSameStart(other.startTime, sent.startTime) &&
      BigInt(other.jobId) > BigInt(sent.jobId),
  );
}

export function isAmong(
  { spec }: PlannedReminder,
  startTime: number,
  sent: readonly SentReminder[],
): boolean {
  return sent.some(
    (one) =>
      one.identity === spec.identity &&
      isSameStart(one.startTime, startTime) &&
      one.offset === offsetIdentity(spec),
  );
}

/**
 * One that another event has begun to send keeps its job, and so its run. A new run would not know
 * whom the attempts so far have reached.
 */
export function takeOver<Reminder extends PlannedReminder>(
  reminder: Reminder,
  startTime: number,
  { unfinished }: Handover,
): Reminder {
  const taken = reminder.arms && unfinished.find((one) => isAmong(reminder, startTime, [one]));
  if (!taken) return reminder;
  const { stored, arms, progress } = planReminder(reminder, startTime, taken.row);
  return { ...reminder, stored, arms, progress, takenFrom: taken.eventId };
}

/** It still gets a job, whose cancelled run is what later changes to the event remember it by. */
export function skip(
  { arms, progress }: PlannedReminder,
  cause: keyof typeof SKIPPED_BECAUSE,
): void {
  if (!arms || progress.state !== 'pending') return;
  progress.state = 'cancelled';
  progress.reason = SKIPPED_BECAUSE[cause];
}

/** What is too late for an occurrence's new start is not missed if it was sent for an old one. */
export function exemptIfSent(
  reminder: PlannedReminder,
  original: number | null,
  sent: readonly SentReminder[],
): void {
  const { arms, spec, progress } = reminder;
  if (!arms || progress.state !== 'missed' || original === null) return;
  const isOwn = (one: SentReminder): boolean =>
    one.identity === spec.identity && (one.original ?? one.startTime) === original;
  if (sent.some((one) => isOwn(one) && !one.wasMissed)) exempt(reminder);
}

export function exempt({ progress }: PlannedReminder): void {
  progress.state = 'cancelled';
  progress.reason = SKIPPED_BECAUSE.sentBeforeMove;
}
