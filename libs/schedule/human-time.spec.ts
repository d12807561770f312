import { Calendar } from './calendar';
import { readSchedule } from './read-schedule';
import { Recurrence } from './rrule/recurrence';
import { nextTimes, type ScheduleInput } from './schedule';
import { readZone } from './zone';

const china = new Calendar('cn', {
  workdays: ['mon', 'tue', 'wed', 'thu', 'fri'],
  holidays: ['2026-10-01', '2026-10-02', '2026-10-05', '2026-10-06', '2026-10-07'],
  extraWorkdays: ['2026-10-10'],
  knownYears: [2026],
});
const calendars = new Map([['cn', china]]);
const night = { from: '22:00', to: '8 AM' };
const at = (time: string) => Date.parse(`${time}Z`);

function read(input: ScheduleInput, now = '2026-09-30T00:00') {
  return readSchedule(input, { now: at(now), defaultZone: 'UTC', calendars });
}

function times(input: ScheduleInput, count = 3, now = '2026-09-30T00:00') {
  const next = nextTimes(read(input, now), at(now), count);
  return next.map((time) => new Date(time).toISOString().slice(5, 16)).join(' ');
}

describe('recurrence rules', () => {
  const startTime = '2026-10-01 09:00';

  it('keeps the days of a week with its year, where they fall in the next one', () => {
    // The last weeks of 2026 and 2028 end on 3 January 2027 and on 31 December 2028.
    const rrule = 'FREQ=YEARLY;INTERVAL=2;BYWEEKNO=-1;BYDAY=SU';
    expect(times({ rrule, startTime })).toBe('01-03T09:00 12-31T09:00 12-29T09:00');
  });

  it.each([
    ['FREQ=DAILY;COUNT=2', '10-01T09:00 10-02T09:00'],
    [' rrule:freq=weekly; byday=fr,mo;', '10-02T09:00 10-05T09:00 10-09T09:00'],
    ['FREQ=DAILY;UNTIL=20261002', '10-01T09:00 10-02T09:00'],
    ['FREQ=DAILY;UNTIL=20261002T085959Z', '10-01T09:00'],
    ['FREQ=MONTHLY;BYDAY=MO,TU,WE,TH,FR;BYSETPOS=-1', '10-30T09:00 11-30T09:00 12-31T09:00'],
  ])('%s', (rrule, expected) => expect(times({ rrule, startTime })).toBe(expected));

  it('takes its start from a DTSTART line', () => {
    const rrule = 'DTSTART;TZID=Asia/Shanghai:20261001T090000\nRRULE:FREQ=DAILY';
    expect(times({ rrule }, 1)).toBe('10-01T01:00');
  });

  it('leaves out times and whole days', () => {
    const except = ['2026-10-01 09:00', '2026/10/2'];
    expect(times({ rrule: 'FREQ=DAILY;BYHOUR=9,17', startTime, except }, 2)).toBe(
      '10-01T17:00 10-03T09:00',
    );
  });

  it.each([
    ['FREQ=DAILY', '30 2 * * *'],
    ['FREQ=HOURLY', '30 * * * *'],
    ['FREQ=HOURLY;INTERVAL=2', '30 */2 * * *'],
  ])('%s meets clock changes as %s does', (rrule, cron) => {
    const timeZone = 'Europe/Berlin';
    for (const now of ['2027-03-27T20:00', '2027-10-30T20:00']) {
      const rule = { rrule, startTime: '2010-03-28 02:30', timeZone };
      expect(times(rule, 9, now)).toBe(times({ cron, timeZone }, 9, now));
    }
  });

  it('lists the occurrences of a range', () => {
    const rule = new Recurrence(
      'FREQ=DAILY',
      Date.parse(`${startTime.replace(' ', 'T')}Z`),
      readZone('UTC'),
    );
    const range = rule.between(at('2026-10-02T09:00'), at('2026-10-04T09:00'));
    expect([...range]).toEqual([at('2026-10-02T09:00'), at('2026-10-03T09:00')]);
  });

  it.each([
    ['FREQ=YEARLY;BYMONTH=2;BYMONTHDAY=30', 'never matches'],
    ['FREQ=WEEKLY;BYDAYS=MO', 'is not a part'],
    ['FREQ=WEEKLY;BYDAY=2MO', 'needs FREQ=MONTHLY'],
    ['FREQ=DAILY;INTERVAL=0', 'INTERVAL takes 1 to'],
    ['BYDAY=MO', 'needs a FREQ'],
  ])('refuses %s', (rrule, cause) => expect(() => read({ rrule, startTime })).toThrow(cause));
});

