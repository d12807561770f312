import type { Command } from 'commander';
import type { Calendar, CalendarSource } from '#sdk/client';
import { collect, ifAbsentOption, ifVersionOption, type Preconditions } from './options';
import { readIcs } from './read-text';
import { remote } from './remote-command';
import { details, table } from './text';

interface PutOptions extends Pick<CalendarSource, 'workdays' | 'country' | 'region' | 'ics'> {
  holiday?: string[];
  extraWorkday?: string[];
  knownYear?: string[];
}

const COLUMNS = {
  NAME: 'name',
  WORKDAYS: 'workdays',
  HOLIDAYS: 'holidays',
  'KNOWN YEARS': 'knownYears',
};

function summaryOf(calendar: Calendar): Record<string, string | number> {
  return {
    name: calendar.name,
    workdays: calendar.workdays.join(),
    holidays: calendar.holidays.length,
    knownYears: calendar.knownYears?.join() ?? 'all',
    version: calendar.version,
  };
}

export function addCalendarCommands(calendars: Command): void {
  remote(calendars.command('list').description('list the calendars'), async ({ tminus, print }) => {
    const page = await tminus.calendars.list();
    print(page, table({ ...page, items: page.items.map(summaryOf) }, COLUMNS));
  });

  remote(calendars.command('get <name>').description("show a calendar's days"), async (call) => {
    const calendar = await call.tminus.calendars.get(call.subject);
    const days = {
      holidays: calendar.holidays.join(' '),
      extraWorkdays: calendar.extraWorkdays.join(' '),
    };
    call.print(calendar, details({ ...summaryOf(calendar), ...days }));
  });

  const put = calendars
    .command('put <name>')
    .description('create or replace a calendar')
    .addOption(ifAbsentOption())
    .addOption(ifVersionOption())
    .option('--country <code>', 'take the public holidays of this country: DE, CN')
    .option('--region <code>', 'and of this state: BY')
    .option('--ics <file>', 'take the holidays of an iCalendar file')
    .option('--workdays <days>', 'such as mon,tue,wed,thu,fri')
    .option('--holiday <date>', 'a day off; may be repeated', collect)
    .option('--extra-workday <date>', 'a make-up day; may be repeated', collect)
    .option('--known-year <year>', 'a year whose holidays are complete; may be repeated', collect);
  remote<PutOptions & Preconditions>(put, async ({ tminus, subject, options, print }) => {
    const { ics, holiday, extraWorkday, knownYear, ifAbsent, ifVersion, ...rest } = options;
    const source = {
      ...rest,
      ics: ics && (await readIcs(ics)),
      holidays: holiday,
      extraWorkdays: extraWorkday,
      knownYears: knownYear?.map(Number),
    };
    const calendar = await tminus.calendars.put(subject, source, { ifAbsent, ifVersion });
    print(calendar, details(summaryOf(calendar)));
  });

  remote(
    calendars.command('remove <name>').description('remove a calendar that is not in use'),
    async (call) => {
      const calendar = await call.tminus.calendars.remove(call.subject);
      call.print(calendar, `Removed the calendar ${calendar.name}.`);
    },
  );
}
