/**
 * Names the entry that each occurrence has in its recipients' calendars. It is named by the event's
 * key and the original start, and keeps that name when a change gives the occurrence others.
 */
import { isoTime } from '#platform/http';
import { groupBy } from '#platform/runtime';
import { midnightOf, type TimeZone } from '#schedule';
import { type EventRecord, isListed, type ReminderRecord, zoneOf } from './event-record';
import type { PlannedReminder } from './plan-reminder';
import type { WantedEvent } from './read-event';
import { Series } from './series/series';

/** A single event has no original start. */
type Original = number | undefined;

/** The JSON of an event's key and an original start, to which `mark` is added. */
function entryName(key: string, original: Original, mark = ''): string {
  return JSON.stringify([key, (isoTime(original) ?? '') + mark || null]);
}

function originalOf({ occurrence }: Pick<ReminderRecord, 'occurrence'>): Original {
  return occurrence?.original;
}

export function entryOf(row: ReminderRecord, { key }: Pick<EventRecord, 'key'>): string {
  return row.calendarEntry ?? entryName(key, originalOf(row));
}

function dayOf(time: number, zone: TimeZone): number {
  return midnightOf(zone.wallTimeAt(time));
}

/** Gives a `calendarEntry` to the reminders whose entry is not named after their own occurrence. */
export function keepEntries(
  reminders: readonly PlannedReminder[],
  wanted: WantedEvent,
  before: EventRecord | undefined,
  now: number,
): void {
  const { key } = wanted;
  const entries = new Map<Original, string>();
  const taken = new Set<string>();
  const occurrences = groupBy(reminders, originalOf);
  for (const claimsOf of claimsOnEntries(occurrences, wanted, before, now)) {
    for (const original of occurrences.keys()) {
      if (entries.has(original)) continue;
      const entry = claimsOf(original).find((one) => !taken.has(one));
      if (entry === undefined) continue;
      entries.set(original, entry);
      taken.add(entry);
    }
    if (entries.size === occurrences.size) break;
  }

  for (const [original, own] of occurrences) {
    let mark = '';
    while (taken.has(entryName(key, original, mark))) mark += '+';
    const entry = entries.get(original) ?? entryName(key, original, mark);
    if (entry !== entryName(key, original)) for (const one of own) one.calendarEntry = entry;
  }
}

/** The ways in which an occurrence may claim an entry that exists, the strongest first. */
function* claimsOnEntries(
  occurrences: ReadonlyMap<Original, readonly PlannedReminder[]>,
  wanted: WantedEvent,
  before: EventRecord | undefined,
  now: number,
): Generator<(original: Original) => string[]> {
  const { handover, startTime } = wanted;
  const ofRows = (rows: ReminderRecord[] = []): string[] => rows.map((row) => entryOf(row, wanted));
  const rows = groupBy(before?.reminders ?? [], originalOf);
  const elsewhere = groupBy(handover?.sent ?? [], (one) => one.original ?? one.startTime);

  // It has the entry already.
  yield (original) => ofRows(rows.get(original)?.filter(isListed));
  // The event that it comes from has sent one for it.
  yield (original) => {
    const sent = elsewhere.get(original ?? handover?.original ?? startTime) ?? [];
    return sent.flatMap(({ calendarEntry }) => calendarEntry ?? []);
  };
  // It had one for a reminder that is no longer listed.
  yield (original) => ofRows(rows.get(original));
  // Its reminders take over the rows of another occurrence.
  yield (original) => ofRows(occurrences.get(original)?.flatMap(({ stored }) => stored ?? []));
  if (!before) return;
  // It stands in the place of one that is gone.
  const replaced = replacedRows(wanted, before, now);
  yield (original) => ofRows(replaced(original));
  // The change has brought it, and has taken one away from another day.
  const stranded = strandedEntries(wanted, before, now);
  if (stranded.length === 0) return;
  const old = before.seriesTimes && new Series(before.seriesTimes, zoneOf(before));
  yield (original) =>
    old?.isOriginal(original ?? handover?.original ?? startTime) ? [] : stranded;
}

/** The entries that calendars may show at a time to come when nothing takes place, earliest first. */
function strandedEntries(wanted: WantedEvent, before: EventRecord, now: number): string[] {
  const { series } = wanted;
  const startOf = ({ occurrence }: ReminderRecord): number => (occurrence ?? before).startTime;
  // A single event's row does not show whether it was sent for an earlier start.
  const known = before.reminders
    .filter((row) => row.hasBegun || row.calendarEntry || !row.occurrence)
    .sort((one, other) => Number(BigInt(one.jobId) - BigInt(other.jobId)));
  const latest = new Map(known.map((row) => [entryOf(row, wanted), row]));
  return [...latest]
    .filter(
      ([, row]) => startOf(row) > now && isGone(row, wanted) && !series?.hasStart(startOf(row)),
    )
    .sort(([, one], [, other]) => startOf(one) - startOf(other))
    .map(([entry]) => entry);
}

function isGone({ occurrence }: ReminderRecord, { series }: WantedEvent): boolean {
  return !occurrence || !series?.isOriginal(occurrence.original);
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

  return (time = wanted.startTime) => {
    // Among several of a day, one that has begun took place, and its entry stays.
    const canMove = ({ occurrence }: ReminderRecord): boolean =>
      (occurrence ?? before).startTime > now || !series || series.onlyOneOfDay(time) === time;
    const distanceTo = (row: ReminderRecord): number => Math.abs(timeOf(row) - time);
    return (days.get(dayOf(time, zoneOf(wanted))) ?? [])
      .filter((row) => isGone(row, wanted) && canMove(row))
      .sort((one, other) => distanceTo(one) - distanceTo(other));
  };
}
