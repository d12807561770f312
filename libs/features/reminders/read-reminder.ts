/** Turns the reminders that a caller wrote into rules that give a due time for any start. */
import { createHash } from 'node:crypto';
import { payloadText } from '#engine';
import { MESSAGE_HANDLER } from '#features/delivery';
import { InputError, isoTime, underField } from '#platform/http';
import { parseExact } from '#platform/json';
import {
  approximateMs,
  inField,
  readClockTime,
  readOffsetDuration,
  readSchedule,
  readZone,
  type Schedule,
  type ScheduleContext,
  type ScheduleInput,
} from '#schedule';
import type { ReminderInput } from './event-input.dto';
import type { EventDetails, ReminderOptions, ReminderSpec } from './event-record';

export interface ReminderTiming {
  scheduleInput: ScheduleInput;
  schedule: Schedule & { kind: 'once' };
}

export interface WantedReminder {
  spec: ReminderSpec;
  /** Where it stands in the request, for error messages. */
  path: string;
  /** Its place in the event's list. */
  position: number;
  timingFor: (startTime: number) => ReminderTiming;
}

type Offset = Pick<ReminderSpec, 'side' | 'offset' | 'options'>;

/** Equal for two offsets of the same length, side and time of day, however they are spelled. */
export function offsetIdentity({ side, offset, options: { atTime } }: Offset): string {
  const duration = readOffsetDuration(offset);
  const days = duration.businessDays ? ` and ${duration.businessDays} business days` : '';
  const time = atTime === undefined ? '' : ` at ${inField('atTime', () => readClockTime(atTime))}`;
  return `${side} ${approximateMs(duration)}${days}${time}`;
}

export function readSpecs(inputs: readonly ReminderInput[]): ReminderSpec[] {
  return inputs.map((input, index) => {
    try {
      return specOf(input);
    } catch (error) {
      throw underField(`reminders[${index}]`, error);
    }
  });
}

export function wantedReminders(
  specs: readonly ReminderSpec[],
  event: Pick<EventDetails, 'timeZone' | 'quietHours'>,
  { now, calendars }: ScheduleContext,
): WantedReminder[] {
  // A meeting's many attendees share a few offsets.
  const timings = new Map<string, ReminderTiming>();
  return withoutRepeats(specs).map(({ spec, path }, position) => {
    const { calendar, onDayOff, atTime, ...own } = spec.options;
    const rule = withoutUndefined({
      timeZone: own.timeZone ?? event.timeZone ?? undefined,
      [spec.side]: spec.offset,
      calendar,
      onDayOff,
      atTime,
      quietHours: own.quietHours ?? event.quietHours ?? undefined,
    });
    const timingFor = (startTime: number): ReminderTiming => {
      const scheduleInput = { startTime: isoTime(startTime), ...rule };
      const key = JSON.stringify(scheduleInput);
      try {
        const schedule =
          timings.get(key)?.schedule ?? readSchedule(scheduleInput, { now, calendars });
        const timing = { scheduleInput, schedule } as ReminderTiming;
        timings.set(key, timing);
        return timing;
      } catch (error) {
        throw underField(path, error);
      }
    };
    return { spec, path, position, timingFor };
  });
}

export function reminderInputOf(spec: ReminderSpec): ReminderInput {
  return {
    [spec.side]: spec.offset,
    id: spec.givenId ?? undefined,
    recipient: spec.recipient ?? undefined,
    handler: spec.handler,
    payload: parseExact(spec.payload),
    ...spec.options,
  };
}

function specOf(input: ReminderInput): ReminderSpec {
  const { before, after, id: givenId = null, handler = MESSAGE_HANDLER } = input;
  const offset = before ?? after;
  if (offset === undefined || (before !== undefined && after !== undefined)) {
    throw new InputError('', {
      code: 'required',
      message: 'needs exactly one of before and after',
    });
  }
  const side = before === undefined ? 'after' : 'before';
  const recipient = input.recipient?.trim() || null;
  const options = optionsOf(input);
  const payload = payloadText(input.payload);
  const fields = { givenId, recipient, side, offset, handler, payload, options } as const;
  return { identity: identityOf(fields), ...fields };
}

export function identityOf(spec: Omit<ReminderSpec, 'identity'>): string {
  const knownBy = spec.givenId ?? [spec.recipient, offsetIdentity(spec), spec.handler];
  return createHash('sha256').update(JSON.stringify(knownBy)).digest('hex').slice(0, 24);
}

function optionsOf(input: ReminderInput): ReminderOptions {
  const { timeZone, locale, calendar, onDayOff, atTime, quietHours } = input;
  return withoutUndefined({
    timeZone: timeZone?.trim() ? inField('timeZone', () => readZone(timeZone)).name : undefined,
    locale,
    calendar,
    onDayOff,
    atTime,
    quietHours: quietHours && { from: quietHours.from, to: quietHours.to },
  });
}

/** As it will come back from the database, so that the two compare equal. */
function withoutUndefined<Fields extends object>(fields: Fields): Fields {
  return Object.fromEntries(
    Object.entries(fields).filter(([, value]) => value !== undefined),
  ) as Fields;
}

/** Equal for two reminders that do the same. */
export function effectOf(spec: ReminderSpec): string {
  const { recipient, handler, payload, options } = spec;
  const others = { ...options, atTime: undefined };
  return JSON.stringify([recipient, offsetIdentity(spec), handler, payload, others]);
}

/** Somebody who is on the list twice is reminded once. Two that would do different things are refused. */
function withoutRepeats(specs: readonly ReminderSpec[]): Pick<WantedReminder, 'spec' | 'path'>[] {
  const distinct = new Map<string, Pick<WantedReminder, 'spec' | 'path'>>();
  for (const [index, spec] of specs.entries()) {
    const path = `reminders[${index}]`;
    const first = distinct.get(spec.identity);
    if (!first) distinct.set(spec.identity, { spec, path });
    else if (effectOf(first.spec) !== effectOf(spec)) {
      const shared = spec.givenId === null ? 'recipient, offset and handler' : 'id';
      throw new InputError(path, {
        code: 'repeatedReminder',
        message: `has the same ${shared} as ${first.path}, but differs from it; give each an id of its own`,
      });
    }
  }
  return [...distinct.values()];
}
