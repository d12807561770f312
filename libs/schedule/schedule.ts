import type { Calendar, CalendarLookup, OnDayOff } from './calendar';
import type { QuietHours, QuietHoursInput } from './quiet-hours';
import type { ScheduleError } from './schedule-error';
import type { Language } from './words';
import type { TimeZone } from './zone';

/** A schedule as a user writes it. */
export interface ScheduleInput {
  at?: string | number;
  startTime?: string | number;
  before?: string;
  after?: string;
  delay?: string;
  debounce?: string;
  maxWait?: string;
  cron?: string;
  every?: string;
  rrule?: string;
  manual?: boolean;
  except?: string[];
  notBefore?: string | number;
  until?: string | number;
  calendar?: string;
  onDayOff?: OnDayOff;
  atTime?: string;
  quietHours?: QuietHoursInput;
  timeZone?: string;
  allowPast?: boolean;
}

/** What a schedule is read against. */
export interface Reading {
  now: number;
  zone: TimeZone | undefined;
  calendars?: CalendarLookup;
}

/** The first time strictly after `after`. */
export type Next = (after: number) => number | undefined;

export const MOVE_REASONS = ['quiet-hours', 'day-off'] as const;

/** The time that an occurrence would have had, and why it has another. */
export interface Move {
  from: number;
  reason: (typeof MOVE_REASONS)[number];
}

interface ScheduleFacts {
  /**
   * Equal for two schedules that ask for the same thing, however they are spelled and whenever
   * they are read. Only a change of identity re-arms a job.
   */
  identity: string;
  timeZone: string | null;
  cron: string | null;
  cronTimeZone: string | null;
  /**
   * Why no job should be armed with it now. It is not thrown on reading, because repeating the
   * request of a job that has already run is no mistake.
   */
  validationError?: ScheduleError;
  calendar?: Calendar;
  /** Its own times keep out of them already. Late starts and retries must be made to wait. */
  quietHours?: QuietHours;
  /** The start that a `before` counts from. Nothing waits for quiet hours that last until then. */
  deadline?: number;
  next: Next;
  /** How one of its times came to be, if it was moved. */
  moveOf?(time: number): Move | undefined;
  /** Whether one of its times depends on a year whose holidays are not known yet. */
  isProvisional?(time: number): boolean;
  /** Only a debounce has this: what it is for a post to a batch that began at that time. */
  inBatch?(firstPostAt: number): Schedule & { kind: 'once' };
  describe(language?: Language): string;
}

export type Schedule = ScheduleFacts &
  ({ kind: 'once'; dueAt: number } | { kind: 'recurring' } | { kind: 'manual' });

/** Up to `count` times strictly after `after`. */
export function nextTimes(schedule: Schedule, after: number, count: number): number[] {
  const times: number[] = [];
  while (times.length < count) {
    const time = schedule.next(times.at(-1) ?? after);
    if (time === undefined) break;
    times.push(time);
  }
  return times;
}

/** Whether the schedule names its end. One that does not, and has no future time, is a mistake. */
export function hasAnEnd({ until, rrule = '', cron = '' }: ScheduleInput): boolean {
  return until !== undefined || /COUNT|UNTIL/i.test(rrule) || /\d{4}/.test(cron);
}
