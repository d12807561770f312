/**
 * Names the entry that each occurrence has in its recipients' calendars. The name is its original
 * start, unless it has taken the place of an occurrence that had another, whose name it then keeps.
 */
import { isoTime } from '#platform/http';
import { groupBy } from '#platform/runtime';
import { midnightOf, type TimeZone } from '#schedule';
import { type EventRecord, isListed, type ReminderRecord, zoneOf } from './event-record';
import type { PlannedReminder } from './plan-reminder';
import type { WantedEvent } from './read-event';

/** A single event has no original start. */
type Original = number | undefined;

function plainEntry(original: Original): string {
  return isoTime(original) ?? '';
}

function originalOf({ occurrence }: Pick<ReminderRecord, 'occurrence'>): Original {
  return occurrence?.original;
}

export function entryOf(row: ReminderRecord): string {
  return row.calendarEntry ?? plainEntry(originalOf(row));
}

function dayOf(time: number, zone: TimeZone): number {
  return midnightOf(zone.wallTimeAt(time));
}

/** Gives a `calendarEntry` to the reminders whose entry is not named by their original start. */
export function keepEntries(
  reminders: readonly PlannedReminder[],
  wanted: WantedEvent,
  before: EventRecord,
  now: number,
): void {
  const entries = new Map<Original, string>();
  const taken = new Set<string>();
  const occurrences = groupBy(reminders, originalOf);
  const inheritFrom = (rowsFor: (original: Original) => ReminderRecord[] | undefined): void => {
    for (const original of occurrences.keys()) {
      if (entries.has(original)) continue;
      const row = rowsFor(original)?.find((one) => !taken.has(entryOf(one)));
      if (!row) continue;
      entries.set(original, entryOf(row));
      taken.add(entryOf(row));
    }
  };

  const rows = groupBy(before.reminders, originalOf);
  inheritFrom((original) => rows.get(original)?.filter(isListed));
  inheritFrom((original) => rows.get(original));
  inheritFrom((original) => occurrences.get(original)?.flatMap(({ stored }) => stored ?? []));
  if (entries.size < occurrences.size) inheritFrom(replacedRows(wanted, before, now));

  for (const [original, own] of occurrences) {
    let entry = entries.get(original) ?? plainEntry(original);
    while (!entries.has(original) && taken.has(entry)) entry += '+';
    if (entry !== plainEntry(original)) for (const one of own) one.calendarEntry = entry;
  }
}

/** Finds the rows of the occurrences that are gone from an occurrence's day, nearest first. */
function replacedRows(
  wanted: WantedEvent,
  before: EventRecord,
  now: number,
): (original: Original) => ReminderRecord[] {
  const { series } = wanted;
  // A single event may stand where an exception had put the occurrence.
  const timeOf = ({ occurrence }: ReminderRecord): number =>
    (series ? occurrence?.original : occurrence?.startTime) ?? before.startTime;
  const zone = zoneOf(before);
  const days = groupBy(before.reminders, (row) => dayOf(timeOf(row), zone));
  const isGone = ({ occurrence }: ReminderRecord): boolean =>
    !occurrence || !series?.isOriginal(occurrence.original);

  return (time = wanted.startTime) => {
    // Among several of a day, one that has begun took place, and its entry stays.
    const canMove = ({ occurrence }: ReminderRecord): boolean =>
      (occurrence ?? before).startTime > now || !series || series.onlyOneOfDay(time) === time;
    const distanceTo = (row: ReminderRecord): number => Math.abs(timeOf(row) - time);
    return (days.get(dayOf(time, zoneOf(wanted))) ?? [])
      .filter((row) => isGone(row) && canMove(row))
      .sort((one, other) => distanceTo(one) - distanceTo(other));
  };
}
