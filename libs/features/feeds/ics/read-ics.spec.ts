import { readZone } from '#schedule';
import { pacer } from '../pacer';
import { occurrencesOf } from './meeting';
import { readIcs } from './read-ics';

const WINDOW = { from: Date.parse('2027-01-01'), to: Date.parse('2028-01-01') };

/** Lines are separated by spaces, and `_` stands for a space. */
const lines = (text: string) => text.trim().split(/\s+/).join('\r\n').replaceAll('_', ' ');
const event = (text: string) => `BEGIN:VEVENT\r\n${lines(`${text} UID:one`)}\r\nEND:VEVENT`;
const file = (...parts: string[]) => ['BEGIN:VCALENDAR', ...parts, 'END:VCALENDAR'].join('\r\n');
const read = (text: string) => readIcs(text, readZone('Asia/Shanghai'), WINDOW, pacer());

async function startsIn(text: string): Promise<string> {
  const { meetings, problems } = await read(text);
  expect(problems).toEqual([]);
  return meetings
    .flatMap((meeting) => [...occurrencesOf(meeting, WINDOW)])
    .map(({ startTime }) => new Date(startTime).toISOString().slice(5, 16))
    .sort()
    .join(' ');
}

const DAILY = 'DTSTART;TZID=Europe/Berlin:20270327T090000 RRULE:FREQ=DAILY;COUNT=3';
const SECOND = 'RECURRENCE-ID:20270328T070000Z';

it.each([
  ['', '03-14T23:00 03-21T23:00 03-28T22:00'],
  [' EXDATE:20270328T220000Z', '03-14T23:00 03-21T23:00'],
  [';BYDAY=SU', '03-14T23:00 03-21T23:00 03-28T23:00'],
  [' EXDATE:20270328T230000Z', '03-14T23:00 03-21T23:00'],
])(
  "keeps a series in UTC at the calendar's local time, if '%s' fits that",
  async (more, starts) => {
    const series = event(`DTSTART:20270314T230000Z RRULE:FREQ=WEEKLY;COUNT=3${more}`);
    const zone = 'X-WR-TIMEZONE:Europe/Berlin';
    expect(await startsIn(file(zone, series))).toBe(starts);
  },
);

