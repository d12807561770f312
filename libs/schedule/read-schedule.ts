import type { CalendarLookup } from './calendar';
import { splitZonePrefix } from './cron/zone-prefix';
import { zoneNamedIn } from './instant';
import { readAt, readDebounce, readDelay, readStartTime } from './one-shot';
import { readQuietHours } from './quiet-hours';
import { readCron, readEvery, readRule } from './recurring';
import { readBounds, restrict } from './restrict';
import { splitRuleStart } from './rrule/rule-parts';
import type { Reading, Schedule, ScheduleInput } from './schedule';
import { ifGiven, inField, ScheduleError } from './schedule-error';
import { WORDS } from './words';
import { readZone, type TimeZone } from './zone';

const KINDS = ['at', 'startTime', 'delay', 'debounce', 'cron', 'every', 'rrule', 'manual'] as const;
const ONLY_RECURRING = ['notBefore', 'until', 'except'] as const;

export interface ScheduleContext {
  /** Where a `delay` and the rhythm of an `every` start, and what "past" means. */
  now: number;
  defaultZone?: string | undefined;
  calendars?: CalendarLookup;
}

/** Turns what a user wrote into due times. No schedule means now. */
export function readSchedule(given: ScheduleInput | undefined, context: ScheduleContext): Schedule {
  const input = withRuleStart(given ?? { delay: '0s' });
  const reading = { now: context.now, zone: zoneOf(input, context), calendars: context.calendars };
  assertOneKind(input);
  assertFieldsFit(input);
  // Read first, so that a fault in them is not blamed on the period that counts from them.
  readBounds(input, reading);

  const schedule = readKind(input, reading);
  if (schedule.kind === 'recurring') return restrict(schedule, input, reading);
  const stray = ONLY_RECURRING.find((field) => input[field] !== undefined);
  if (!stray) return schedule;
  const message = 'needs a cron, every or rrule that recurs';
  throw new ScheduleError({ code: 'recurrenceRequired', message }, stray);
}

function readKind(input: ScheduleInput, reading: Reading): Schedule {
  const { at, startTime, delay, debounce, cron, every, rrule } = input;
  if (rrule !== undefined) return readRule(rrule, input, reading);
  if (at !== undefined) return readAt(at, input, reading);
  if (startTime !== undefined) return readStartTime(startTime, input, reading);
  if (delay !== undefined) return readDelay(delay, input, reading);
  if (debounce !== undefined) return readDebounce(debounce, input, reading);
  if (cron !== undefined) return inField('cron', () => readCron(cron, input, reading));
  if (every !== undefined) return inField('every', () => readEvery(every, input, reading));
  return manual(input, reading);
}

function withRuleStart(input: ScheduleInput): ScheduleInput {
  if (input.rrule === undefined) return input;
  const { rule, startTime } = splitRuleStart(input.rrule);
  if (startTime === undefined) return input;
  if (input.startTime !== undefined) {
    throw new ScheduleError(
      { code: 'ruleStart', message: 'has a DTSTART, and there is a startTime; give only one' },
      'rrule',
    );
  }
  return {
    ...input,
    rrule: rule,
    startTime: startTime.replace(/^(\d{4})(\d\d)(\d\d)$/, '$1-$2-$3'),
  };
}

/** A zone that is named inside a time or a cron comes before the default one. */
function zoneOf(input: ScheduleInput, { defaultZone }: ScheduleContext): TimeZone | undefined {
  const { timeZone, at, startTime, cron } = input;
  return (
    ifGiven('timeZone', timeZone, readZone) ??
    ifGiven('at', at, zoneNamedIn) ??
    ifGiven('startTime', startTime, zoneNamedIn) ??
    ifGiven('cron', cron, splitZonePrefix)?.zone ??
    ifGiven('timeZone', defaultZone, readZone)
  );
}

function assertOneKind(input: ScheduleInput): void {
  if (input.maxWait !== undefined && input.debounce === undefined) {
    throw new ScheduleError('needs a debounce', 'maxWait');
  }
  const stray = (['before', 'after'] as const).find((side) => input[side] !== undefined);
  if (stray && input.startTime === undefined) throw new ScheduleError('needs a startTime', stray);
  if (stray && input.rrule !== undefined) {
    throw new ScheduleError(
      'does not go with rrule; give an event the rrule and a reminder',
      stray,
    );
  }

  const given = KINDS.filter((kind) => input[kind] !== undefined && input[kind] !== false).filter(
    (kind) => kind !== 'startTime' || input.rrule === undefined,
  );
  if (given.length === 0) throw new ScheduleError(`needs one of ${KINDS.join(', ')}`);
  if (given.length > 1) throw new ScheduleError(`has ${given.join(' and ')}; give only one`);
}

function assertFieldsFit(input: ScheduleInput): void {
  if (input.onDayOff !== undefined && input.calendar === undefined) {
    throw new ScheduleError({ code: 'calendarRequired', message: 'needs a calendar' }, 'onDayOff');
  }
  if (input.atTime !== undefined && (input.before ?? input.after ?? input.delay) === undefined) {
    throw new ScheduleError('needs a before, an after or a delay', 'atTime');
  }
  if (input.manual && input.calendar !== undefined) {
    throw new ScheduleError('does not go with manual, which has no days of its own', 'calendar');
  }
}

function manual(input: ScheduleInput, { zone }: Reading): Schedule {
  const quietHours = readQuietHours(input.quietHours, zone);
  return {
    ...(quietHours && { quietHours }),
    kind: 'manual',
    identity: quietHours ? `manual quiet ${quietHours.toString()} ${zone?.name}` : 'manual',
    timeZone: zone?.name ?? null,
    cron: null,
    cronTimeZone: null,
    next: () => undefined,
    describe: (language = 'en') => WORDS[language].manual,
  };
}
