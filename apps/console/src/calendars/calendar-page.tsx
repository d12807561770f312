import { useQuery } from '@tanstack/react-query';
import { Pencil } from 'lucide-react';
import { DateTime } from 'luxon';
import type { ReactNode } from 'react';
import { useNavigate } from 'react-router';
import type { Calendar, ChangeOptions } from '#sdk/client';
import { api } from '../api/client';
import { dataOf, slowly } from '../api/query-client';
import { useMay } from '../session/session';
import { ChangeHistory } from '../settings/audit/change-history';
import { Time } from '../time/time';
import { ActionButtons } from '../ui/actions';
import { Columns } from '../ui/columns';
import { useRemoval } from '../ui/confirm-dialog';
import { Facts } from '../ui/facts';
import { useKeyed } from '../ui/keyed-path';
import { Loaded } from '../ui/loaded';
import { Notice } from '../ui/notice';
import { Page } from '../ui/page';
import { Section } from '../ui/section';
import { Stepper } from '../ui/stepper';
import { useFilters } from '../ui/use-filters';
import { useWords } from '../ui/words';
import { CalendarDialog } from './calendar-dialog';
import { useCalendarSummary } from './calendar-summary';
import { useCalendarTexts } from './texts';
import { knows } from './unknown-years';
import { YearGrid } from './year-grid';

function Year({ calendar }: { calendar: Calendar }): ReactNode {
  const t = useCalendarTexts();
  const filters = useFilters(['year']);
  const year = Number(/^\d{4}$/.exec(filters.values.year ?? '')?.[0] ?? DateTime.now().year);
  const stepper = (
    <Stepper
      previous={t.previousYear}
      next={t.nextYear}
      onStep={(step) => filters.set('year', String(year + step))}
    />
  );
  return (
    <Section title={String(year)} aside={stepper}>
      {!knows(calendar, year) && (
        <Notice tone="warning" mb="md" title={t.unknownYear(calendar.name, year)}>
          {t.unknownEffect}
        </Notice>
      )}
      <YearGrid calendar={calendar} year={year} />
    </Section>
  );
}

function CalendarDetails({ calendar }: { calendar: Calendar }): ReactNode {
  const t = useCalendarTexts();
  const words = useWords();
  const { place, workdays, knownYears } = useCalendarSummary()(calendar);
  return (
    <>
      <Section title={words.details}>
        <Facts
          facts={[
            [t.country, place],
            [t.workdays, workdays],
            [t.knownYears, knownYears],
            [t.updated, <Time value={calendar.updatedAt} />],
          ]}
        />
      </Section>
      <ChangeHistory target={`calendar:${calendar.name}`} />
    </>
  );
}

export function CalendarPage(): ReactNode {
  const t = useCalendarTexts();
  const words = useWords();
  const navigate = useNavigate();
  const removal = useRemoval();
  const { key: name } = useKeyed();
  const query = useQuery({
    queryKey: ['calendar', name],
    queryFn: ({ signal }) => api.calendars.get(name, { signal }),
    ...slowly(60_000),
  });
  const calendar = dataOf(query);
  const remove = (options: ChangeOptions): Promise<void> =>
    api.calendars.remove(name, options).then(() => navigate('/calendars'));

  const actions = useMay('administer') && calendar && (
    <ActionButtons
      actions={[
        {
          label: words.edit,
          icon: Pencil,
          dialog: (close) => <CalendarDialog calendar={calendar} onClose={close} />,
        },
        removal({ name, consequence: t.removal, version: calendar.version, remove }),
      ]}
    />
  );
  return (
    <Page title={name} parent={{ title: t.title, to: '/calendars' }} actions={actions}>
      <Loaded query={query}>
        {(found) => (
          <Columns side={<CalendarDetails calendar={found} />}>
            <Year calendar={found} />
          </Columns>
        )}
      </Loaded>
    </Page>
  );
}