describe('the starts of', () => {
  it.each([
    ['a floating time', ['DTSTART:20270301T090000'], '03-01T01:00'],
    ['a date that is not marked as one', ['DTSTART:20270302'], '03-01T16:00'],
    ['a series across a clock change', [DAILY], '03-27T08:00 03-28T07:00 03-29T07:00'],
    [
      'a repeated rule',
      [`${DAILY} rrule:FREQ=DAILY;COUNT=3`],
      '03-27T08:00 03-28T07:00 03-29T07:00',
    ],
    [
      'exclusions in UTC and by date',
      [`${DAILY} EXDATE:20270328T070000Z EXDATE;VALUE=DATE:20270329`],
      '03-27T08:00',
    ],
    ['floating exclusions', [`${DAILY} EXDATE:20270327T090000,20270329T090000,`], '03-28T07:00'],
    ['an excluding rule', [`${DAILY} EXRULE:FREQ=WEEKLY;BYDAY=SA,SU`], '03-29T07:00'],
    [
      'added dates and periods',
      [
        'DTSTART:20270301T090000Z RDATE;VALUE=PERIOD:20270305T100000Z/PT1H RDATE:20270301T090000Z,20270309',
      ],
      '03-01T09:00 03-05T10:00 03-09T09:00',
    ],
    [
      'two rules, and a start that neither matches',
      [
        'DTSTART:20270301T090000Z RRULE:FREQ=WEEKLY;BYDAY=TU;COUNT=1 RRULE:FREQ=WEEKLY;BYDAY=FR;COUNT=1',
      ],
      '03-01T09:00 03-02T09:00 03-05T09:00',
    ],
    [
      'a rule with idle parts',
      ['DTSTART:20270301T090000Z RRULE:FREQ=DAILY;COUNT=-1;BYDAY=;UNTIL=20270302;'],
      '03-01T09:00 03-02T09:00',
    ],
    ['a large count', ['DTSTART:20240101T090000Z RRULE:FREQ=DAILY;COUNT=1097'], '01-01T09:00'],
    [
      'a birthday from before 1970',
      ['DTSTART;VALUE=DATE:19650704 RRULE:FREQ=YEARLY'],
      '07-03T16:00',
    ],
    [
      "Exchange's all-day series, whose times are midnights",
      [
        'DTSTART;VALUE=DATE:20270701 RRULE:FREQ=WEEKLY;UNTIL=20270714T230000Z',
        'RECURRENCE-ID;TZID=GMT_Standard_Time:20270708T000000 DTSTART;VALUE=DATE:20270709',
      ],
      '06-30T16:00 07-08T16:00 07-14T16:00',
    ],
    [
      'the latest version of a moved occurrence',
      [
        `${SECOND} DTSTART:20270402T100000Z SEQUENCE:2`,
        DAILY,
        `${SECOND} DTSTART:20270401T100000Z SEQUENCE:1`,
      ],
      '03-27T08:00 03-29T07:00 04-02T10:00',
    ],
    [
      'a change to this and future occurrences',
      [
        DAILY,
        'RECURRENCE-ID;TZID=Europe/Berlin;RANGE=THISANDFUTURE:20270328T090000 DTSTART:20270404T080000Z',
      ],
      '03-27T08:00 04-04T08:00 04-05T08:00',
    ],
    ['a cancelled occurrence', [DAILY, `${SECOND} STATUS:CANCELLED`], '03-27T08:00 03-29T07:00'],
    [
      'a cancelled rest',
      [DAILY, 'RECURRENCE-ID;RANGE=THISANDFUTURE:20270328T070000Z STATUS:CANCELLED'],
      '03-27T08:00',
    ],
    ['a cancelled series', [DAILY, `${DAILY} SEQUENCE:1 STATUS:CANCELLED`], ''],
    ['an occurrence without its series', [`${SECOND} DTSTART:20270328T080000Z`], '03-28T08:00'],
    ['a duplicate', ['DTSTART:20270301T090000Z', 'DTSTART:20270301T090000Z'], '03-01T09:00'],
  ])('%s', async (_kind, events, starts) => {
    expect(await startsIn(file(...events.map(event)))).toBe(starts);
  });
});

describe('zones', () => {
  it.each([
    ['"W._Europe_Standard_Time"', '07-01T07:00'],
    ['/mozilla.org/2005/America/Toronto', '07-01T13:00'],
    ['(UTC+01:00)_Amsterdam,_Berlin,_Bern', '07-01T07:00'],
    ['GMT+05:30', '07-01T03:30'],
    ['CET', '07-01T07:00'],
  ])('knows %s with no definition', async (name, start) => {
    expect(await startsIn(file(event(`DTSTART;TZID=${name}:20270701T090000`)))).toBe(start);
  });

  const defined = (name: string) =>
    lines(`BEGIN:VTIMEZONE TZID:${name}
      BEGIN:STANDARD DTSTART:16010101T020000 TZOFFSETFROM:-0400 TZOFFSETTO:-0500
      RRULE:FREQ=YEARLY;BYDAY=1SU;BYMONTH=11 END:STANDARD
      BEGIN:DAYLIGHT DTSTART:16010101T020000 TZOFFSETFROM:-0500 TZOFFSETTO:-0400
      RRULE:FREQ=YEARLY;BYDAY=2SU;BYMONTH=3 END:DAYLIGHT END:VTIMEZONE`);
  const twoDays = (name: string) =>
    event(`DTSTART;TZID=${name}:20270313T090000 RRULE:FREQ=DAILY;COUNT=2`);

  it("follows a file's own definition of a name that it does not know", async () => {
    const name = 'Customized_Time_Zone';
    expect(await startsIn(file(twoDays(name), defined(name)))).toBe('03-13T14:00 03-14T13:00');
  });

  it('prefers its own data for a name that it knows', async () => {
    const name = 'Asia/Tokyo';
    expect(await startsIn(file(defined(name), twoDays(name)))).toBe('03-13T00:00 03-14T00:00');
  });
});

