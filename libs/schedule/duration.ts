import { LRUCache } from 'lru-cache';
import { DateTime, Duration as IsoDuration } from 'luxon';
import { ScheduleError } from './schedule-error';
import { tidy } from './tidy';
import { type Language, WORDS } from './words';
import { DAY_MS, type TimeZone } from './zone';

/** Months and days follow the calendar, so their length depends on when and where they start. */
export interface Duration {
  months: number;
  days: number;
  ms: number;
}

/** How far one time is from another. Its business days are counted first. */
export interface Offset extends Duration {
  businessDays: number;
}

const UNITS = {
  businessDays: { part: 'businessDays', size: 1, spelling: /^(bd|workdays?|个?工作日)$/ },
  years: { part: 'months', size: 12, spelling: /^(y|yrs?|years?|年)$/ },
  months: { part: 'months', size: 1, spelling: /^(mos?|months?|个月)$/ },
  weeks: { part: 'days', size: 7, spelling: /^(w|wks?|weeks?|周)$/ },
  days: { part: 'days', size: 1, spelling: /^(d|days?|天)$/ },
  hours: { part: 'ms', size: 3_600_000, spelling: /^(h|hrs?|hours?|个?小时)$/ },
  minutes: { part: 'ms', size: 60_000, spelling: /^(m|mins?|minutes?|分钟?)$/ },
  seconds: { part: 'ms', size: 1000, spelling: /^(s|secs?|seconds?|秒钟?)$/ },
  milliseconds: { part: 'ms', size: 1, spelling: /^(ms|msecs?|millis|milliseconds?|毫秒)$/ },
} as const;
type UnitName = keyof typeof UNITS;
type Term = [unit: UnitName, amount: number];

const UNIT_NAMES = Object.keys(UNITS) as UnitName[];
const TERM = /(\d+(?:\.\d+)?|\.\d+) ?(\p{L}+)(?:,? and |,? )?/guy;
/** Days may come first, as .NET (`1.02:00:00`), PostgreSQL and Python (`1 day, 2:00:00`) write them. */
const CLOCK = /(?<=^| )(?:(\d+)\.)?(\d+):([0-5]\d):([0-5]\d(?:\.\d+)?)$/;
const BUSINESS_DAY = /(business|work(ing)?)[ -]?day/gi;
const MOST_BUSINESS_DAYS = 1000;
const MEAN_MONTH_MS = 30.436875 * DAY_MS;
const LONGEST_YEARS = 100;

/** Every create and every attempt reads one of the same few durations. */
const known = new LRUCache<string, Offset>({ max: 500, memoMethod: parseOffset });

/** Reads `15m`, `1h30m`, `90 seconds`, `00:15:00` or `PT15M`. */
export function readDuration(input: string | number): Duration {
  const { businessDays, ...duration } = readOffsetDuration(input);
  if (businessDays === 0) return duration;
  throw new ScheduleError({
    code: 'businessDaysNotAllowed',
    message: `"${input}" has business days, which only before, after and delay count`,
  });
}

/** Reads a duration that may have business days, such as `2 business days` or `2个工作日`. */
export function readOffsetDuration(input: string | number): Readonly<Offset> {
  return known.memo(String(input));
}

