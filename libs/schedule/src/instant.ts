import { DateTime } from 'luxon';
import { ScheduleError } from './schedule-error';
import { tidy } from './tidy';
import { readOffset, requireZone, TimeZone, type WallTime } from './zone';

/** Later years are slips, such as microseconds or 20270716155600 given as epoch milliseconds. */
export const LAST_YEAR = 2199;
const END_OF_TIME = Date.UTC(LAST_YEAR + 1, 0, 1);
const SMALLEST_EPOCH_MS = 1e11;

const DATE = String.raw`(?<year>\d{4})[-/.年](?<month>\d{1,2})[-/.月](?<day>\d{1,2})日?`;
const TIME = String.raw`(?<hour>\d{1,2}):(?<minute>\d\d)(?::(?<second>\d\d)(?:[.,](?<fraction>\d+))?)?`;
const SUFFIX = String.raw`(?: ?(?<half>[ap])m)? ?(?<suffix>.*)`;
const DATE_TIME = new RegExp(`^${DATE}(?:t|,? |(?<=日))${TIME}${SUFFIX}$`, 'i');
const BARE_DATE = new RegExp(`^${DATE}$`);
/** Far more likely a year or a date than a time in the early 1970s. */
const SHORT_NUMBER = /^[1-9]\d{0,7}$/;
const HOURS = /[ 日](\d{1,2}:\d\d) ?- ?(\d{1,2}:\d\d)$/;
const EXAMPLES = '2027-07-16T15:56:00+08:00, or 2027-07-16 15:56 with a timeZone';

export interface Instant {
  epochMs: number;
  /** The offset that the text carried, if any. */
  offset?: TimeZone;
}

/** Reads ISO 8601, epoch seconds or milliseconds, or a local time in `zone`. */
export function readInstant(input: string | number, zone?: TimeZone): Instant {
  const text = tidy(String(input));
  if (SHORT_NUMBER.test(text)) throw new ScheduleError(whyNotATime(text));
  const instant = /^-?\d+(\.\d+)?$/.test(text) ? readEpoch(Number(text)) : readDateTime(text, zone);
  assertInRange(instant.epochMs, `"${text}"`);
  return instant;
}

/** Reads an end of a range, where a date is the start of that day. */
export function readBound(input: string | number, zone?: TimeZone): Instant {
  const text = tidy(String(input));
  return readInstant(BARE_DATE.test(text) ? `${text} 00:00` : text, zone);
}

export function assertInRange(epochMs: number, subject: string): void {
  if (!(epochMs >= 0 && epochMs < END_OF_TIME)) {
    throw new ScheduleError(`${subject} is outside the years 1970 to ${LAST_YEAR}`);
  }
}

function readEpoch(value: number): Instant {
  const epochMs = value < SMALLEST_EPOCH_MS ? Number((value * 1000).toFixed(3)) : value;
  return { epochMs: Math.ceil(epochMs) };
}

function readDateTime(text: string, zone: TimeZone | undefined): Instant {
  const parts = DATE_TIME.exec(text)?.groups;
  if (!parts) throw new ScheduleError(whyNotATime(text));

  const wall = readWallTime(text, parts);
  if (!parts.suffix) {
    return { epochMs: onlyInstantAt(wall, requireZone(zone, `the local time "${text}"`), text) };
  }
  const [from = '', until = ''] = HOURS.exec(text)?.slice(1) ?? [];
  if (from.padStart(5, '0') < until.padStart(5, '0')) {
    throw new ScheduleError(`"${text}" may be a span of time or have an offset; write ${EXAMPLES}`);
  }
  // Java and Temporal append the zone's name in brackets; the offset before it fixes the instant.
  const offset = readOffset(parts.suffix.replace(/\[.+\]$/, ''));
  if (!offset) {
    throw new ScheduleError(`"${parts.suffix}" in "${text}" is not an offset; write ${EXAMPLES}`);
  }
  return { epochMs: offset.firstInstantAt(wall), offset };
}

function whyNotATime(text: string): string {
  if (BARE_DATE.test(text)) return `"${text}" is a date with no time of day; write ${EXAMPLES}`;
  if (/^\d{1,2}[-/.]\d{1,2}[-/.]\d{2,4}\b/.test(text)) {
    return `"${text}" is ambiguous, as either the day or the month may come first; write ${EXAMPLES}`;
  }
  return `"${text}" is not a time; write ${EXAMPLES}`;
}

function readWallTime(text: string, parts: Partial<Record<string, string>>): WallTime {
  const { half, fraction = '' } = parts;
  const hour = Number(parts.hour);
  if (half && (hour < 1 || hour > 12)) {
    throw new ScheduleError(`"${text}" does not exist: with AM or PM, hours run from 1 to 12`);
  }
  const time = DateTime.utc(
    Number(parts.year),
    Number(parts.month),
    Number(parts.day),
    half ? (hour % 12) + (half.toLowerCase() === 'p' ? 12 : 0) : hour,
    Number(parts.minute),
    Number(parts.second ?? 0),
  );
  if (!time.isValid) {
    throw new ScheduleError(`"${text}" does not exist: ${time.invalidExplanation}`);
  }
  // Digits finer than a millisecond round up, so that nothing runs early.
  const finer = /[1-9]/.test(fraction.slice(3)) ? 1 : 0;
  return time.toMillis() + Number(fraction.slice(0, 3).padEnd(3, '0')) + finer;
}

function onlyInstantAt(wall: WallTime, zone: TimeZone, text: string): number {
  const [first, second] = zone.instantsAt(wall);
  if (first !== undefined && second === undefined) return first;

  const fate = first === undefined ? 'is skipped' : 'is repeated';
  const local = new Date(wall).toISOString().slice(0, 19);
  const choices = zone
    .offsetsAround(wall)
    .map((offset) => local + TimeZone.ofOffset(offset / 60_000).name.replace('UTC', '+00:00'));
  throw new ScheduleError(
    `"${text}" ${fate} when clocks change in ${zone.name}; choose ${choices.join(' or ')}`,
  );
}
