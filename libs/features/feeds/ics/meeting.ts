/** Joins the entries of one UID into a meeting, with its recurrence and its changed occurrences. */
import { DAY_MS, type Recurrence, TimeZone } from '#schedule';
import type { Pace } from '../pacer';
import { IcsError } from './components';
import { compareVersions, type Details, type Entry } from './entry';
import { listed, MAX_LISTED, rulesOf, type Window } from './rules';
import { dayOf, instantOf, sinceMidnight, timesOf, type WrittenTime } from './times';

/** An occurrence is named by the instant at which it would start if it had not been changed. */
export interface Meeting {
  uid: string;
  /** Somebody who is invited to single occurrences gets those alone, and no series. */
  series?: Series;
  /** Occurrences that differ from the series, or that it does not have. */
  changed: Map<number, Details>;
}

export interface Series extends Details {
  rule: Recurrence | undefined;
  /** The occurrences that the rule does not give. Without a rule, the start is one. */
  added: Set<number>;
  cancelled: Set<number>;
}

export function hasOccurrence({ rule, added }: Series, time: number): boolean {
  return added.has(time) || rule?.next(time - 1) === time;
}

/** What one rule with exceptions cannot say is written out, and holds only within `window`. */
export async function joinEntries(
  uid: string,
  entries: readonly Entry[],
  window: Window,
  pace: Pace,
): Promise<Meeting> {
  const newestFirst = entries.toSorted((a, b) => compareVersions(b, a));
  const written = newestFirst.find(({ replaces }) => !replaces);
  const changed = new Map<number, Details>();
  if (written?.isCancelled) return { uid, changed };
  const main = written && (await inZoneOfRule(written, entries, pace));
  const series = main && (await readSeries(main, window, pace));

  const overrides = new Map<number, Entry>();
  for (const entry of newestFirst) {
    if (!entry.replaces) continue;
    const occurrence = occurrenceNamed(entry.replaces, main ?? entry, entry);
    const isLeftOver =
      series &&
      entry.sequence < main.sequence &&
      entry.component.first('RRULE') &&
      !hasOccurrence(series, occurrence);
    if (!overrides.has(occurrence) && !isLeftOver) overrides.set(occurrence, entry);
    await pace();
  }

  const all = new Map([
    ...(series ? await inherited(series, overrides, window, pace) : []),
    ...overrides,
  ]);
  for (const [occurrence, entry] of all) {
    if (entry.isCancelled) series?.cancelled.add(occurrence);
    else if (!series?.cancelled.has(occurrence)) {
      changed.set(occurrence, { ...entry, title: entry.title ?? series?.title ?? null });
    }
  }
  return { uid, series, changed };
}

/** A series in UTC leaves the calendar's zone if its start or an exception fits its rule only in UTC. */
async function inZoneOfRule(main: Entry, entries: readonly Entry[], pace: Pace): Promise<Entry> {
  const { component, start } = main;
  const [written] = timesOf(component, 'DTSTART');
  if (!written?.isUtc || start.zone === TimeZone.utc) return main;
  const inUtc = { ...start, wall: written.wall, zone: TimeZone.utc };
  const [local] = await rulesOf(component, 'RRULE', start, pace);
  const [universal] = await rulesOf(component, 'RRULE', inUtc, pace);
  const replaced = entries.flatMap(({ replaces }) => replaces ?? []);
  const named = [written, ...timesOf(component, 'EXDATE'), ...replaced].slice(0, MAX_LISTED);
  for (const { wall, isUtc } of named) {
    const fits = (rule?: Recurrence): boolean => rule?.next(wall - 1) === wall;
    if (isUtc && !fits(local) && fits(universal)) return { ...main, start: inUtc };
    await pace();
  }
  return main;
}

