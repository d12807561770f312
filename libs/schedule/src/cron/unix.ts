import { CronExpressionParser, type CronFieldCollection } from 'cron-parser';
import { type CronPattern, type DayRule, lastWeekdayRule, nthWeekdayRule } from './pattern';
import { bothDaysError, isOpen } from './quartz';
import { DAY_OF_MONTH, DAY_OF_WEEK, fieldError, HOUR, MINUTE, MONTH, SECOND } from './quartz-field';

const FIELDS = [SECOND, MINUTE, HOUR, DAY_OF_MONTH, MONTH, DAY_OF_WEEK];

/** Reads five or six upper-case Unix fields, in which weekday 1 is Monday. */
export function readUnix(given: readonly string[]): CronPattern {
  const fields = given.length === 5 ? ['0', ...given] : given;
  const read = (field: (typeof FIELDS)[number]): CronFieldCollection =>
    readAlone(field, fields[FIELDS.indexOf(field)] ?? '');

  const [, , , day = '', , weekday = ''] = fields;
  const dayRules = [
    ...(isOpen(day) ? [] : dayOfMonthRules(read(DAY_OF_MONTH))),
    ...(isOpen(weekday) ? [] : dayOfWeekRules(read(DAY_OF_WEEK))),
  ];
  // In a crontab either day field may match. With six fields the author may have meant Quartz.
  if (given.length === 6 && !isOpen(day) && !isOpen(weekday)) throw bothDaysError();

  return {
    seconds: read(SECOND).second.values,
    minutes: read(MINUTE).minute.values,
    hours: read(HOUR).hour.values,
    matchesDay: (date) => dayRules.length === 0 || dayRules.some((matches) => matches(date)),
    months: read(MONTH).month.values,
  };
}

/** Hands cron-parser one field at a time, so that a refusal can name the field. */
function readAlone(field: (typeof FIELDS)[number], text: string): CronFieldCollection {
  if (/(?<![A-Z])H/.test(text)) throw fieldError(field, 'H (a random value) is not supported');
  if (field === DAY_OF_MONTH && /\dL/.test(text)) throw fieldError(field, 'L takes no number');
  if (text.includes('?') && (text !== '?' || (field !== DAY_OF_MONTH && field !== DAY_OF_WEEK))) {
    throw fieldError(field, '? may only stand alone, for one of the days');
  }
  const span = field.max - field.min + 1;
  if ([...text.matchAll(/\/(\d+)/g)].some(([, step]) => Number(step) > span)) {
    throw fieldError(field, `a step starts afresh after ${span}; for a longer period use "every"`);
  }
  const expression = FIELDS.map((other) => (other === field ? text : '*')).join(' ');
  try {
    return CronExpressionParser.parse(expression, { tz: 'UTC' }).fields;
  } catch (error) {
    throw fieldError(field, `"${text}" is not valid: ${(error as Error).message}`);
  }
}

/** Each value is a day, or L for the last. */
function dayOfMonthRules({ dayOfMonth }: CronFieldCollection): DayRule[] {
  return dayOfMonth.values.map((value): DayRule => {
    if (typeof value === 'number') return (day) => day.dayOfMonth === value;
    return (day) => day.dayOfMonth === day.daysInMonth;
  });
}

function dayOfWeekRules({ dayOfWeek }: CronFieldCollection): DayRule[] {
  return dayOfWeek.values.map((value): DayRule => {
    const weekday = Number.parseInt(String(value), 10) % 7;
    if (Number.isNaN(weekday)) throw fieldError(DAY_OF_WEEK, 'L needs a weekday, as in 5L');
    if (typeof value === 'string') return lastWeekdayRule(weekday);
    if (dayOfWeek.nthDay > 0) return nthWeekdayRule(weekday, dayOfWeek.nthDay);
    return (day) => day.weekday === weekday;
  });
}
