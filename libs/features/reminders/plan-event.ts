/** What storing an event would do to each reminder, as a pure function. `EventWriter` does it. */
import { isDeepStrictEqual } from 'node:util';
import type { Written } from '#engine';
import { changedFields } from '#features/access';
import { InputError } from '#platform/http';
import { DAY_MS } from '#schedule';
import { keepEntries } from './calendar-entries';
import {
  type EventDetails,
  type EventRecord,
  type GivenStart,
  isListed,
  listedSpecs,
  type ReminderRecord,
  type ReminderSpec,
  zoneOf,
} from './event-record';
import { isSameStart } from './event-start';
import { keepSent, missOverdue, type PlannedReminder, planReminder } from './plan-reminder';
import type { WantedEvent } from './read-event';
import {
  exemptIfSent,
  type Handover,
  isAmong,
  NO_HANDOVER,
  type SentReminder,
  skip,
  takeOver,
} from './sent-reminders';
import { planSeries } from './series/plan-series';
import { Series } from './series/series';

/** A time further in the past than this is probably a typo. */
const LONGEST_PAST_MS = DAY_MS;

export interface ReminderChanges {
  endsAt: number;
  /** For a series that goes on: when to store more of it, and the first due time that is not stored. */
  extension: { at: number; by: number } | null;
  reminders: PlannedReminder[];
  /** No longer listed. What they have sent is remembered, in case they come back. */
  dropped: ReminderRecord[];
  /** No longer listed, and armed for a time that no longer applies. */
  forgotten: ReminderRecord[];
}

export interface EventPlan extends ReminderChanges {
  event: EventDetails;
  /** The event's list of reminders. */
  specs: ReminderSpec[];
  givenStart: GivenStart;
  result: Written['result'];
  /** As a request names them. Only for an event that is replaced. */
  changedFields?: string[];
}

export function planEvent(
  wanted: WantedEvent,
  before: EventRecord | undefined,
  now: number,
): EventPlan {
  const { series, moves, givenStart } = wanted;
  const event = detailsOf(wanted);
  const specs = wanted.reminders.map(({ spec }) => spec);
  const isSame =
    before && isDeepStrictEqual([event, specs], [detailsOf(before), listedSpecs(before)]);
  const changes = series
    ? planSeries(wanted, series, before, now)
    : planSingle(wanted, before, now);
  if (!wanted.allowPast) assertRecent(changes, moves, before, now);
  keepEntries(changes.reminders, wanted, before, now);
  const result = isSame ? 'unchanged' : before ? 'replaced' : 'created';
  const plan = { ...changes, event, specs, givenStart, result } as const;
  if (!before || isSame) return plan;
  const old = fieldsOf(detailsOf(before), listedSpecs(before));
  return { ...plan, changedFields: changedFields(old, fieldsOf(event, specs)) };
}

function planSingle(
  wanted: WantedEvent,
  before: EventRecord | undefined,
  now: number,
): ReminderChanges {
  const { startTime, handover = NO_HANDOVER } = wanted;
  const rows = before?.reminders ?? [];
  // What was a series keeps the reminders of the occurrence that has this start.
  const hasMoved = ({ occurrence }: ReminderRecord): boolean =>
    occurrence ? !isSameStart(occurrence.startTime, startTime) : wanted.moves;
  const known = new Map(
    rows.filter((row) => !row.occurrence || !hasMoved(row)).map((row) => [row.identity, row]),
  );
  const planned = wanted.reminders.map((reminder) => {
    const row = known.get(reminder.spec.identity);
    return takeOver(
      planReminder(reminder, startTime, row, { moves: row && hasMoved(row), now }),
      startTime,
      handover,
    );
  });
  for (const reminder of planned) {
    const { stored, progress } = reminder;
    const isSent = isAmong(reminder, startTime, handover.sent);
    if (isSent || (before && wasPassed(reminder, startTime, before, now))) skip(reminder, 'sent');
    const isPast = !stored && startTime < now && progress.dueAt < handover.since;
    if (isPast && !isOwed(reminder, startTime, handover)) skip(reminder, 'past');
  }
  missOverdue(planned, startTime, now);
  const reminders = planned.map(keepSent);
  for (const reminder of reminders) exemptIfSent(reminder, handover.original, handover.sent);

  const kept = new Set(reminders.map(({ stored }) => stored));
  const listed = new Set(reminders.map(({ spec }) => spec.identity));
  const leftOver = rows.filter((row) => !kept.has(row));
  const isForgotten = (row: ReminderRecord): boolean => hasMoved(row) || listed.has(row.identity);
  return {
    endsAt: Math.max(startTime, ...reminders.map(({ progress }) => progress.dueAt)),
    extension: null,
    reminders,
    dropped: leftOver.filter((row) => isListed(row) && !isForgotten(row)),
    forgotten: leftOver.filter(isForgotten),
  };
}