function parseOffset(input: string): Offset {
  const text = tidy(input);
  const words = text.replace(BUSINESS_DAY, 'workday').toLowerCase();
  if (/^[\d.]+$/.test(text)) {
    throw new ScheduleError({
      code: 'unitMissing',
      text,
      message: `"${text}" has no unit; write ${text}s, ${text}m or ${text}h`,
    });
  }
  if (/^\d+:\d\d$/.test(text)) {
    throw new ScheduleError({
      code: 'ambiguousDuration',
      text,
      message: `"${text}" may start with hours or minutes; write hh:mm:ss, or 1h30m`,
    });
  }
  if (hasLoneCapitalM(text)) {
    throw new ScheduleError({
      code: 'ambiguousDuration',
      text,
      message: `"${text}" may mean minutes or months; write "m" or "months"`,
    });
  }
  const terms = /^p/i.test(text) ? isoTerms(text.toUpperCase()) : wordTerms(words);
  // A date has dashes too, and is no duration at all.
  if (/(?<!\d)-/.test(words))
    throw new ScheduleError({
      code: 'negativeDuration',
      text,
      message: `"${text}" is negative; a duration has no sign`,
    });
  if (terms.length === 0 || words.includes('-')) {
    throw new ScheduleError({
      code: 'notADuration',
      text,
      message: `"${text}" is not a duration; write 15m, 1h30m, 90 seconds, 00:15:00 or PT15M`,
    });
  }

  const sum = { businessDays: 0, months: 0, days: 0, ms: 0 };
  for (const [unit, amount] of terms) sum[UNITS[unit].part] += amount * UNITS[unit].size;
  if (approximateMs(sum) > LONGEST_YEARS * 12 * MEAN_MONTH_MS) {
    throw new ScheduleError({
      code: 'durationTooLong',
      max: `${LONGEST_YEARS}y`,
      message: `"${text}" is longer than ${LONGEST_YEARS} years`,
    });
  }
  if (!Number.isInteger(sum.months))
    throw new ScheduleError({ code: 'partOfAMonth', message: `"${text}" has a part of a month` });
  if (!Number.isInteger(sum.businessDays) || sum.businessDays > MOST_BUSINESS_DAYS) {
    throw new ScheduleError({
      code: 'businessDayCount',
      max: MOST_BUSINESS_DAYS,
      message: `"${text}" needs a whole number of business days, up to ${MOST_BUSINESS_DAYS}`,
    });
  }
  const days = Math.floor(sum.days);
  return { ...sum, days, ms: Math.round(sum.ms + (sum.days - days) * DAY_MS) };
}

/** Only hours straight before it, or seconds straight after it, show that a capital M is minutes. */
function hasLoneCapitalM(text: string): boolean {
  const words = Array.from(text.matchAll(TERM), ([, , word = '']) => word);
  return words.some(
    (word, at) =>
      word === 'M' && !/^h/i.test(words[at - 1] ?? '') && !/^s/i.test(words[at + 1] ?? ''),
  );
}

function isoTerms(text: string): Term[] {
  return Object.entries(IsoDuration.fromISO(text).toObject()) as Term[];
}

function wordTerms(given: string): Term[] {
  const text = given.replace(CLOCK, '0$1d $2h $3m $4s');
  const terms: Term[] = [];
  let length = 0;
  for (const [whole, amount, word = ''] of text.matchAll(TERM)) {
    const unit = UNIT_NAMES.find((name) => UNITS[name].spelling.test(word));
    if (!unit) return [];
    terms.push([unit, Number(amount)]);
    length += whole.length;
  }
  return length === text.length ? terms : [];
}

/** The length where no calendar applies, as for a timeout: a day is 24 hours. */
export function approximateMs({ months, days, ms }: Duration): number {
  return months * MEAN_MONTH_MS + days * DAY_MS + ms;
}

export function durationMs(input: string | number): number {
  return approximateMs(readDuration(input));
}

/** Adds `duration` to `instant`, `times` times; a negative number goes back. */
export function shift(instant: number, duration: Duration, zone: TimeZone, times = 1): number {
  const { months, days, ms } = duration;
  if (times === 0 || (months === 0 && days === 0)) return instant + ms * times;
  const wall = DateTime.fromMillis(zone.wallTimeAt(instant), { zone: 'utc' }).plus({
    months: months * times,
    days: days * times,
  });
  return zone.firstInstantAt(wall.toMillis()) + ms * times;
}

export function describeDuration(duration: Duration & Partial<Offset>, language: Language): string {
  const { businessDays, months, days, ms } = duration;
  const clock = IsoDuration.fromMillis(ms).shiftTo('hours', 'minutes', 'seconds', 'milliseconds');
  const parts = IsoDuration.fromObject({ months, days, ...clock.toObject() }, { locale: language });
  const rest = parts.removeZeros().toHuman();
  if (businessDays) return `${WORDS[language].businessDays(businessDays)} ${rest}`.trim();
  return rest || WORDS[language].noTime;
}
