import { datesIn } from '../apps/console/src/ui/name-lists';
import { useConsole } from './support/console';
import {
  button,
  choose,
  field,
  link,
  openDialog,
  rowOf,
  section,
  submitDialog,
} from './support/controls';

const { cluster, visit } = useConsole();

const fileOf = (name: string, content: string) => ({
  name,
  mimeType: 'text/plain',
  buffer: Buffer.from(content),
});

const icsOf = (...events: string[][]) =>
  [
    'BEGIN:VCALENDAR',
    'VERSION:2.0',
    ...events.flatMap((lines) => ['BEGIN:VEVENT', ...lines, 'END:VEVENT']),
    'END:VCALENDAR',
  ].join('\r\n');

// It knows only 2097, in which 4 March is a Monday.
beforeAll(() => cluster.api.put('/calendars/office', { holidays: ['2097-03-05'] }));

it.each([
  ['2097-03-05, 2097-03-06 2097/3/7;', ['2097-03-05', '2097-03-06', '2097/3/7']],
  ['2097年3月5日、2097年3月6日', ['2097年3月5日', '2097年3月6日']],
  ['2097-03-05 09:00 UTC，2097-03-06 09:00', ['2097-03-05 09:00 UTC', '2097-03-06 09:00']],
  ['March 5, 2097 at 9:00 AM\nWed, 2097-03-06', ['March 5, 2097 at 9:00 AM', 'Wed, 2097-03-06']],
])('reads the dates in %j', (text, dates) => expect(datesIn(text)).toEqual(dates));

it('makes a calendar from a file, and keeps the file when a day is added', async () => {
  const ics = icsOf(['UID:1', 'SUMMARY:Spring day', 'DTSTART;VALUE=DATE:20970306']);
  const page = await visit('/calendars');
  await page.getByText('The calendar office does not know the holidays of').waitFor();
  await openDialog(page, 'New calendar');
  await field(page, 'Name').fill('shop');
  await field(page, 'iCalendar file of holidays').setInputFiles(fileOf('days.ics', ics));
  await page.getByText('days.ics').waitFor();
  await submitDialog(page, 'Save');
  await page.getByRole('heading', { name: 'shop' }).waitFor();

  await page.goto('/calendars/view?key=shop&year=2097');
  await openDialog(page, 'Edit');
  await field(page, 'Make-up working days').fill('2097-03-09, 2097-03-16');
  await field(page, 'Other complete years').fill('２０９５；2096');
  await submitDialog(page, 'Save');
  expect((await cluster.api.get('/calendars/shop')).source.knownYears).toEqual([2095, 2096]);
  await page.locator('[datetime="2097-03-09"][title="Make-up working day"]').waitFor();
  expect(await page.getByTitle('Holiday').getAttribute('datetime')).toBe('2097-03-06');
});

it('schedules by a rule, and shows what was moved and what is provisional', async () => {
  const page = await visit('/jobs/new');
  await field(page, 'Handler').fill('work');
  await field(page, 'Key').fill('report');
  await field(page, 'Tags').fill('finance');
  await page.getByText('Recurrence', { exact: true }).click();
  await field(page, 'Recurrence rule').fill('FREQ=YEARLY');
  await field(page, 'Start time').fill('2097-03-05 09:00');
  await button(page, 'Working days, quiet hours and limits').click();
  await field(page, 'Calendar').selectOption('office');
  await field(page, 'On a day off').selectOption('next');
  await field(page, 'Until').fill('2098-12-31');
  const times = section(page, 'Preview').getByRole('listitem');
  await times.filter({ hasText: '2097-03-06' }).waitFor();
  await times.nth(2).waitFor({ state: 'detached' });
  expect(await times.filter({ hasText: 'Provisional' }).innerText()).toMatch(/^2098-03-05/);
  await button(page, 'Create').click();
  await section(page, 'Runs').getByText('Moved for a day off from 2097-03-05 09:00:00').waitFor();
  expect((await cluster.api.get('/jobs/key:report')).tags).toEqual(['finance']);

  await page.goto('/agenda?date=2097-03-04&handler=work');
  const wednesday = section(page, 'Wednesday, March 6, 2097');
  await wednesday.getByText('Moved for a day off from').waitFor();
  await link(page, 'report').click();
  await page.getByText('Why it was moved').waitFor();

  await page.goto('/agenda?date=2097-11-25&span=day&handler=work');
  await field(page, 'Date').pressSequentially('03042098');
  await page.waitForURL(/date=2098-03-04/);
  await page.getByText('Nothing is due').waitFor();
  await button(page, 'Later').click();
  await rowOf(page, 'report').getByText('Provisional').waitFor();
});

const quietHours = { from: '22:00', to: '08:00' };

it.each([
  {
    rrule: 'DTSTART:20970304T090000\nRRULE:FREQ=DAILY',
    notBefore: '2097-03-05 00:00',
    until: '2097-12-31',
    except: ['2097-03-07', '2097-03-08'],
    onDayOff: 'previous',
  },
  { startTime: '2097-03-06 10:00', before: '1 business day', atTime: '17:00', allowPast: true },
])('keeps the rest of a schedule when one field is edited: %#', async (fields) => {
  const schedule = { ...fields, calendar: 'office', quietHours, timeZone: 'Europe/Berlin' };
  const { id } = await cluster.api.post('/jobs', { handler: 'other', schedule });
  const page = await visit(`/jobs/${id}/edit`);
  await field(page, 'Quiet until').fill('07:00');
  await button(page, 'Save').click();
  await page.getByText('Quiet hours 22:00–07:00').waitFor();
  expect((await cluster.api.get(`/jobs/${id}`)).schedule).toEqual({
    ...schedule,
    quietHours: { ...quietHours, to: '07:00' },
  });
});

