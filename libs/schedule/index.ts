export {
  Calendar,
  type CalendarDays,
  type CalendarLookup,
  ON_DAY_OFF,
  type OnDayOff,
  readDate,
  type Weekday,
  WEEKDAYS,
} from './calendar';
export { yearBoundCron } from './cron/year-bound';
export { approximateMs, durationMs, readDuration, readOffsetDuration, shift } from './duration';
export {
  assertInRange,
  END_OF_TIME,
  isEpoch,
  isWholeDay,
  readBound,
  readClockTime,
  readInstant,
  readWallTime,
  zoneNamedIn,
} from './instant';
export { QuietHours, type QuietHoursInput, readQuietHours } from './quiet-hours';
export { readSchedule, type ScheduleContext } from './read-schedule';
export { Recurrence } from './rrule/recurrence';
export { inField, ScheduleError } from './schedule-error';
export type { CauseAmong, ScheduleProblems } from './schedule-problems';
export {
  hasAnEnd,
  type Move,
  MOVE_REASONS,
  nextTimes,
  type Schedule,
  type ScheduleInput,
} from './schedule';
export { tidy } from './tidy';
export { midnightOf } from './wall-times';
export { type Language, LANGUAGES } from './words';
export { DAY_MS, readZone, TimeZone, type WallTime, zoneDataVersion } from './zone';