async function readSeries(main: Entry, window: Window, pace: Pace): Promise<Series> {
  const { component, start } = main;
  const [rule, ...moreRules] = await rulesOf(component, 'RRULE', start, pace);
  const series = { ...main, rule, added: new Set<number>(), cancelled: new Set<number>() };

  const [dates, exceptions] = [timesOf(component, 'RDATE'), timesOf(component, 'EXDATE')];
  if (dates.length + exceptions.length > MAX_LISTED) {
    throw new IcsError(`it lists more than ${MAX_LISTED} dates`);
  }
  const first = instantOf(start);
  // The start counts even if the rule does not match it, unless the rule ended before it.
  const extra = first <= (rule?.until ?? Infinity) ? [first] : [];
  extra.push(...dates.map((time) => occurrenceNamed(time, main, main)));
  for (const other of moreRules) extra.push(...(await listed(other, window, pace)));
  for (const time of extra) {
    if (!hasOccurrence(series, time)) series.added.add(time);
    await pace();
  }

  for (const time of exceptions) {
    series.cancelled.add(occurrenceNamed(time, main, main));
    if (time.isDate && !start.isDate) {
      const from = start.zone.firstInstantAt(time.wall);
      const day = { from, to: start.zone.firstInstantAt(time.wall + DAY_MS) };
      for (const each of await occurrencesIn(series, day, pace)) series.cancelled.add(each);
    }
    await pace();
  }
  for (const exclusion of await rulesOf(component, 'EXRULE', start, pace)) {
    for (const time of await listed(exclusion, window, pace)) series.cancelled.add(time);
  }
  return series;
}

/** Programs name an occurrence by a date, a floating time or a time in any zone, whatever the start is. */
function occurrenceNamed(time: WrittenTime, { start }: Entry, { zones }: Entry): number {
  if (start.isDate) return start.zone.firstInstantAt(dayOf(time));
  if (time.isDate) return start.zone.firstInstantAt(time.wall + sinceMidnight(start.wall));
  return instantOf(zones.locate(time, start.zone));
}

async function occurrencesIn(series: Series, window: Window, pace: Pace): Promise<number[]> {
  const added = [...series.added].filter((time) => time >= window.from && time < window.to);
  return series.rule ? [...added, ...(await listed(series.rule, window, pace))] : added;
}

/** A change to "this and future" occurrences moves each of them as far, until the next such change. */
async function inherited(
  series: Series,
  overrides: ReadonlyMap<number, Entry>,
  window: Window,
  pace: Pace,
): Promise<[number, Entry][]> {
  const { zone } = series.start;
  const ranges = [...overrides].filter(([, one]) => one.isForFuture).sort(([a], [b]) => a - b);
  const found: [number, Entry][] = [];
  for (const [index, [first, entry]] of ranges.entries()) {
    const shift = zone.wallTimeAt(instantOf(entry.start)) - zone.wallTimeAt(first);
    const margin = Math.abs(shift) + DAY_MS;
    const from = Math.max(first, window.from - margin);
    const to = Math.min(ranges[index + 1]?.[0] ?? Infinity, window.to + margin);
    for (const time of await occurrencesIn(series, { from, to }, pace)) {
      const start = { ...entry.start, zone, wall: zone.wallTimeAt(time) + shift };
      found.push([time, { ...entry, start }]);
    }
  }
  return found;
}

export interface Occurrence {
  startTime: number;
  details: Details;
}

/** Those that start in `window`, in no order. The caller may bring its end forward meanwhile. */
export function* occurrencesOf(
  { series, changed }: Meeting,
  window: Window,
): Generator<Occurrence> {
  const isWithin = (time: number): boolean => time >= window.from && time < window.to;
  for (const details of changed.values()) {
    const startTime = instantOf(details.start);
    if (isWithin(startTime)) yield { startTime, details };
  }
  if (!series) return;

  const isPlain = (time: number): boolean => !series.cancelled.has(time) && !changed.has(time);
  for (const startTime of series.added) {
    if (isWithin(startTime) && isPlain(startTime)) yield { startTime, details: series };
  }
  for (const startTime of series.rule?.between(window.from, window.to) ?? []) {
    if (!isWithin(startTime)) return;
    if (isPlain(startTime)) yield { startTime, details: series };
  }
}