it('makes a series, moves and cancels occurrences, and keeps them through an edit', async () => {
  const page = await visit('/events');
  await openDialog(page, 'New event');
  await field(page, 'Key').fill('visit');
  await field(page, 'Start time').fill('2097-03-06 10:00');
  await choose(page, 'Common rules', 'Every two weeks');
  await field(page, 'Offset').fill('1 business day');
  await button(page, 'Zone, language, working days and quiet hours').click();
  await field(page, 'Language').fill('zh-CN');
  await field(page, 'Calendar').selectOption('office');
  await field(page, 'Time of day').fill('17:00');
  await submitDialog(page, 'Create');
  await section(page, 'Occurrences').getByText('2097-03-04 17:00:00').waitFor();

  await choose(page, 'Actions: 2097-03-20 10:00:00', 'Move or rename this one');
  await page.locator('[role=dialog]:focus-within').waitFor();
  await field(page, 'New start time').fill('2097-03-21 11:00');
  const theirs = { occurrence: '2097-03-20', startTime: '2097-03-22 15:00' };
  await cluster.api.patch('/events/visit', { exceptions: [theirs] });
  await button(page, 'Save').click();
  await page.getByText('Somebody else changed this to: 2097-03-22 15:00').waitFor();
  await submitDialog(page, 'Save');
  await choose(page, 'Actions: 2097-04-03 10:00:00', 'Cancel this one');
  await submitDialog(page, 'Cancel this one');
  await section(page, 'Exceptions').getByText('Cancelled').waitFor();

  await openDialog(page, 'Edit');
  await field(page, 'Start time').fill('2097-03-06 09:00');
  await field(page, 'Recipient').fill('patient-7');
  await submitDialog(page, 'Save');
  expect(await cluster.api.get('/events/visit')).toMatchObject({
    rrule: 'FREQ=WEEKLY;INTERVAL=2',
    exceptions: [
      { occurrence: '2097-03-20T01:00:00.000Z', startTime: '2097-03-21T03:00:00.000Z' },
      { occurrence: '2097-04-03T01:00:00.000Z', cancelled: true },
    ],
    reminders: [{ recipient: 'patient-7', locale: 'zh-CN', calendar: 'office', atTime: '17:00' }],
  });

  await choose(page, 'Actions: exception 2097-04-03 09:00:00', 'Undo');
  await section(page, 'Occurrences').getByText('2097-04-03 09:00:00').waitFor();

  await cluster.api.patch('/events/visit', {
    exceptions: [{ occurrence: '2097-04-03', title: 'Check-up' }],
  });
  await page.reload();
  await choose(page, 'Actions: 2097-04-03 09:00:00', 'Move or rename this one');
  await page.locator('[role=dialog]:focus-within').waitFor();
  await field(page, 'Title').clear();
  await submitDialog(page, 'Save');
  expect((await cluster.api.get('/events/visit')).exceptions).toEqual([]);
});

it('shows the errors of a CSV by row, and imports it only after a dry run', async () => {
  const csvOf = (start: string) =>
    fileOf(
      'visits.csv',
      `key,startTime,before,room\ncsv-1,2097-03-06 10:00,1h,A\ncsv-2,${start},1h,B`,
    );
  const page = await visit('/events?search=csv-');
  const dialog = page.getByRole('dialog');
  await openDialog(page, 'Import');
  await field(page, 'CSV or JSON file').setInputFiles(csvOf('2097-02-30 10:00'));
  expect(await rowOf(page, 'startTime').innerText()).toMatch(/^3\s/);
  expect(await dialog.getByRole('button', { name: 'Import' }).isDisabled()).toBe(true);

  await field(page, 'CSV or JSON file').setInputFiles(csvOf('2097-02-28 10:00'));
  await dialog.getByText('These columns are ignored: room').waitFor();
  expect((await cluster.api.get('/events?search=csv-')).items).toEqual([]);
  await submitDialog(page, 'Import');
  await rowOf(page, 'csv-2').getByText('2097-02-28 10:00:00').waitFor();
});

it('previews a feed, shows what it could not read, and leaves its events to it', async () => {
  const ics = icsOf(
    ['UID:daily', 'SUMMARY:Stand-up', 'DTSTART:20200101T090000', 'RRULE:FREQ=WEEKLY'],
    ['UID:broken', 'SUMMARY:Broken', 'DTSTART:never'],
  );
  const page = await visit('/feeds');
  await openDialog(page, 'New feed');
  await field(page, 'Name').fill('team');
  await field(page, 'Source').selectOption('ics');
  await field(page, 'iCalendar file').setInputFiles(fileOf('team.ics', ics));
  await button(page, 'Preview').click();
  await rowOf(page, 'Stand-up').first().getByText('09:00:00').waitFor();
  await submitDialog(page, 'Save');
  await page.getByText('Up to date').waitFor();
  await page.getByText('Problems with 1 event').waitFor();

  await openDialog(page, 'Edit');
  await field(page, 'Subject').fill('Mine');
  const [own, theirs] = [{ before: '15m' }, { before: '15m', attendees: true }];
  await cluster.api.put('/feeds/team', { timeZone: 'Asia/Shanghai', reminders: [own, theirs] });
  await button(page, 'Save').click();
  await page.getByText('Somebody else changed this after you opened it').waitFor();
  await submitDialog(page, 'Save');
  expect(await cluster.api.get('/feeds/team')).toMatchObject({
    reminders: [{ ...own, payload: { subject: 'Mine' } }, theirs],
  });

  await link(page, 'Stand-up').click();
  await page.getByText('can be changed only through').waitFor();
  expect(await button(page, 'Edit').count()).toBe(0);
});
