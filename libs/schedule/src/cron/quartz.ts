import { ScheduleError } from '../schedule-error';
import {
  type CalendarDay,
  type CronPattern,
  type DayRule,
  lastWeekdayRule,
  nthWeekdayRule,
} from './pattern';
import {
  DAY_OF_MONTH,
  DAY_OF_WEEK,
  fieldError,
  HOUR,
  MINUTE,
  MONTH,
  readValue,
  readValues,
  SECOND,
  YEAR,
} from './quartz-field';

const SUNDAY = 0;
const SATURDAY = 6;

export function isOpen(field: string): boolean {
  return field === '*' || field === '?';
}

export function bothDaysError(): ScheduleError {
  return new ScheduleError(
    'the day of month and the day of week are both restricted; put ? in one of them',
  );
}

/** Reads six or seven upper-case Quartz fields, in which weekday 1 is Sunday. */
export function readQuartz(fields: readonly string[]): CronPattern {
  const [second = '', minute = '', hour = '', day = '', month = '', weekday = '', year = '*'] =
    fields;
  return {
    seconds: readValues(SECOND, second),
    minutes: readValues(MINUTE, minute),
    hours: readValues(HOUR, hour),
    matchesDay: readDays(day, weekday),
    months: readValues(MONTH, month),
    years: year === '*' ? undefined : readValues(YEAR, year),
  };
}

function readDays(day: string, weekday: string): DayRule {
  if (day === '?' && weekday === '?') {
    throw new ScheduleError('only one of the day of month and the day of week may be ?');
  }
  const byDay = isOpen(day) ? undefined : readDayOfMonth(day);
  const byWeekday = isOpen(weekday) ? undefined : readDayOfWeek(weekday);
  if (byDay && byWeekday) throw bothDaysError();
  return byDay ?? byWeekday ?? (() => true);
}

function readDayOfMonth(text: string): DayRule {
  if (!/[LW]/.test(text)) {
    const days = readValues(DAY_OF_MONTH, text);
    return (day) => days.includes(day.dayOfMonth);
  }
  const parts = /^(?:L(?:-(?<back>\d+))?|(?<fixed>\d+)(?=W))(?<nearest>W)?$/.exec(text)?.groups;
  if (!parts) throw fieldError(DAY_OF_MONTH, `"${text}" is none of L, L-n, nW, LW and L-nW`);
  const back = Number(parts.back ?? 0);
  if (back > 30) throw fieldError(DAY_OF_MONTH, `"${text}" goes back more than 30 days`);
  const fixed = parts.fixed ? readValue(DAY_OF_MONTH, parts.fixed) : undefined;

  return (day) => {
    const target = fixed ?? day.daysInMonth - back;
    if (target < 1 || target > day.daysInMonth) return false;
    return day.dayOfMonth === (parts.nearest ? nearestWorkday(target, day) : target);
  };
}

/** The Monday to Friday nearest to day `target`, within the month that `known` is a day of. */
function nearestWorkday(target: number, known: CalendarDay): number {
  const weekday = (known.weekday + target - known.dayOfMonth + 35) % 7;
  if (weekday === SATURDAY) return target === 1 ? 3 : target - 1;
  if (weekday === SUNDAY) return target === known.daysInMonth ? target - 2 : target + 1;
  return target;
}

function readDayOfWeek(text: string): DayRule {
  if (text === 'L') return (day) => day.weekday === SATURDAY;

  const parts = /^(?<name>\w+)(?:L|#(?<nth>\d+))$/.exec(text)?.groups;
  if (!parts?.name) {
    const weekdays = readValues(DAY_OF_WEEK, text);
    return (day) => weekdays.includes(day.weekday + 1);
  }
  const weekday = readValue(DAY_OF_WEEK, parts.name) - 1;
  if (!parts.nth) return lastWeekdayRule(weekday);
  const nth = Number(parts.nth);
  if (nth < 1 || nth > 5) throw fieldError(DAY_OF_WEEK, `"${text}" needs 1 to 5 after the #`);
  return nthWeekdayRule(weekday, nth);
}
