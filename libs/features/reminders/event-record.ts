import type { GroupRef } from '#engine';
import type { ReminderSide, RunState } from '#platform/database';
import { type Move, type QuietHoursInput, readZone, type ScheduleInput, TimeZone } from '#schedule';
import type { Occurrence, SeriesTimes } from './series/series';

export type ReminderState = RunState | 'stopped';

/** What a reminder says of its recipient's own time and language. */
export interface ReminderOptions extends Pick<
  ScheduleInput,
  'timeZone' | 'calendar' | 'atTime' | 'quietHours'
> {
  onDayOff?: 'next' | 'previous';
  locale?: string;
}

/** A reminder as its event lists it. The Prisma schema explains the fields. */
export interface ReminderSpec {
  identity: string;
  givenId: string | null;
  recipient: string | null;
  side: ReminderSide;
  offset: string;
  handler: string;
  payload: string;
  options: ReminderOptions;
}

/** Where a reminder stands, which is read from its job and its run. */
export interface ReminderProgress {
  dueAt: number;
  cron: string;
  cronTimeZone: string;
  isProvisional: boolean;
  move: Move | null;
  state: ReminderState;
  reason: string | null;
  jobId: string | null;
  runId: string | null;
  /** Its run wrote a message to the log and sent it nowhere. Unknown without the run's result. */
  wasOnlyLogged?: boolean | null;
}

export interface StoredOccurrence extends Occurrence {
  /** What clocks showed at its start by the rules of the day, so that new rules can be noticed. */
  wallTime: number;
}

/** A reminder with its job. A series has one for each occurrence that is near. */
export interface ReminderRecord extends ReminderSpec, ReminderProgress {
  /** Unique in its event: its identity, and in a series `@` and a start. */
  slot: string;
  occurrence: StoredOccurrence | null;
  /** Set if its occurrence keeps the calendar entry of one that it has replaced. */
  calendarEntry?: string | null;
  position: number | null;
  jobId: string;
  /** It has ended or has had an attempt, so that its recipient may have got it. */
  hasBegun: boolean;
  /** Its job is stopped, whatever the state of its run. */
  isStopped: boolean;
  scheduleIdentity: string;
}

/** Times are epoch milliseconds. */
export interface EventDetails {
  key: string;
  title: string | null;
  tags: string[] | null;
  startTime: number;
  timeZone: string | null;
  quietHours: QuietHoursInput | null;
  seriesTimes: SeriesTimes | null;
}

/** An event's start as it was written. */
export interface GivenStart {
  text: string;
  /** What was stored with it. If the event's own differ, an older admin has changed the event since. */
  startTime: number;
  timeZone: string | null;
  /** Set if the text was not kept, and was worked out from this instant, which may be what was given. */
  guessedFrom?: number;
}

export interface EventRecord extends EventDetails {
  id: string;
  group: GroupRef;
  owner: string | null;
  /** A series' list of reminders. */
  seriesReminders: ReminderSpec[] | null;
  /** A series' first due time that has no job yet. */
  extendBy: number | null;
  givenStart: GivenStart | null;
  version: number;
  createdAt: number;
  updatedAt: number;
  /** Those that are listed, in order, and then those that are only remembered. */
  reminders: ReminderRecord[];
}

export function isListed({ position }: ReminderRecord): boolean {
  return position !== null;
}

/** Finds the row of a reminder for an occurrence, by its original start. */
export function rowFinder(
  event: EventRecord,
  among = event.reminders.filter(isListed),
): (spec: ReminderSpec, original: number) => ReminderRecord | undefined {
  const rows = new Map(
    among.map((row) => [`${row.identity} ${row.occurrence?.original ?? event.startTime}`, row]),
  );
  return ({ identity }, original) => rows.get(`${identity} ${original}`);
}

export function listedSpecs({ seriesReminders, reminders }: EventRecord): ReminderSpec[] {
  return seriesReminders ?? reminders.filter(isListed).map(specOf);
}

export function specOf(reminder: ReminderRecord): ReminderSpec {
  const { identity, givenId, recipient, side, offset, handler, payload, options } = reminder;
  return { identity, givenId, recipient, side, offset, handler, payload, options };
}

export function calendarsOf(specs: readonly ReminderSpec[]): string[] {
  return [...new Set(specs.flatMap(({ options }) => options.calendar ?? []))];
}

export function zoneOf({ timeZone }: Pick<EventDetails, 'timeZone'>): TimeZone {
  return timeZone === null ? TimeZone.utc : readZone(timeZone);
}

/** Its recipient has it, or is about to. */
export function isSent({ state }: ReminderProgress): boolean {
  return state === 'succeeded' || state === 'running';
}

export function isToCome({ state }: ReminderProgress): boolean {
  return state === 'pending' || state === 'running';
}
