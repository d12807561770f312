/** Turns what a caller wrote into an event with due times. */
import { storedTags } from '#engine';
import { InputError, isoTime } from '#platform/http';
import {
  inField,
  readBound,
  readQuietHours,
  readZone,
  type ScheduleContext,
  TimeZone,
  zoneNamedIn,
} from '#schedule';
import type { EventChanges, EventInput } from './event-input.dto';
import {
  type EventDetails,
  type EventRecord,
  type GivenStart,
  listedSpecs,
  zoneOf,
} from './event-record';
import { isSameStart, readStart, storedStart } from './event-start';
import { readSpecs, reminderInputOf, type WantedReminder, wantedReminders } from './read-reminder';
import type { Handover } from './sent-reminders';
import { readSeriesTime } from './series/local-time';
import { asInstants, isSeries, readSeriesTimes } from './series/read-series';
import { Series } from './series/series';

export interface WantedEvent extends EventDetails {
  givenStart: GivenStart;
  /** Its start is another than the stored event's, so what was sent is sent again. */
  moves: boolean;
  allowPast: boolean;
  series: Series | null;
  reminders: WantedReminder[];
  handover?: Handover | undefined;
}

type Start = Pick<WantedEvent, 'givenStart' | 'moves' | 'seriesTimes'>;
type EventContext = ScheduleContext & { adaptsExceptions?: boolean };

export function readEvent(
  key: string,
  input: EventInput,
  context: EventContext,
  before?: EventRecord,
): WantedEvent {
  const zoneName =
    input.timeZone ??
    inField('startTime', () => zoneNamedIn(input.startTime))?.name ??
    context.defaultZone;
  const zone = zoneName === undefined ? undefined : inField('timeZone', () => readZone(zoneName));
  const start = isSeries(input)
    ? readSeriesStart(input, zone, before, context)
    : readSingleStart(input, zone, before, context);
  const { startTime, timeZone } = start.givenStart;
  const quietHours = input.quietHours ? { ...input.quietHours } : null;
  // Each reminder reads them in its own zone. Here only their form is checked.
  readQuietHours(quietHours ?? undefined, TimeZone.utc);

  return {
    ...start,
    key,
    title: input.title?.trim() || null,
    tags: storedTags(input.tags),
    startTime,
    timeZone,
    quietHours,
    allowPast: input.allowPast ?? false,
    series: start.seriesTimes && new Series(start.seriesTimes, zoneOf({ timeZone })),
    reminders: wantedReminders(readSpecs(input.reminders), { timeZone, quietHours }, context),
  };
}

/** A stored event as it is by today's zone rules and calendars. */
export function rereadEvent(event: EventRecord, context: ScheduleContext): WantedEvent {
  const { seriesTimes, timeZone } = event;
  const start = storedStart(event);
  const today = seriesTimes ? readSeriesTime(start.text, zoneOf(event)) : start.startTime;
  const startTime = isSameStart(today, event.startTime) ? event.startTime : today;
  return {
    ...event,
    startTime,
    givenStart: { ...start, startTime, timeZone },
    moves: false,
    allowPast: true,
    series: seriesTimes && new Series(seriesTimes, zoneOf(event)),
    reminders: wantedReminders(listedSpecs(event), event, context),
  };
}

function readSingleStart(
  input: EventInput,
  zone: TimeZone | undefined,
  before: EventRecord | undefined,
  { adaptsExceptions }: EventContext,
): Start {
  if (input.exceptions?.length && !adaptsExceptions) {
    throw new InputError('exceptions', {
      code: 'seriesRequired',
      message: 'need a series; give an rrule',
    });
  }
  const text = String(input.startTime);
  const start = inField('startTime', () => readStart(text, zone));
  // "Z" is how programs write any instant; another offset says what the attendees' clocks show.
  const timeZone = (zone ?? (start.offset === TimeZone.utc ? undefined : start.offset))?.name;
  const given = { text, startTime: start.epochMs, timeZone: timeZone ?? null };
  return { ...compareStart(given, before), seriesTimes: null };
}

function readSeriesStart(
  input: EventInput,
  named: TimeZone | undefined,
  before: EventRecord | undefined,
  { adaptsExceptions }: EventContext,
): Start {
  const zone =
    named ?? inField('startTime', () => readBound(input.startTime)).offset ?? TimeZone.utc;
  const seriesTimes = readSeriesTimes(input, zone, adaptsExceptions);
  const startTime = readSeriesTime(seriesTimes.start, zone);
  return {
    givenStart: { text: seriesTimes.start, startTime, timeZone: zone.name },
    moves: !isSameStart(startTime, before?.startTime),
    seriesTimes,
  };
}

/** An event has not moved if only its start's last digits, or its zone's rules, have changed. */
function compareStart(
  given: GivenStart,
  before: EventRecord | undefined,
): Pick<WantedEvent, 'givenStart' | 'moves'> {
  if (!before) return { givenStart: given, moves: true };
  const { text, startTime, guessedFrom } = storedStart(before);
  const kept = { ...given, startTime: before.startTime };
  // Following new rules is left to `Retiming`, since this admin's may be the older ones.
  if (given.text === text && isSameStart(given.startTime, startTime)) {
    return { givenStart: { ...kept, ...(guessedFrom && { guessedFrom }) }, moves: false };
  }
  if (isSameStart(given.startTime, before.startTime)) return { givenStart: kept, moves: false };
  const moves = ![startTime, guessedFrom].some((time) => isSameStart(given.startTime, time));
  return { givenStart: given, moves };
}

/** The input for a stored event with some changes. An offset that is its zone gives way to a new one. */
export function changedInput(event: EventRecord, changes: EventChanges): EventInput {
  const input = { ...inputOf(event), ...changes };
  // In a new zone the event keeps its instant. In the same zone a local start stays local.
  if (changes.timeZone !== undefined && changes.timeZone !== event.timeZone) return input;
  if (changes.startTime === undefined) return { ...input, startTime: storedStart(event).text };
  if (changes.timeZone !== undefined || !event.timeZone || !/^[+-]/.test(event.timeZone))
    return input;
  const zone = readZone(event.timeZone);
  const { offset = zone } = inField('startTime', () => readStart(String(input.startTime), zone));
  return offset === TimeZone.utc ? input : { ...input, timeZone: offset.name };
}

/** The compiler asks for every stored field here, because a PATCH would reset one that is left out. */
function inputOf(event: EventRecord): EventInput {
  const { title, tags, startTime, timeZone, quietHours, seriesTimes } = event;
  const instants = seriesTimes && asInstants(seriesTimes, zoneOf(event));
  return {
    title,
    tags,
    startTime: isoTime(startTime),
    timeZone: timeZone ?? undefined,
    quietHours,
    rrule: seriesTimes?.rrule,
    extraOccurrences: instants?.extraOccurrences,
    exceptions: instants?.exceptions,
    reminders: listedSpecs(event).map(reminderInputOf),
  } satisfies Record<Exclude<keyof EventInput, 'group' | 'allowPast'>, unknown>;
}
