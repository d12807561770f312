/** What any recurring schedule may add: bounds, exceptions, a calendar and quiet hours, in that order. */
import { findCalendar } from './calendar';
import { readCalendarDate } from './calendar-date';
import { isEpoch, readBound, readEnd, readInstant } from './instant';
import { type QuietHours, readQuietHours } from './quiet-hours';
import type { Move, Next, Reading, Schedule, ScheduleInput } from './schedule';
import { ifGiven, inField, ScheduleError } from './schedule-error';
import { tidy } from './tidy';
import { midnightOf } from './wall-times';
import { type Language, WORDS } from './words';
import { WorkingDays } from './working-days';
import { DAY_MS, requireZone, TimeZone } from './zone';

export function restrict(plain: Schedule, input: ScheduleInput, reading: Reading): Schedule {
  const limited = bounded(leaveOut(plain, input, reading), input, reading);
  const moved = outsideQuietHours(onWorkingDays(limited, input, reading), input, reading);
  if (moved === plain) return plain;

  // A move must not carry an occurrence over a bound either.
  const next = within(moved.next, readBounds(input, reading));
  const isEmpty = !plain.validationError && next(reading.now) === undefined;
  const validationError = isEmpty
    ? new ScheduleError({
        code: 'noFutureTime',
        message: 'has no future time within its notBefore, until, except and calendar',
      })
    : plain.validationError;
  return { ...moved, next, validationError };
}

interface Bounds {
  first: number | undefined;
  last: number | undefined;
}

export function readBounds({ notBefore, until }: ScheduleInput, { zone }: Reading): Bounds {
  const first = ifGiven('notBefore', notBefore, (time) => readBound(time, zone).epochMs);
  const last = ifGiven('until', until, (time) => readEnd(time, zone));
  if ((first ?? -Infinity) > (last ?? Infinity))
    throw new ScheduleError({ code: 'endBeforeStart', message: 'is before notBefore' }, 'until');
  return { first, last };
}

function within(next: Next, { first = -Infinity, last = Infinity }: Partial<Bounds>): Next {
  return (after) => {
    const time = after < last ? next(Math.max(after, first - 1)) : undefined;
    return time !== undefined && time <= last ? time : undefined;
  };
}

function bounded(schedule: Schedule, input: ScheduleInput, reading: Reading): Schedule {
  const { first, last } = readBounds(input, reading);
  if (first === undefined && last === undefined) return schedule;
  return {
    ...schedule,
    identity: `${schedule.identity} from ${first ?? ''} until ${last ?? ''}`,
    next: within(schedule.next, { first, last }),
    describe: (language = 'en') =>
      describeBounds(schedule.describe(language), { first, last }, reading.zone, language),
  };
}

export function describeBounds(
  text: string,
  { first, last }: Bounds,
  zone: TimeZone | undefined,
  language: Language,
): string {
  const local = (time: number): string =>
    new Date((zone ?? TimeZone.utc).wallTimeAt(time)).toISOString().slice(0, 16).replace('T', ' ');
  const from = first === undefined ? text : WORDS[language].notBefore(text, local(first));
  return last === undefined ? from : WORDS[language].until(from, local(last));
}

/** A date leaves out every occurrence of that day. */
function leaveOut(schedule: Schedule, { except }: ScheduleInput, reading: Reading): Schedule {
  if (!except?.length) return schedule;
  const zone = inField('except', () => requireZone(reading.zone, 'a time to leave out'));
  const days = new Set<number>();
  const times = new Set<number>();
  for (const [index, given] of except.entries()) {
    inField(`except.${index}`, () => {
      const day = readCalendarDate(tidy(given));
      if (day === undefined) times.add(readOccurrence(given, zone));
      else days.add(day);
    });
  }
  return {
    ...schedule,
    identity: `${schedule.identity} except ${[...days].sort().join()} ${[...times].sort().join()}`,
    next(after) {
      let time = schedule.next(after);
      while (time !== undefined) {
        const day = midnightOf(zone.wallTimeAt(time));
        if (days.has(day))
          time = schedule.next(Math.max(time, zone.firstInstantAt(day + DAY_MS) - 1));
        else if (times.has(time)) time = schedule.next(time);
        else break;
      }
      return time;
    },
    describe: (language = 'en') =>
      WORDS[language].except(schedule.describe(language), days.size + times.size),
  };
}

/** A local time that clocks skip or repeat names the occurrence that fires for it. */
function readOccurrence(given: string | number, zone: TimeZone): number {
  const { epochMs, offset } = readInstant(given, TimeZone.utc);
  return offset || isEpoch(given) ? epochMs : zone.firstInstantAt(epochMs);
}

function onWorkingDays(schedule: Schedule, input: ScheduleInput, reading: Reading): Schedule {
  if (input.calendar === undefined) return schedule;
  const { onDayOff = 'skip' } = input;
  const calendar = findCalendar(input.calendar, reading.calendars);
  const zone = inField('calendar', () => requireZone(reading.zone, 'a calendar'));
  const days = new WorkingDays(sinceSet(schedule, reading), calendar, onDayOff, zone);
  return {
    ...schedule,
    calendar,
    identity: `${schedule.identity} calendar ${calendar.name} ${onDayOff} ${zone.name}`,
    next: (after) => days.next(after)?.time,
    moveOf(time) {
      const found = days.next(time - 1);
      const isMoved = found?.time === time && found.from !== time;
      return isMoved ? { from: found.from, reason: 'day-off' } : undefined;
    },
    isProvisional: (time) => !calendar.knows(zone.wallTimeAt(time)),
    describe: (language = 'en') =>
      WORDS[language].onDayOff[onDayOff](schedule.describe(language), calendar.name),
  };
}

/** The occurrences of one quiet time become one, at its end. */
function outsideQuietHours(schedule: Schedule, input: ScheduleInput, reading: Reading): Schedule {
  const quietHours = readQuietHours(input.quietHours, reading.zone);
  if (!quietHours) return schedule;
  const times = sinceSet(schedule, reading);
  const firstWaiting: Next = (after) => times(startOfWait(quietHours, after));
  return {
    ...schedule,
    quietHours,
    identity: `${schedule.identity} quiet ${quietHours.toString()} ${reading.zone?.name}`,
    next(after) {
      const time = firstWaiting(after);
      return time === undefined ? undefined : quietHours.release(time);
    },
    moveOf(time): Move | undefined {
      if (times(time - 1) === time) return schedule.moveOf?.(time);
      const from = firstWaiting(time - 1);
      if (from === undefined || quietHours.release(from) !== time) return undefined;
      return { from: schedule.moveOf?.(from)?.from ?? from, reason: 'quiet-hours' };
    },
    describe: (language = 'en') =>
      WORDS[language].quiet(schedule.describe(language), quietHours.toString()),
  };
}

function startOfWait(quietHours: QuietHours, after: number): number {
  const quiet = quietHours.around(after);
  return quiet ? quiet.start - 1 : after;
}

/** A time from before the schedule was set is not moved into its future. */
function sinceSet({ next }: Schedule, { now }: Reading): Next {
  return within(next, { first: now + 1 });
}
