/** Which reminders of a series have jobs, as pure functions. Only those that are near do. */
import { InputError } from '#platform/http';
import { groupBy } from '#platform/runtime';
import { DAY_MS, END_OF_TIME } from '#schedule';
import { type EventRecord, isListed, isToCome, type ReminderRecord } from '../event-record';
import { exemptMoved } from '../moved-occurrences';
import type { ReminderChanges } from '../plan-event';
import { isOverdue, miss, missOverdue, type PlannedReminder, planReminder } from '../plan-reminder';
import type { WantedEvent } from '../read-event';
import type { WantedReminder } from '../read-reminder';
import { exemptIfSent, isAmong, NO_HANDOVER, skip, takeOver } from '../sent-reminders';
import { earliestDueFrom, joinsDays, latestDueUpTo } from './due-bounds';
import { type Match, matchRows } from './match-rows';
import { followUpsMovedBack, type Owed } from './moved-back';
import type { Occurrence, Series } from './series';

/** Each reminder has a job for its next due time, and for those within this time. */
const NEAR_MS = 7 * DAY_MS;
const MOST_AHEAD = { ofReminder: 50, ofSeries: 1000 };
/** After a long outage, a series catches up in steps of this many. */
const MOST_CAUGHT_UP = 1000;
/** From a due time to its occurrence, or the reverse, each reminder has to be remembered. */
const MOST_UNDER_WAY = { ofReminder: 1000, ofSeries: 10_000 };
const MOST_KEPT_PAST = 50;

interface Window {
  series: Series;
  now: number;
  /** Whatever was due before this has been dealt with, or came before the series was stored. */
  since: number;
  reminderCount: number;
  /** Reminders that it has to send, even if they were due before `since`. */
  owed: readonly Owed[];
}

type SeriesReminder = PlannedReminder & { occurrence: NonNullable<PlannedReminder['occurrence']> };

export function planSeries(
  wanted: WantedEvent,
  series: Series,
  before: EventRecord | undefined,
  now: number,
): ReminderChanges {
  const since = Math.min(now, before?.extendBy ?? now);
  const { handover = NO_HANDOVER } = wanted;
  const { sent } = handover;
  const owed = [...handover.owed, ...followUpsMovedBack(wanted, series, before, now)];
  const window = { series, now, since, owed, reminderCount: wanted.reminders.length };
  const rows = before?.reminders ?? [];
  const matches = before && matchRows(before, series, sent);
  const plans = wanted.reminders.map((reminder) =>
    planOccurrences(reminder, matches?.get(reminder.spec.identity) ?? new Map(), window),
  );
  const reminders = plans
    .flatMap(({ planned }) => planned)
    .map((one) => takeOver(one, one.occurrence.startTime, handover));
  nameNewSlots(reminders, rows);
  for (const one of reminders) {
    if (isAmong(one, one.occurrence.startTime, sent)) skip(one, 'sent');
  }
  missStale(reminders, wanted, window);

  // A series with no reminders is still looked at, to learn when it is over.
  const next = plans.length === 0 ? series.firstFrom(now + 1)?.startTime : undefined;
  const extensions = next ? [{ at: next, by: next }] : plans.flatMap((one) => one.extension ?? []);
  const earliest = (field: 'at' | 'by'): number => Math.min(...extensions.map((one) => one[field]));
  const goesOn = extensions.length > 0;

  const kept = new Set(reminders.map(({ stored }) => stored));
  const leftOver = rows.filter((row) => !kept.has(row));
  exemptMoved(reminders, leftOver);
  for (const one of reminders) exemptIfSent(one, one.occurrence.original, sent);
  return {
    endsAt: goesOn ? END_OF_TIME : endOf(reminders, wanted, window),
    extension: goesOn ? { at: earliest('at'), by: earliest('by') } : null,
    reminders,
    dropped: leftOver.filter((row) => row.occurrence && isListed(row)),
    forgotten: leftOver.filter((row) => !row.occurrence),
  };
}

/** Refuses a series that repeats so often, for its offsets, that too much would be stored. */
export function assertSparse({ reminders }: WantedEvent, series: Series, now: number): void {
  const first = series.firstFrom(now)?.startTime;
  if (first === undefined) return;
  const most = shareOf(MOST_UNDER_WAY, reminders.length);
  for (const reminder of reminders) {
    const offset = Math.abs(reminder.timingFor(first).schedule.dueAt - first);
    const reach = Math.max(offset, joinsDays(reminder) ? DAY_MS : 0);
    if (series.take(most + 1, first, first + reach).length > most) {
      throw new InputError(`${reminder.path}.${reminder.spec.side}`, {
        code: 'reminderSpansSeries',
        max: most,
        message: `spans more than ${most} occurrences; shorten it, or let the series repeat less often`,
      });
    }
  }
}

/** The rows that a series no longer needs. The latest of each reminder shows how far it has come. */
export function spentRows(event: EventRecord, now: number, retentionMs: number): ReminderRecord[] {
  const endOfRow = (row: ReminderRecord): number =>
    Math.max(row.dueAt, row.occurrence?.startTime ?? 0);
  const past = event.reminders
    .filter((row) => endOfRow(row) < now && !isToCome(row))
    .sort((one, other) => endOfRow(other) - endOfRow(one));
  return [...groupBy(past, ({ identity }) => identity).values()].flatMap((rows) =>
    rows.filter((row, age) => {
      const isNeeded = (age === 0 && isListed(row)) || (row.state === 'failed' && row.runId);
      return age >= MOST_KEPT_PAST || (!isNeeded && endOfRow(row) < now - retentionMs);
    }),
  );
}

