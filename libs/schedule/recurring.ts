import { LRUCache } from 'lru-cache';
import { Cron } from './cron/cron';
import { splitZonePrefix } from './cron/zone-prefix';
import { approximateMs, describeDuration, readDuration, shift } from './duration';
import { isEpoch, readBound, readInstant } from './instant';
import { readAt } from './one-shot';
import { describeBounds, readBounds } from './restrict';
import { Recurrence } from './rrule/recurrence';
import type { Next, Reading, Schedule, ScheduleInput } from './schedule';
import { inField, ScheduleError } from './schedule-error';
import { WORDS } from './words';
import { DAY_MS, requireZone, TimeZone } from './zone';

/** How Go's cron libraries and EventBridge write a period where a cron is expected. */
const PERIOD = /^@every (.+)$|^rate ?\((.+)\)$/i;
/** How EventBridge writes a single time there. */
const ONE_TIME = /^at ?\((.+)\)$/i;

/** Every occurrence reads its job's schedule again, and many jobs share one. */
const crons = new LRUCache<string, Cron>({ max: 5000, memoMethod: (text) => new Cron(text) });
const recurrences = new LRUCache<string, Recurrence, () => Recurrence>({
  max: 2000,
  memoMethod: (_key, _stale, { context: read }) => read(),
});

export function readCron(given: string, input: ScheduleInput, reading: Reading): Schedule {
  const { zone: named, text } = splitZonePrefix(given);
  if (named && named.name !== reading.zone?.name) {
    throw new ScheduleError({
      code: 'twoZones',
      zone: named.name,
      message: `names the zone ${named.name}, but timeZone is ${reading.zone?.name}; give only one`,
    });
  }
  if (PERIOD.test(text)) return readEvery(text.replace(PERIOD, '$1$2'), input, reading);
  if (ONE_TIME.test(text)) return readAt(text.replace(ONE_TIME, '$1'), input, reading);

  const cron = crons.memo(text);
  const zone = requireZone(reading.zone, 'a cron');
  const validationError =
    cron.next(reading.now, zone) === undefined
      ? new ScheduleError(
          {
            code: 'noFutureTime',
            message: `"${cron.expression}" has no future time in ${zone.name}: it is in the past or names a day that does not exist`,
          },
          'cron',
        )
      : undefined;

  const onlyTime = cron.isYearBound ? cron.next(-DAY_MS, zone) : undefined;
  if (onlyTime !== undefined) {
    const at = new Date(onlyTime).toISOString();
    return { ...readAt(at, input, reading), validationError };
  }
  return {
    kind: 'recurring',
    identity: `cron ${cron.expression} ${zone.name}`,
    timeZone: zone.name,
    cron: cron.expression,
    cronTimeZone: zone.name,
    validationError,
    next: (after) => cron.next(after, zone),
    describe: (language = 'en') => WORDS[language].inZone(cron.describe(language), zone.name),
  };
}

export function readEvery(text: string, input: ScheduleInput, reading: Reading): Schedule {
  const { now, zone } = reading;
  const { first } = readBounds(input, reading);
  const start = first ?? now;
  const period = readDuration(text);
  const periodMs = approximateMs(period);
  if (periodMs < 1000)
    throw new ScheduleError({
      code: 'durationTooShort',
      min: '1s',
      message: `"${text}" is shorter than the minimum of 1s`,
    });
  const calendar = (period.months > 0 || period.days > 0 ? zone : undefined) ?? TimeZone.utc;

  return {
    kind: 'recurring',
    identity: `every ${period.months} ${period.days} ${period.ms} ${calendar.name}`,
    timeZone: zone?.name ?? null,
    cron: null,
    cronTimeZone: null,
    next(after) {
      // Each time is counted from the start, so a short month or a clock change leaves no drift.
      let count = Math.max(first === undefined ? 1 : 0, Math.floor((after - start) / periodMs));
      while (shift(start, period, calendar, count) <= after) count++;
      return shift(start, period, calendar, count);
    },
    describe: (language = 'en') => WORDS[language].every(describeDuration(period, language)),
  };
}

export function readRule(rule: string, input: ScheduleInput, reading: Reading): Schedule {
  const { startTime } = input;
  if (startTime === undefined) {
    throw new ScheduleError(
      { code: 'ruleStart', message: 'needs a startTime, from which it counts' },
      'rrule',
    );
  }
  // A rule that names its hours needs no time of day.
  const read = /BYHOUR/i.test(rule) ? readBound : readInstant;
  const { epochMs, offset } = inField('startTime', () => read(startTime, TimeZone.utc));
  const zone = inField('rrule', () => requireZone(reading.zone ?? offset, 'a rule'));
  const start = offset || isEpoch(startTime) ? zone.wallTimeAt(epochMs) : epochMs;

  const recurrence = recurrences.memo(`${start} ${zone.name} ${rule}`, {
    context: () => inField('rrule', () => new Recurrence(rule, start, zone)),
  });
  const next: Next = (after) => inField('rrule', () => recurrence.next(after));
  const bounds = { first: zone.firstInstantAt(start), last: recurrence.until };
  return {
    kind: 'recurring',
    identity: `rrule ${recurrence.text} ${start} ${zone.name}`,
    timeZone: zone.name,
    cron: null,
    cronTimeZone: null,
    validationError:
      next(reading.now) === undefined
        ? new ScheduleError(
            { code: 'noFutureTime', message: `"${recurrence.text}" has no future time` },
            'rrule',
          )
        : undefined,
    next,
    describe: (language = 'en') =>
      WORDS[language].inZone(
        describeBounds(recurrence.describe(language), bounds, zone, language),
        zone.name,
      ),
  };
}
