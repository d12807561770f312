import { durationMs, readDuration, shift } from './duration';
import { readZone } from './zone';

describe('readDuration', () => {
  it.each([
    '90m',
    '1h30m',
    '1H 30M',
    '89M 60S',
    '1.5h',
    '5400 seconds',
    '1 hour and 30 minutes',
    '1 hr, 30 mins',
    'PT1H30M',
    'pt90m',
    '90分钟',
    '01:30:00',
    '1:30:00.000',
    ' ９０m ',
  ])('reads %j', (text) => {
    expect(durationMs(text)).toBe(90 * 60_000);
  });

  it.each(['1.02:00:00', '1 day 02:00:00', '1 day, 2:00:00'])('reads the days in %j', (text) => {
    expect(readDuration(text)).toEqual({ months: 0, days: 1, ms: 2 * 3_600_000 });
  });

  it.each([
    ['15', 'no unit'],
    ['1M', 'minutes or months'],
    ['1Y6M', 'minutes or months'],
    ['1M 2d 3h', 'minutes or months'],
    ['1.5M', 'minutes or months'],
    ['-5m', 'negative'],
    ['2027-03-03T00:00:00Z', 'not a duration'],
    ['PT-5M', 'negative'],
    ['00:15', 'hours or minutes'],
    ['00:75:00', 'not a duration'],
    ['1:00:15:00', 'not a duration'],
    ['-00:15:00', 'negative'],
    ['1h30', 'not a duration'],
    ['1,5h', 'not a duration'],
    ['10²m', 'not a duration'],
    ['5 parsecs', 'not a duration'],
    ['P', 'not a duration'],
    ['', 'not a duration'],
    ['101 years', 'longer than'],
    ['1.5 months', 'part of a month'],
  ])('refuses %j', (text, cause) => {
    expect(() => readDuration(text)).toThrow(cause);
  });
});

describe('shift', () => {
  const noonAfterTheChange = Date.parse('2027-03-14T12:00:00-04:00');
  const before = (text: string) =>
    new Date(shift(noonAfterTheChange, readDuration(text), readZone('America/New_York'), -1));

  it('counts days by the calendar and hours by the clock', () => {
    expect(before('1d')).toEqual(new Date('2027-03-13T12:00:00-05:00'));
    expect(before('24h')).toEqual(new Date('2027-03-13T11:00:00-05:00'));
  });
});