describe('a file', () => {
  const titled = file(
    'BEGIN:VEVENT',
    'DTSTART:2027030\r\n 1T090000Z',
    'SUMMARY:周会\\, a\r\n\tgain',
    'stray text',
    'END:VEVENT',
  );

  it.each(['\r\n', '\n', '\r'])('is read with a byte order mark, folds and %j', async (end) => {
    const { meetings } = await read(`\uFEFF${titled.replaceAll('\r\n', end)}${end}`);
    expect(meetings).toMatchObject([{ series: { title: '周会, again' } }]);
  });

  it.each(['', ' ', ' \t'])('keeps its folded values if each line ends in %j', async (padding) => {
    const folded = file(
      event(
        'UID:fol _ded SUMMARY:Two_ _words DTSTART:2027030 _1T090000Z ATTENDEE:mailto:li@exa _mple.com',
      ),
    );
    const { meetings } = await read(folded.replaceAll('\r\n', `${padding}\r\n`));
    expect(meetings).toMatchObject([
      { uid: 'folded', series: { title: 'Two words', attendees: ['li@example.com'] } },
    ]);
  });

  it.each([
    [titled.slice(0, -3), /cut off/],
    [`${titled}\r\n${titled.slice(0, 40)}`, /cut off/],
    [`${titled.slice(0, titled.indexOf('END:VEVENT'))}${titled}`, /cut off/],
    ['<!doctype html>', /a web page/],
    ['', /not an iCalendar file/],
    [titled.replaceAll('\r\n', ' '), /damaged lines/],
    [titled.replaceAll('\r\n', '\\r\\n'), /damaged lines/],
    [titled.replaceAll('\r\n', '<br />\r\n'), /damaged lines/],
    [titled.replaceAll('\r\n', '\r\n  '), /damaged lines/],
    [file('VERSION:2.0', event(DAILY).replace(/^(?=\w)/gm, '  ')), /damaged lines/],
    [file(event(DAILY).replace('DTSTART', '  DTSTART')), /damaged lines/],
    [file(event(DAILY) + event(DAILY)), /damaged lines/],
  ])('is refused as a whole: %#', async (text, cause) => {
    await expect(read(text)).rejects.toThrow(cause);
  });

  it('is read if a text quotes a calendar, or another calendar follows on its last line', async () => {
    const quoting = file(event('DTSTART:20270302T090000Z DESCRIPTION:See_BEGIN:VEVENT'));
    expect(await startsIn(quoting + titled)).toBe('03-01T09:00 03-02T09:00');
  });

  it.each([
    ['DTSTART:20270230T090000Z', /not a date/],
    ['SUMMARY:No_start', /no DTSTART/],
    ['DTSTART;TZID=Nowhere:20270301T090000', /"Nowhere" is not known/],
    ['DTSTART:20270301T090000Z RRULE:FREQ=SOMETIMES', /FREQ takes/],
  ])('keeps its other events beside %s', async (bad, cause) => {
    const { meetings, problems } = await read(file(event(`UID:bad ${bad}`), event(DAILY)));
    expect(meetings.map(({ uid }) => uid)).toEqual(['one']);
    expect(problems).toMatchObject([{ uid: 'bad', message: expect.stringMatching(cause) }]);
  });
});

it('reads attendees and alarms', async () => {
  const alarm = (text: string) => `BEGIN:VALARM ${text} END:VALARM`;
  const { meetings } = await read(
    file(
      event(`DTSTART:20270301T090000Z DTEND:20270301T100000Z
        ATTENDEE;CN="Li:_Wei";PARTSTAT=ACCEPTED:MAILTO:Li@example.com ATTENDEE:mailto:li@example.com
        ATTENDEE;PARTSTAT=DECLINED:mailto:no@example.com ATTENDEE;CUTYPE=ROOM:mailto:room@example.com
        ATTENDEE;EMAIL=ann@example.com:urn:uuid:1 ATTENDEE:invalid:nomail
        ${alarm('TRIGGER:-P0DT0H30M0S REPEAT:1 DURATION:PT10M')} ${alarm('TRIGGER;RELATED=END:-PT5M')}
        ${alarm('TRIGGER;VALUE=DATE-TIME:20270301T070000Z')} ${alarm('TRIGGER:soon')}
        ${alarm('ACTION:NONE TRIGGER;VALUE=DATE-TIME:19760401T005545Z')}`),
    ),
  );
  const { attendees, alarms } = meetings[0].series;
  expect(attendees).toEqual(['ann@example.com', 'li@example.com']);
  expect(alarms.map(({ offsetMs }) => offsetMs / 60_000)).toEqual([-30, -20, 55, -120]);
});
