import { yearBoundCron } from './cron/year-bound';
import { describeDuration, readDuration, shift } from './duration';
import { type Instant, readClockTime, readInstant } from './instant';
import { OffsetRule } from './offset';
import type { Reading, Schedule, ScheduleInput } from './schedule';
import { ifGiven, inField, ScheduleError } from './schedule-error';
import { type Language, WORDS } from './words';
import { DAY_MS, TimeZone } from './zone';

export function oneShot(due: Instant, zone: TimeZone | undefined): Schedule & { kind: 'once' } {
  const dueAt = due.epochMs;
  const shownIn = zone ?? due.offset ?? TimeZone.utc;
  return {
    kind: 'once',
    dueAt,
    identity: `at ${dueAt}`,
    timeZone: zone?.name ?? null,
    ...yearBoundCron(dueAt, shownIn),
    next: (after) => (dueAt > after ? dueAt : undefined),
    describe: (language = 'en') => describeOnce(dueAt, shownIn, language),
  };
}

export function readAt(at: string | number, input: ScheduleInput, reading: Reading): Schedule {
  if (input.calendar !== undefined && input.onDayOff === undefined) {
    throw new ScheduleError(
      {
        code: 'dayOffRuleRequired',
        message: 'needs onDayOff, next or previous, to move a single time',
      },
      'calendar',
    );
  }
  const given = inField('at', () => readInstant(at, reading.zone));
  const zone = reading.zone ?? localZone(given);
  const rule = new OffsetRule('at', '0s', input, { ...reading, zone });
  const schedule = reach(rule, given, reading);
  return { ...schedule, validationError: tooOld('at', schedule.dueAt, input, reading) };
}

export function readStartTime(
  startTime: string | number,
  input: ScheduleInput,
  reading: Reading,
): Schedule {
  const side = input.before === undefined ? 'after' : 'before';
  const offsetText = input[side];
  if (offsetText === undefined || (input.before !== undefined && input.after !== undefined)) {
    throw new ScheduleError('needs exactly one of before and after', 'startTime');
  }
  const start = inField('startTime', () => readInstant(startTime, reading.zone));
  const zone = reading.zone ?? localZone(start);
  const rule = new OffsetRule(side, offsetText, input, { ...reading, zone });
  const schedule = reach(rule, start, reading);
  return {
    ...schedule,
    validationError: tooOld('startTime', schedule.dueAt, input, reading),
    describe: (language = 'en') =>
      WORDS[language][side](schedule.describe(language), describeDuration(rule.offset, language)),
  };
}

export function readDelay(delay: string, input: ScheduleInput, reading: Reading): Schedule {
  const rule = new OffsetRule('delay', delay, input, reading);
  const { businessDays, months, days, ms } = rule.offset;
  const { calendar, onDayOff, atTime } = input;
  const clockTime = ifGiven('atTime', atTime, readClockTime);
  const rules = [
    businessDays || undefined,
    calendar,
    onDayOff,
    clockTime,
    rule.quietHours?.toString(),
  ];
  const identity = ['delay', months, days, ms, ...rules].filter((each) => each !== undefined);
  return { ...reach(rule, { epochMs: reading.now }, reading), identity: identity.join(' ') };
}

/** Days off and quiet hours move the time that the two durations give. */
export function readDebounce(debounce: string, input: ScheduleInput, reading: Reading): Schedule {
  const { maxWait, calendar, onDayOff } = input;
  if (calendar !== undefined && onDayOff !== 'next') {
    throw new ScheduleError(
      { code: 'debounceMovesForward', message: 'needs the onDayOff next to go with a debounce' },
      'calendar',
    );
  }
  const pause = inField('debounce', () => readDuration(debounce));
  const longest = ifGiven('maxWait', maxWait, readDuration);
  const rule = new OffsetRule('debounce', '0s', input, reading);
  const zone = reading.zone ?? TimeZone.utc;
  const identity = JSON.stringify([pause, longest, calendar, rule.quietHours?.toString()]);

  const inBatch = (firstPostAt: number): Schedule & { kind: 'once' } => {
    const latest = longest ? shift(firstPostAt, longest, zone) : Infinity;
    return {
      ...reach(rule, { epochMs: Math.min(shift(reading.now, pause, zone), latest) }, reading),
      identity: `debounce ${identity}`,
      inBatch,
      describe: (language = 'en') =>
        WORDS[language].debounce(
          describeDuration(pause, language),
          longest && describeDuration(longest, language),
        ),
    };
  };
  return inBatch(reading.now);
}

/** Programs write any time with a Z, so that says nothing of where a day starts or a night is. */
function localZone({ offset }: Instant): TimeZone | undefined {
  return offset === TimeZone.utc ? undefined : offset;
}

function reach(rule: OffsetRule, start: Instant, { zone }: Reading): Schedule & { kind: 'once' } {
  const { dueAt, move, isProvisional, deadline } = rule.from(start.epochMs);
  return {
    ...oneShot({ epochMs: dueAt, offset: start.offset }, zone),
    calendar: rule.calendar,
    quietHours: rule.quietHours,
    deadline,
    moveOf: (time) => (time === dueAt ? move : undefined),
    isProvisional: () => isProvisional,
  };
}

function tooOld(
  field: string,
  dueAt: number,
  { allowPast }: ScheduleInput,
  { now }: Reading,
): ScheduleError | undefined {
  if (allowPast || now - dueAt <= DAY_MS) return undefined;
  const due = new Date(dueAt).toISOString();
  return new ScheduleError(
    {
      code: 'tooFarPast',
      message: `the due time ${due} is more than 24 hours in the past; set allowPast to run it anyway`,
    },
    field,
  );
}

function describeOnce(instant: number, zone: TimeZone, language: Language): string {
  const words = WORDS[language];
  const wall = new Date(zone.wallTimeAt(instant));
  const date = wall.toLocaleDateString(words.locale, { dateStyle: 'full', timeZone: 'UTC' });
  return words.inZone(words.once(date, wall.toISOString().slice(11, 19)), zone.name);
}