/** Whether another event had yet to send it: for this start, or for the one that it has moved from. */
function isOwed(
  reminder: PlannedReminder,
  startTime: number,
  { owed, original, formerPlace }: Handover,
): boolean {
  if (isAmong(reminder, startTime, owed)) return true;
  if (reminder.spec.side !== 'after') return false;
  const isOwn = (one: SentReminder): boolean =>
    one.identity === reminder.spec.identity && (one.original ?? one.startTime) === original;
  const hadNoJobYet =
    formerPlace && reminder.timingFor(formerPlace.startTime).schedule.dueAt >= formerPlace.since;
  return hadNoJobYet || owed.some(isOwn);
}

/** A series drops the jobs of past occurrences, so only their times show that it has passed them. */
function wasPassed(
  { spec, stored, progress }: PlannedReminder,
  startTime: number,
  before: EventRecord,
  now: number,
): boolean {
  if (!before.seriesTimes || stored || startTime > now) return false;
  return (
    progress.dueAt < Math.min(now, before.extendBy ?? now) &&
    listedSpecs(before).some(({ identity }) => identity === spec.identity) &&
    new Series(before.seriesTimes, zoneOf(before)).hasStart(startTime)
  );
}

/** Only what is being armed is judged, so repeating an old event's request is no mistake. */
function assertRecent(
  { endsAt, reminders }: ReminderChanges,
  moves: boolean,
  before: EventRecord | undefined,
  now: number,
): void {
  const isStale = (time: number): boolean => now - time > LONGEST_PAST_MS;
  const advice = 'more than 24 hours in the past; set allowPast to accept it';
  if (moves && isStale(endsAt)) {
    throw new InputError('startTime', {
      code: 'tooFarPast',
      message: `the event and all of its reminders are ${advice}`,
    });
  }
  for (const { arms, spec, path, progress, occurrence, stored } of reminders) {
    // A series keeps what it has, and catches up on what an outage has passed.
    const isExempt = occurrence && (stored || progress.dueAt >= (before?.extendBy ?? now));
    if (
      arms &&
      progress.state !== 'cancelled' &&
      !isExempt &&
      spec.side === 'after' &&
      isStale(progress.dueAt)
    ) {
      const due = new Date(progress.dueAt).toISOString();
      throw new InputError(`${path}.after`, {
        code: 'tooFarPast',
        message: `the due time ${due} is ${advice}`,
      });
    }
  }
}

function fieldsOf({ seriesTimes, ...details }: EventDetails, reminders: ReminderSpec[]): object {
  const { rrule, extraOccurrences = [], exceptions = [] } = seriesTimes ?? {};
  return { ...details, rrule, extraOccurrences, exceptions, reminders };
}

function detailsOf(event: EventDetails): EventDetails {
  const { key, title, tags, startTime, timeZone, quietHours, seriesTimes } = event;
  return { key, title, tags, startTime, timeZone, quietHours, seriesTimes };
}