function planOccurrences(
  reminder: WantedReminder,
  matches: ReadonlyMap<number, Match>,
  window: Window,
): { planned: SeriesReminder[]; extension?: ReminderChanges['extension'] } {
  const { series, now, since } = window;
  const plan = (occurrence: Occurrence, row?: ReminderRecord): SeriesReminder => ({
    ...planReminder(reminder, occurrence.startTime, row, { now }),
    occurrence: { ...occurrence, wallTime: series.zone.wallTimeAt(occurrence.startTime) },
  });
  const sentStarts = [...matches.values()]
    .filter(
      ({ row, occurrence }) => row.hasBegun && Math.max(row.dueAt, occurrence.startTime) < now,
    )
    .filter(({ row }) => row.offset === reminder.spec.offset)
    .map(({ occurrence }) => occurrence.startTime);
  // The rows of earlier occurrences may be gone, so those must never be armed again.
  const doneUntil = Math.max(0, ...sentStarts);
  const isOwed = ({ occurrence: { startTime }, progress }: SeriesReminder): boolean =>
    startTime > now || (progress.dueAt >= since && startTime >= doneUntil);

  const stored = new Map<number, SeriesReminder>();
  for (const [original, { occurrence, row }] of matches) {
    const one = plan(occurrence, row);
    if (!one.arms || !row.hasBegun || isOwed(one)) stored.set(original, one);
  }
  for (const { identity, startTime } of window.owed) {
    if (identity !== reminder.spec.identity || startTime > now) continue;
    for (const occurrence of series.between(startTime, startTime + 1)) {
      if (!stored.has(occurrence.original)) stored.set(occurrence.original, plan(occurrence));
    }
  }

  const planned = [...stored.values()];
  const mostAhead = shareOf(MOST_AHEAD, window.reminderCount);
  const mostOutOfOrder = shareOf(MOST_UNDER_WAY, window.reminderCount);
  const ahead: number[] = [];
  let caughtUp = 0;
  for (const occurrence of series.between(earliestStart(reminder, window))) {
    const known = stored.get(occurrence.original);
    const one = known ?? plan(occurrence);
    const { dueAt } = one.progress;
    if (!known && isOwed(one)) {
      const by = earliestDueFrom(reminder, occurrence.startTime);
      const hasEnough = ahead.length >= mostAhead || (ahead.length > 0 && by > now + NEAR_MS);
      // The series is extended when a reminder is due, which is too late for one that is due by then.
      const canWait = by > Math.min(...ahead) || ahead.length >= mostOutOfOrder;
      if (by > now ? hasEnough && canWait : by > since && ++caughtUp > MOST_CAUGHT_UP) {
        return { planned, extension: { at: Math.min(by, ...ahead), by } };
      }
      planned.push(one);
    }
    if (dueAt > now && isToCome(one.progress)) ahead.push(dueAt);
  }
  return { planned };
}

/** A start so early that the reminders of all occurrences before it were due before `since`. */
export function earliestStart(
  reminder: WantedReminder,
  { series, since }: Pick<Window, 'series' | 'since'>,
): number {
  const first = series.firstFrom(0)?.startTime ?? since;
  let start = since;
  for (let step = 1000; start > first; step *= 2) {
    if (latestDueUpTo(reminder, start) < since) return start;
    start = since - step;
  }
  return first;
}

function shareOf(most: { ofReminder: number; ofSeries: number }, reminderCount: number): number {
  return Math.min(most.ofReminder, Math.ceil(most.ofSeries / reminderCount));
}

function nameNewSlots(reminders: readonly SeriesReminder[], rows: readonly ReminderRecord[]): void {
  const taken = new Set(rows.map(({ slot }) => slot));
  for (const reminder of reminders.filter(({ stored, takenFrom }) => !stored || takenFrom)) {
    reminder.slot = `${reminder.spec.identity}@${reminder.occurrence.startTime}`;
    while (taken.has(reminder.slot)) reminder.slot += '+';
    taken.add(reminder.slot);
  }
}

/** Each occurrence follows the rule for late reminders, and a recipient gets only the first one's. */
function missStale(
  reminders: readonly SeriesReminder[],
  wanted: WantedEvent,
  { now, since }: Window,
): void {
  const inOrder = reminders.toSorted((a, b) => a.occurrence.startTime - b.occurrence.startTime);
  const told = new Map<string | null, number>();
  for (const [original, own] of groupBy(inOrder, ({ occurrence }) => occurrence.original)) {
    const startTime = own.find((one) => isOverdue(one, now))?.occurrence.startTime;
    if (startTime === undefined) continue;
    const byPosition = new Map(own.map((one) => [one.position, one]));
    const all = wanted.reminders.map(
      (one) => byPosition.get(one.position) ?? planReminder(one, startTime, undefined),
    );
    missOverdue(all, startTime, now);
    for (const one of own.filter((each) => isOverdue(each, since))) {
      if ((told.get(one.spec.recipient) ?? original) !== original) miss(one, 'notNext');
      else told.set(one.spec.recipient, original);
    }
  }
}

function endOf(
  reminders: readonly SeriesReminder[],
  { startTime }: WantedEvent,
  { series, now }: Window,
): number {
  return reminders.reduce(
    (end, { occurrence, progress }) => Math.max(end, occurrence.startTime, progress.dueAt),
    Math.max(startTime, series.firstFrom(now - DAY_MS) ? now : 0),
  );
}
