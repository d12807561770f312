import { DateTime } from 'luxon';
import { readCalendarDate } from './calendar-date';
import { ScheduleError } from './schedule-error';
import type { ScheduleCause } from './schedule-problems';
import { tidy } from './tidy';
import { splitTime, splitZoneName, type TimeParts } from './time-parts';
import {
  DAY_MS,
  isAbbreviation,
  readOffset,
  readZone,
  requireZone,
  TimeZone,
  type WallTime,
} from './zone';

/** Later years are slips, such as microseconds or 20270716155600 given as epoch milliseconds. */
export const LAST_YEAR = 2199;
export const END_OF_TIME = Date.UTC(LAST_YEAR + 1, 0, 1);
const SMALLEST_EPOCH_MS = 1e11;

/** Mail and HTTP define these zones. CST is left out: Java writes it for China too. */
const MAIL_TIME = /^[a-z]+, \d.* (GMT|[ECMP]DT|[EMP]ST)$/i;
/** Far more likely a year or a date than a time in the early 1970s. */
const SHORT_NUMBER = /^[1-9]\d{0,7}$/;
const EPOCH = /^-?\d+(\.\d+)?$/;
const TIME_OF_DAY =
  /^(?<hour>\d\d?)(?:[:.点时](?<minute>\d\d)分?(?::(?<second>\d\d))?|[点时]|(?= ?[ap]))(?: ?(?<half>[ap])\.?m\.?)?$/i;
const HOURS = /[ 日](\d{1,2}:\d\d) ?- ?(\d{1,2}:\d\d)$/;
const EXAMPLES = '2027-07-16T15:56:00+08:00, or 2027-07-16 15:56 with a timeZone';

export interface Instant {
  epochMs: number;
  /** The zone that the text named, or else the offset that it carried, if any. */
  offset?: TimeZone;
}

/** Reads a written time, epoch seconds or milliseconds, or a local time in `zone`. */
export function readInstant(input: string | number, zone?: TimeZone): Instant {
  const text = tidy(String(input));
  if (SHORT_NUMBER.test(text)) throw new ScheduleError(whyNotATime(text));
  const instant = EPOCH.test(text) ? readEpoch(Number(text)) : readDateTime(text, zone);
  assertInRange(instant.epochMs, `"${text}"`);
  return instant;
}

/** Reads an end of a range, where a date is the start of that day. */
export function readBound(input: string | number, zone?: TimeZone): Instant {
  const text = tidy(String(input));
  return readInstant(readCalendarDate(text) === undefined ? text : `${text} 00:00`, zone);
}

/** Reads the last instant of a range, where a date is the whole of that day. */
export function readEnd(input: string | number, zone?: TimeZone): number {
  const day = readCalendarDate(tidy(String(input)));
  if (day === undefined) return readInstant(input, zone).epochMs;
  return requireZone(zone, `the date "${input}"`).firstInstantAt(day + DAY_MS) - 1;
}

/** What the clocks of `zone` show at a written time. A local time may be one that they skip or repeat. */
export function readWallTime(input: string | number, zone: TimeZone): WallTime {
  const { epochMs, offset } = readInstant(input, TimeZone.utc);
  return offset || isEpoch(input) ? zone.wallTimeAt(epochMs) : epochMs;
}

/** Whether it is a date with no time of day. */
export function isWholeDay(input: string): boolean {
  return readCalendarDate(tidy(input)) !== undefined;
}

export function isEpoch(input: string | number): boolean {
  return EPOCH.test(tidy(String(input)));
}

/** Reads `17:00`, `9:30:00` or `5 PM`, as milliseconds from midnight. */
export function readClockTime(input: string): number {
  const text = tidy(input);
  const parts = TIME_OF_DAY.exec(text)?.groups as TimeParts | undefined;
  if (!parts)
    throw new ScheduleError({
      code: 'notATimeOfDay',
      text,
      message: `"${text}" is not a time of day; write 17:00 or 5:00 PM`,
    });
  return readTimeOfDay(text, parts);
}

/** The zone that a time names, as `2027-07-16T09:56+02:00[Europe/Berlin]` does. */
export function zoneNamedIn(input: string | number): TimeZone | undefined {
  if (typeof input === 'number') return undefined;
  const { time, zoneName } = splitZoneName(tidy(input));
  if (zoneName === undefined) return undefined;
  // Java may write [CET], which adds nothing certain to the offset before it.
  if (isAbbreviation(zoneName) && splitTime(time)?.suffix) return undefined;
  return readZone(zoneName);
}

export function assertInRange(epochMs: number, subject: string): void {
  if (!(epochMs >= 0 && epochMs < END_OF_TIME)) {
    throw new ScheduleError({
      code: 'yearOutOfRange',
      max: LAST_YEAR,
      message: `${subject} is outside the years 1970 to ${LAST_YEAR}`,
    });
  }
}

