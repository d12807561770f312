import { Paper } from '@mantine/core';
import { Plus } from 'lucide-react';
import type { ReactNode } from 'react';
import type { Calendar } from '#sdk/client';
import { useMay } from '../session/session';
import { When } from '../time/time';
import { type Column, LoadedTable } from '../ui/data-table';
import { DialogButton } from '../ui/dialog-button';
import { Empty } from '../ui/empty';
import { keyedPath } from '../ui/keyed-path';
import { Named } from '../ui/named';
import { Page } from '../ui/page';
import { useWords } from '../ui/words';
import { CalendarDialog } from './calendar-dialog';
import { useCalendarSummary } from './calendar-summary';
import { useCalendarTexts } from './texts';
import { UnknownYears } from './unknown-years';
import { useCalendars } from './use-calendars';

export function CalendarsPage(): ReactNode {
  const t = useCalendarTexts();
  const words = useWords();
  const summaryOf = useCalendarSummary();
  const columns: Column<Calendar>[] = [
    {
      title: words.name,
      cell: (calendar) => (
        <Named
          to={keyedPath('calendars', { key: calendar.name })}
          name={calendar.name}
          note={summaryOf(calendar).place}
        />
      ),
    },
    { title: t.workdays, cell: (calendar) => summaryOf(calendar).workdays },
    { title: t.knownYears, cell: (calendar) => summaryOf(calendar).knownYears },
    { title: t.updated, tight: true, cell: ({ updatedAt }) => <When value={updatedAt} /> },
  ];
  const newCalendar = useMay('administer') && (
    <DialogButton icon={Plus} dialog={(close) => <CalendarDialog onClose={close} />}>
      {t.newCalendar}
    </DialogButton>
  );
  return (
    <Page title={t.title} actions={newCalendar}>
      <UnknownYears />
      <Paper>
        <LoadedTable
          query={useCalendars()}
          columns={columns}
          keyOf={({ name }) => name}
          empty={<Empty title={t.none} hint={t.noneHint} />}
        />
      </Paper>
    </Page>
  );
}
