import { readFileSync } from 'node:fs';
import { holidays, workdays } from 'chinese-days/dist/years/2026.json';
import { readCalendar } from './read-calendar';

const now = Date.UTC(2026, 5, 1);
const read = (input: object) => readCalendar(input, now);
const file = (...events: string[]) =>
  [
    'BEGIN:VCALENDAR',
    ...events.map((each) => `BEGIN:VEVENT\n${each}\nEND:VEVENT`),
    'END:VCALENDAR',
  ].join('\n');

it('reads days as people write them, and knows only their years', async () => {
  expect(await read({ workdays: ['Sunday', '周一', 'TU'], holidays: ['2027年5月3日'] })).toEqual({
    workdays: ['mon', 'tue', 'sun'],
    holidays: ['2027-05-03'],
    extraWorkdays: [],
    knownYears: [2027],
  });
  expect((await read({})).knownYears).toBeNull();
});

it("takes a country's holidays, its region's, and its working week", async () => {
  expect((await read({ country: 'germany', region: 'DE-BY' })).holidays).toContain('2027-01-06');
  expect((await read({ country: 'DE' })).holidays).not.toContain('2027-01-06');
  expect((await read({ country: 'IL' })).workdays).toEqual(['mon', 'tue', 'wed', 'thu', 'sun']);
});

it("has China's make-up days, and does not know a year that is not announced", async () => {
  const china = await readCalendar({ country: 'CN', holidays: ['2045-12-24'] }, Date.UTC(2045, 0));
  expect(china.extraWorkdays).toContain('2026-10-10');
  expect(china.holidays).toContain('2045-10-01');
  expect(china.knownYears).toContain(2026);
  expect(china.knownYears).not.toContain(2045);
});

it('reads a published file with make-up days', async () => {
  const ics = readFileSync(require.resolve('chinese-days/dist/years/2026.ics'), 'utf8');
  expect(await read({ ics })).toMatchObject({
    holidays: Object.keys(holidays).sort(),
    extraWorkdays: Object.keys(workdays).sort(),
    knownYears: [2026],
  });
});

it('reads repeating and loosely written events, and leaves out observances', async () => {
  const ics = file(
    'DTSTART:20261225\nRRULE:FREQ=YEARLY;COUNT=3\nEXDATE;VALUE=DATE:20271225',
    'DTSTART:20260430T160000Z\nDURATION:P2D',
    'DTSTART;VALUE=DATE:20260214\nDESCRIPTION:Observance\\nTo hide observances, go to Settings',
    'DTSTART:20260319\nDESCRIPTION:Celebración\\nPara ocultarlas, ve a Google Calendar > Festivos',
  );
  const { holidays } = await read({ ics: `\ufeff${ics}` });
  expect(holidays).toEqual(['2026-05-01', '2026-05-02', '2026-12-25', '2028-12-25']);
});

it.each([' \n', '\t\r\n', '\r'])('reads a file whose lines end in %j', async (end) => {
  const ics = file('DTSTART:20261225\nRRULE:FREQ=YEARLY;COUNT=2').replaceAll('\n', end);
  expect((await read({ ics })).holidays).toEqual(['2026-12-25', '2027-12-25']);
});

it('keeps the space before a fold', async () => {
  const ics = file('DTSTART:20261010\nSUMMARY:国庆 \r\n 班');
  expect((await read({ ics })).extraWorkdays).toEqual(['2026-10-10']);
});

it('joins a folded date in a file whose lines are all padded', async () => {
  const ics = file('DTSTART:202610\n 10').replace(/\r?\n/g, '  \r\n');
  expect((await read({ ics })).holidays).toEqual(['2026-10-10']);
});

it.each([
  [{ country: 'DE', region: 'XX' }, 'is not a region of DE'],
  [{ country: 'Atlantis' }, 'no holidays for'],
  [{ workdays: [] }, 'at least one day'],
  [{ holidays: ['03/04/2027'] }, 'is not a date'],
  [{ ics: 'https://example.com/holidays.ics' }, "the file's text"],
  [{ ics: file('DTSTART:20260101\nRRULE:FREQ=SECONDLY') }, 'repeats more than'],
])('refuses %j', (input, cause) => expect(read(input)).rejects.toThrow(cause));