function readEpoch(value: number): Instant {
  const epochMs = value < SMALLEST_EPOCH_MS ? Number((value * 1000).toFixed(3)) : value;
  return { epochMs: Math.ceil(epochMs) };
}

function readDateTime(text: string, zone: TimeZone | undefined): Instant {
  const mailTime = MAIL_TIME.test(text) ? readMailTime(text) : undefined;
  if (mailTime) return mailTime;

  const { time } = splitZoneName(text);
  const parts = splitTime(time);
  const midnight = parts && readCalendarDate(parts.date);
  if (!parts || midnight === undefined) throw new ScheduleError(whyNotATime(text));

  const wall = midnight + readTimeOfDay(text, parts);
  const named = zoneNamedIn(text);
  if (!parts.suffix) {
    const local = requireZone(named ?? zone, `the local time "${text}"`);
    return { epochMs: onlyInstantAt(wall, local, text), offset: named };
  }
  const [from = '', until = ''] = HOURS.exec(time)?.slice(1) ?? [];
  if (from.padStart(5, '0') < until.padStart(5, '0') || /[ap]\.?m\.?-/i.test(time)) {
    throw new ScheduleError({
      code: 'timeSpan',
      text,
      message: `"${text}" may be a span of time or have an offset; write ${EXAMPLES}`,
    });
  }
  const offset = readOffset(parts.suffix);
  if (!offset) {
    throw new ScheduleError({
      code: 'notATime',
      text,
      message: `"${parts.suffix}" in "${text}" is not an offset; write ${EXAMPLES}`,
    });
  }
  // The offset fixes the instant, even where the writer's rules for the named zone were others.
  return { epochMs: offset.firstInstantAt(wall), offset: named ?? offset };
}

function readMailTime(text: string): Instant | undefined {
  const mail = DateTime.fromRFC2822(text, { setZone: true });
  const time = mail.isValid ? mail : DateTime.fromHTTP(text, { setZone: true });
  if (!time.isValid) return undefined;
  return { epochMs: time.toMillis(), offset: TimeZone.ofOffset(time.offset) };
}

function whyNotATime(text: string): ScheduleCause {
  if (readCalendarDate(text) !== undefined) {
    return {
      code: 'timeOfDayMissing',
      text,
      message: `"${text}" is a date with no time of day; write ${EXAMPLES}`,
    };
  }
  if (/^\d{1,2}[-/.]\d{1,2}[-/.]\d{2,4}\b/.test(text)) {
    return {
      code: 'ambiguousDate',
      text,
      message: `"${text}" is ambiguous, as either the day or the month may come first; write ${EXAMPLES}`,
    };
  }
  return { code: 'notATime', text, message: `"${text}" is not a time; write ${EXAMPLES}` };
}

/** In milliseconds from midnight. */
function readTimeOfDay(text: string, parts: TimeParts): number {
  const { half, minute = 0, second = 0, fraction = '' } = parts;
  const given = Number(parts.hour);
  if (half && (given < 1 || given > 12)) {
    throw new ScheduleError({
      code: 'noSuchTime',
      text,
      message: `"${text}" does not exist: with AM or PM, hours run from 1 to 12`,
    });
  }
  const hour = half ? (given % 12) + (half.toLowerCase() === 'p' ? 12 : 0) : given;
  const ms = ((hour * 60 + Number(minute)) * 60 + Number(second)) * 1000;
  // ISO 8601 allows 24:00 for the end of a day.
  if (ms > DAY_MS || Number(minute) > 59 || Number(second) > 59) {
    throw new ScheduleError({
      code: 'noSuchTime',
      text,
      message: `"${text}" does not exist: a day runs from 00:00:00 to 23:59:59`,
    });
  }
  // Digits finer than a millisecond round up, so that nothing runs early.
  const finer = /[1-9]/.test(fraction.slice(3)) ? 1 : 0;
  return ms + Number(fraction.slice(0, 3).padEnd(3, '0')) + finer;
}

function onlyInstantAt(wall: WallTime, zone: TimeZone, text: string): number {
  const [first, second] = zone.instantsAt(wall);
  if (first !== undefined && second === undefined) return first;

  const fate = first === undefined ? 'is skipped' : 'is repeated';
  const local = new Date(wall).toISOString().slice(0, 19);
  const choices = zone
    .offsetsAround(wall)
    .map((offset) => local + TimeZone.ofOffset(offset / 60_000).name.replace('UTC', '+00:00'));
  throw new ScheduleError({
    code: 'clockChange',
    text,
    zone: zone.name,
    choices,
    message: `"${text}" ${fate} when clocks change in ${zone.name}; choose ${choices.join(' or ')}`,
  });
}
