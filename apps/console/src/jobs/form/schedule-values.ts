/** How a schedule becomes the texts of its form, and how those become a schedule. */
import type { Job, Schedule } from '#sdk/client';
import { dayRulesOf, type DayValues, dayValuesOf } from '../../time/day-rules';
import { LOCAL_ZONE, nextHour } from '../../time/format';
import { datesIn } from '../../ui/name-lists';
import { unlessBlank } from '../../ui/use-fields';
import { localTimeIn } from './local-time';

export const MODES = [
  'startTime',
  'at',
  'delay',
  'debounce',
  'cron',
  'every',
  'rrule',
  'manual',
] as const;
export type Mode = (typeof MODES)[number];

type FieldName =
  | 'mode'
  | 'time'
  | 'side'
  | 'offset'
  | 'delay'
  | 'debounce'
  | 'maxWait'
  | 'cron'
  | 'every'
  | 'rrule'
  | 'notBefore'
  | 'until'
  | 'except'
  | 'timeZone';
export type ScheduleValues = Record<FieldName, string> & DayValues & Pick<Schedule, 'allowPast'>;

export function recurs({ mode }: ScheduleValues): boolean {
  return ['cron', 'every', 'rrule'].includes(mode);
}

export function hasOffset({ mode }: ScheduleValues): boolean {
  return ['startTime', 'delay'].includes(mode);
}

/** A job that was given only an offset has that as the zone of its cron. */
function zoneOf(job: Job | undefined): string {
  const offset = job?.cronTimeZone === 'UTC' ? undefined : job?.cronTimeZone;
  return job?.timeZone ?? offset ?? LOCAL_ZONE;
}

export function scheduleValuesOf(job: Job | undefined): ScheduleValues {
  // A job that was given no schedule was due at once.
  const schedule = job ? (job.schedule ?? { delay: '0s' }) : {};
  // A rule has a `startTime` too, unless its start is among its own lines.
  const mode = MODES.findLast((name) => schedule[name] !== undefined && schedule[name] !== false);
  const timeZone = zoneOf(job);
  const time = schedule.startTime ?? schedule.at ?? (schedule.rrule ? '' : nextHour());
  return {
    mode: mode ?? 'startTime',
    time: localTimeIn(timeZone, time),
    side: schedule.after ? 'after' : 'before',
    offset: schedule.before ?? schedule.after ?? '15m',
    delay: schedule.delay ?? '30m',
    debounce: schedule.debounce ?? '10m',
    maxWait: schedule.maxWait ?? '',
    cron: schedule.cron ?? '0 9 * * MON-FRI',
    every: schedule.every ?? '1h',
    rrule: schedule.rrule ?? 'FREQ=WEEKLY',
    notBefore: localTimeIn(timeZone, schedule.notBefore),
    until: localTimeIn(timeZone, schedule.until),
    except: schedule.except?.map((each) => localTimeIn(timeZone, each)).join('\n') ?? '',
    timeZone,
    allowPast: schedule.allowPast,
    ...dayValuesOf(schedule),
  };
}

/** Leaves out what was typed for another mode, since the form no longer shows it. */
export function scheduleOf(values: ScheduleValues): Schedule {
  const { time, side, offset, delay, cron, every, rrule, allowPast } = values;
  const { atTime, ...dayRules } = dayRulesOf(values);
  const bounds = {
    notBefore: unlessBlank(values.notBefore),
    until: unlessBlank(values.until),
    except: unlessBlank(values.except) ? datesIn(values.except) : undefined,
  };
  const byMode: Record<Mode, Schedule> = {
    startTime: { startTime: time, [side]: offset },
    at: { at: time },
    delay: { delay },
    debounce: { debounce: values.debounce, maxWait: unlessBlank(values.maxWait) },
    cron: { cron },
    every: { every },
    rrule: { rrule, startTime: unlessBlank(time) },
    manual: { manual: true, quietHours: dayRules.quietHours },
  };
  return {
    ...byMode[values.mode as Mode],
    ...(values.mode !== 'manual' && dayRules),
    ...(hasOffset(values) && { atTime }),
    ...(recurs(values) && bounds),
    timeZone: unlessBlank(values.timeZone),
    allowPast,
  };
}
