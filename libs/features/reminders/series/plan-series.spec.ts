import { Calendar } from '#schedule';
import { planEvent } from '../plan-event';
import { readEvent, rereadEvent } from '../read-event';

const HOUR = 3_600_000;
const now = Date.parse('2027-03-01T00:00:00Z');

const workdays = ['mon', 'tue', 'wed', 'thu', 'fri'] as const;
const days = { workdays, holidays: [], extraWorkdays: [], knownYears: null };
const calendars = new Map([['office', new Calendar('office', days)]]);

function plan(fields) {
  const input = { timeZone: 'Europe/Berlin', reminders: [{ before: '1h' }], ...fields };
  return planEvent(readEvent('series', input, { now, calendars }), undefined, now);
}
const startsOf = ({ reminders }) =>
  reminders.map(({ occurrence }) => new Date(occurrence.startTime).toISOString().slice(5, 16));

it.each([
  ['YEARLY', 1],
  ['WEEKLY', 1],
  ['DAILY', 7],
  ['MINUTELY', 50],
])('gives a %s series of long standing %i jobs ahead', (frequency, count) => {
  const reminders = [{ before: '0s' }];
  const planned = plan({ startTime: '2020-01-01 10:00:30', rrule: `FREQ=${frequency}`, reminders });
  expect(planned.reminders).toHaveLength(count);
  expect(planned.extension.at).toBe(planned.reminders[0].progress.dueAt);
});

it.each([
  [{ after: '1h', onDayOff: 'next' }, '03-20 15:00', '03-21 09:00'],
  [{ after: '50h', onDayOff: 'next' }, '03-18 15:00', '03-19 09:00'],
  [{ before: '1d', onDayOff: 'previous' }, '03-20 15:00', '03-22 09:00'],
  [{ before: '1 business day' }, '03-20 15:00', '03-22 09:00'],
  [{ before: '1 month' }, '05-30 15:00', '05-31 09:00'],
  [{ before: '1d', atTime: '17:00' }, '03-20 09:00', '03-20 15:00'],
])('has a job ready for a later occurrence whose reminder %j is not later', (rule, ...starts) => {
  const [startTime, ...extraOccurrences] = [...starts, '07-01 12:00'].map((one) => `2027-${one}`);
  const reminders = [{ ...rule, calendar: 'office' }];
  const planned = plan({ startTime, extraOccurrences, timeZone: 'UTC', reminders });
  expect(startsOf(planned)).toEqual(starts.map((one) => one.replace(' ', 'T')));
});

it.each(['March 2, 2027', '２０２７－０３－０２'])('takes %s for a whole day', (date) => {
  const exceptions = [{ occurrence: date, cancelled: true }];
  const rrule = 'FREQ=DAILY;COUNT=2';
  expect(startsOf(plan({ startTime: date, rrule }))).toEqual(['03-01T23:00', '03-02T23:00']);
  expect(startsOf(plan({ startTime: '2027-03-02 10:00', rrule, exceptions }))).toEqual([
    '03-03T09:00',
  ]);
});

it('moves an occurrence that clocks skip past the gap, and has one that they repeat once', () => {
  const daily = (startTime) => {
    const input = {
      startTime,
      timeZone: 'Europe/Berlin',
      rrule: 'FREQ=DAILY;COUNT=2',
      reminders: [],
    };
    const { series } = readEvent('series', input, { now });
    return series.take(9, 0).map((one) => new Date(one.startTime).toISOString().slice(5, 16));
  };
  expect(daily('2027-03-28 02:30')).toEqual(['03-28T01:30', '03-29T00:30']);
  expect(daily('2027-10-31 02:30')).toEqual(['10-31T00:30', '11-01T01:30']);
});

it('follows new zone rules, and sends nothing again', () => {
  const first = plan({ startTime: '2027-03-01 10:00', rrule: 'FREQ=DAILY;COUNT=2' });
  // As if it had been stored when its zone was an hour further from UTC.
  const stored = {
    ...first.event,
    startTime: first.event.startTime - HOUR,
    seriesReminders: first.specs,
    reminders: first.reminders.map(({ spec, progress, occurrence, slot }, index) => ({
      ...spec,
      ...progress,
      slot,
      position: 0,
      dueAt: progress.dueAt - HOUR,
      occurrence: { ...occurrence, startTime: occurrence.startTime - HOUR },
      hasBegun: index === 0,
    })),
  };

  const next = planEvent(rereadEvent(stored, { now }), stored, now);

  expect(startsOf(next)).toEqual(['03-01T09:00', '03-02T09:00']);
  expect(next).toMatchObject({
    event: { startTime: first.event.startTime },
    reminders: [{ arms: false }, { arms: true, stored: stored.reminders[1] }],
    dropped: [],
  });
});