describe('bounds', () => {
  it('include both ends, and a date is the whole day', () => {
    const bounds = { notBefore: '2026-10-02 09:00', until: '2026-10-03' };
    expect(times({ cron: '0 9 * * *', ...bounds })).toBe('10-02T09:00 10-03T09:00');
    expect(times({ every: '20h', ...bounds })).toBe('10-02T09:00 10-03T05:00');
  });

  it('need a recurring schedule with a time left', () => {
    expect(() => read({ delay: '1h', until: '2027-01-01' })).toThrow('until: needs a cron');
    expect(read({ every: '1h', until: '2026-01-01' }).validationError?.message).toMatch(
      'no future time',
    );
  });
});

describe('calendars', () => {
  const calendar = 'cn';

  it.each([
    [{ startTime: '2026-10-08 10:00', before: '1 business day', atTime: '17:00' }, '09-30T17:00'],
    [{ startTime: '2026-10-03 10:00', after: '3个工作日' }, '10-10T10:00'],
    [{ delay: '1 working day 2h' }, '10-08T02:00'],
    [{ at: '2026-10-03 10:00', onDayOff: 'next' }, '10-08T10:00'],
    [{ cron: '0 9 * * *' }, '09-30T09:00 10-08T09:00 10-09T09:00'],
    [{ cron: '0 9 * * FRI,SUN', onDayOff: 'next' }, '10-08T09:00 10-09T09:00 10-12T09:00'],
    [{ cron: '0 9 1 * *', onDayOff: 'previous' }, '09-30T09:00 10-30T09:00 12-01T09:00'],
  ] as const)('%j', (input, expected) => expect(times({ ...input, calendar })).toBe(expected));

  it('marks what is counted through an unknown year', () => {
    const counted = read({ startTime: '2027-01-04 10:00', before: '3bd', calendar });
    expect(counted.isProvisional?.(at('2026-12-30T10:00'))).toBe(true);
    const daily = read({ cron: '0 9 * * *', calendar });
    expect(daily.isProvisional?.(at('2026-12-31T09:00'))).toBe(false);
    expect(daily.isProvisional?.(at('2027-01-01T09:00'))).toBe(true);
  });

  it('names what is missing', () => {
    expect(() => read({ delay: '2 business days' })).toThrow('needs a calendar');
    expect(() => read({ every: '2 business days', calendar })).toThrow('only before, after');
    expect(() => read({ every: '1d', calendar: 'us' })).toThrow('no calendar "us"');
  });
});

describe('quiet hours', () => {
  it.each([
    [{ at: '2026-10-01 23:00' }, '10-02T08:00'],
    [{ startTime: '2026-10-02 09:00', before: '2h' }, '10-02T08:00'],
    [{ startTime: '2026-10-02 08:00', before: '2h' }, '10-01T21:59'],
    [{ cron: '0 1,5,12 * * *' }, '09-30T08:00 09-30T12:00 10-01T08:00'],
  ])('%j', (input, expected) => expect(times({ ...input, quietHours: night })).toBe(expected));

  it('say where a time came from', () => {
    const schedule = read({ cron: '0 23 * * *', quietHours: night });
    const move = { from: at('2026-09-30T23:00'), reason: 'quiet-hours' };
    expect(schedule.moveOf?.(at('2026-10-01T08:00'))).toEqual(move);
  });

  it('must leave a part of the day', () => {
    const quietHours = { from: '00:00', to: '24:00' };
    expect(() => read({ delay: '1h', quietHours })).toThrow('a part of the day');
  });
});
