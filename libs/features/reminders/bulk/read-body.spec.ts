import { readBody } from './read-body';

const read = (text, options = {}, type = 'text/csv') => readBody(Buffer.from(text), type, options);
const eventsIn = (...args) => read(...args).entries.map(({ fields }) => fields);

const CLEAN = `key,title,startTime,before,recipient
a,"Scan, left knee",2027-07-16 14:00,1d,ann@example.com
a,,,15m,bob@example.com
b,复诊,2027-08-03 09:30,,
`;
const EVENTS = [
  {
    key: 'a',
    title: 'Scan, left knee',
    startTime: '2027-07-16 14:00',
    reminders: [
      { before: '1d', recipient: 'ann@example.com' },
      { before: '15m', recipient: 'bob@example.com' },
    ],
  },
  { key: 'b', title: '复诊', startTime: '2027-08-03 09:30', reminders: [] },
];
const dated = (first, second) => CLEAN.replace('2027-07-16', first).replace('2027-08-03', second);

it.each([
  ['clean', CLEAN],
  ['a byte order mark and CRLF', `\ufeff${CLEAN.replaceAll('\n', '\r\n')}`],
  ['semicolons', `sep=;\n${CLEAN.replace(/,(?! )/g, ';')}`],
  ['UTF-16 and tabs', Buffer.from(`\ufeff${CLEAN.replace(/,(?! )/g, '\t')}`, 'utf16le')],
  ['a title and empty rows', `Visits in July,,,,\n\n${CLEAN},,,,\n\n`],
  ['other headings', CLEAN.replace('key,title,startTime', ' KEY ,标题,Start time')],
  ['a merged key', CLEAN.replace('a,,,', ',,,')],
  ['American dates', dated('7/16/27', '8/3/27')],
  ['German dates', dated('16.07.2027', '03.08.2027')],
])('reads a CSV with %s', (_name, text) => {
  expect(eventsIn(text)).toEqual(EVENTS);
});

it('asks which comes first, the day or the month, if no date shows it', () => {
  const text = 'key,start\na,03/04/2027 10:00';
  expect(read(text).faults).toMatchObject([
    { row: 2, detail: expect.stringContaining('dateOrder') },
  ]);
  expect(eventsIn(text, { dateOrder: 'dmy' })).toMatchObject([{ startTime: '2027-04-03 10:00' }]);
});

it('reads a serial date, a time of its own, several offsets and a message', () => {
  const text =
    'key,date,time,before,channel,quiet hours,Notes\n="007",46584,2 PM,1d; 1h,mail,22:00–8:00,x';
  const shared = { payload: { channel: 'mail' }, quietHours: { from: '22:00', to: '8:00' } };
  const reminders = ['1d', '1h'].map((before) => ({ ...shared, before }));
  expect(eventsIn(text)).toEqual([{ key: '007', startTime: '2027-07-16 2 PM', reminders }]);
  expect(read(text).ignoredColumns).toEqual(['Notes']);
});

it.each([
  ['2027-07-16 00:00:00', '14:00:00'],
  ['7/16/2027 12:00 AM', '14:00:00'],
  ['46584', '0.583333333'],
])('joins the date %s and the time %s', (date, time) => {
  const text = `key,date,time\na,${date},${time}`;
  expect(eventsIn(text)).toMatchObject([{ startTime: '2027-07-16 14:00:00' }]);
});

it.each([
  ['23:00-01:00,1d', 'span of time'],
  ['11:00-1:00,1d', 'span of time'],
  ['14:00,"1d, 2h"', 'one offset or several'],
])('does not guess what %s means', (cells, cause) => {
  const { faults } = read(`key,date,time,before\na,2027-07-16,${cells}`);
  expect(faults).toMatchObject([{ row: 2, detail: expect.stringContaining(cause) }]);
});

it('reads another charset only if it is named', () => {
  const gbk = Buffer.from('key,start,title\na,2027-07-16,\xb8\xb4\xd5\xef', 'latin1');
  expect(() => read(gbk)).toThrow('name its charset');
  expect(eventsIn(gbk, {}, 'text/csv; charset=GBK')).toMatchObject([{ title: '复诊' }]);
});

it('numbers faults by the rows of the spreadsheet', () => {
  const rows = [
    'a,"two\nlines",2027-07-16',
    '',
    'a,,2027-07-17',
    '1.38E+10,,2027-07-16',
    'c,x,y,z',
  ];
  expect(read(['key,title,start', ...rows].join('\n')).faults).toMatchObject([
    { row: 4, field: 'startTime' },
    { row: 5, field: 'key' },
    { row: 6, detail: expect.stringContaining('more cells') },
  ]);
});
