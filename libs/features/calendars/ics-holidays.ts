import ICAL from 'ical.js';
import { InputError } from '#platform/http';
import { unfolded } from '#platform/ics';
import { describeError } from '#platform/runtime';
import { DAY_MS, durationMs, midnightOf, Recurrence, TimeZone } from '#schedule';
import { datesFrom, type Holidays, yearOf } from './holidays';

type Entry = InstanceType<typeof ICAL.Component>;

const MOST_DATES = 10_000;
const MOST_REPEATS = 2000;
/** How Chinese calendars title a make-up day. */
const WORKDAY = /补班|補班|上班|[(（[【\s]班|^班|\(workday\)/i;
/** How Google describes a day that is marked, but not off. In any language, a hint at its settings follows. */
const OBSERVANCE =
  /^(observance|gedenktag|节日|紀念日|纪念日|祭日)\s*($|\n)|^.*\n(?=.*Google).*\s>\s/i;
const UNREADABLE = 'cannot be read as a calendar of holidays';
const APPLE_KIND = 'x-apple-special-day';

/** Every event of the file is a day off, unless it says otherwise. Repeating ones cover `years`. */
export function readIcsHolidays(ics: string, years: readonly number[]): Holidays {
  const text = ics.trim();
  if (!/^BEGIN:VCALENDAR/i.test(text)) {
    const message = `${UNREADABLE}: give the file's text, from BEGIN:VCALENDAR on`;
    throw new InputError('ics', { code: 'notICalendar', message });
  }
  try {
    return holidaysIn(entriesOf(text), years);
  } catch (error) {
    throw new InputError('ics', {
      code: 'unreadableCalendar',
      reason: describeError(error),
      message: `${UNREADABLE}: ${describeError(error)}`,
    });
  }
}

/** The library would take `BEGIN:VEVENT` with a space after it for something else, and skip it. */
function tidyLines(text: string): string {
  return Array.from(unfolded(text), (line) => line.trimEnd()).join('\n');
}

function entriesOf(text: string): Entry[] {
  const parsed = ICAL.parse(tidyLines(text)) as unknown[];
  const files = (typeof parsed[0] === 'string' ? [parsed] : parsed) as unknown[][];
  const entries = files.flatMap((file) => new ICAL.Component(file).getAllSubcomponents('vevent'));
  if (entries.length === 0) throw new Error('it has no events');
  // Apple's files also have festivals and solar terms, and mark the days that matter.
  const marked = entries.filter((entry) => entry.hasProperty(APPLE_KIND));
  return marked.length > 0 ? marked : entries;
}

function holidaysIn(entries: readonly Entry[], years: readonly number[]): Holidays {
  const found: Holidays = { holidays: [], extraWorkdays: [], knownYears: [] };
  const overrides = entries.filter((entry) => entry.hasProperty('recurrence-id'));
  let repeats = 0;
  for (const entry of entries) {
    if (
      /cancelled/i.test(textOf(entry, 'status')) ||
      OBSERVANCE.test(textOf(entry, 'description'))
    ) {
      continue;
    }
    const isWorked =
      WORKDAY.test(textOf(entry, 'summary')) || /ALTERNATE/i.test(textOf(entry, APPLE_KIND));
    const replaced = (entry.hasProperty('rrule') ? overrides : [])
      .filter((other) => textOf(other, 'uid') === textOf(entry, 'uid'))
      .flatMap((other) => timesOf(other, 'recurrence-id'));
    const leftOut = [...timesOf(entry, 'exdate'), ...replaced].map(midnightOf);
    const { start, days } = spanOf(entry);
    for (const first of startsOf(entry, start, years)) {
      if (entry.hasProperty('rrule') && ++repeats > MOST_REPEATS)
        throw new Error(`it repeats more than ${MOST_REPEATS} times`);
      if (leftOut.includes(first)) continue;
      if (found.holidays.length + found.extraWorkdays.length + days > MOST_DATES) {
        throw new Error(`it has more than ${MOST_DATES} days`);
      }
      const dates = datesFrom(first, days);
      (isWorked ? found.extraWorkdays : found.holidays).push(...dates);
      // A break over New Year says nothing of the rest of either year.
      const spanned = new Set(dates.map(yearOf));
      if (spanned.size === 1) found.knownYears.push(...spanned);
    }
  }
  return found;
}

/** Dates are taken as they are written, whatever their zone. */
function spanOf(entry: Entry): { start: number; days: number } {
  const [start] = timesOf(entry, 'dtstart');
  if (start === undefined) throw new Error(`"${textOf(entry, 'summary')}" has no start`);
  const length = textOf(entry, 'duration');
  const [end = start + (length ? durationMs(length) : 0)] = timesOf(entry, 'dtend');
  // Whole days that were saved in UTC start some hours off midnight.
  const isWhole = end > start && (end - start) % DAY_MS === 0;
  const first = midnightOf(isWhole ? start + DAY_MS / 2 - 1 : start);
  return { start: first, days: Math.max(1, Math.ceil((end - (isWhole ? start : first)) / DAY_MS)) };
}

function* startsOf(entry: Entry, start: number, years: readonly number[]): Generator<number> {
  yield start;
  yield* timesOf(entry, 'rdate').map(midnightOf);
  const rule = textOf(entry, 'rrule');
  if (!rule) return;
  const from = Math.max(start + 1, Date.UTC(Math.min(...years), 0));
  const to = Date.UTC(Math.max(...years) + 1, 0);
  for (const time of new Recurrence(rule, start, TimeZone.utc).between(from, to))
    yield midnightOf(time);
}

function textOf(entry: Entry, name: string): string {
  return entry.getFirstPropertyValue(name)?.toString() ?? '';
}

/** From the raw values, since the library throws on a date that is not marked as one. */
function timesOf(entry: Entry, name: string): number[] {
  const values = entry
    .getAllProperties(name)
    .flatMap((each) => (each.toJSON() as unknown[]).slice(3));
  return values.map((value) => {
    const [, date, time = 'T00:00:00'] =
      /^(\d{4}-\d\d-\d\d)(T\d\d:\d\d:\d\d)?/.exec(String(value)) ?? [];
    const wall = Date.parse(`${date}${time}Z`);
    if (Number.isNaN(wall))
      throw new Error(`"${textOf(entry, 'summary')}" has no valid ${name.toUpperCase()}`);
    return wall;
  });
}
