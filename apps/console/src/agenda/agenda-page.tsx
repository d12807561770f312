import { Button, Group, SegmentedControl, TextInput } from '@mantine/core';
import { DateTime } from 'luxon';
import { type ReactNode, useState } from 'react';
import { UnknownYears } from '../calendars/unknown-years';
import { usePreferences } from '../preferences/preferences';
import { GroupFilter } from '../settings/groups/group-inputs';
import { LOCAL_ZONE } from '../time/format';
import { zoneNamed } from '../time/zones';
import { choicesOf } from '../ui/choices';
import { TextFilter } from '../ui/filter-bar';
import { Page } from '../ui/page';
import { Stepper } from '../ui/stepper';
import { useFilters } from '../ui/use-filters';
import { useWords } from '../ui/words';
import { AgendaDay } from './agenda-day';
import { useAgendaTexts } from './texts';

const SPANS = { day: { days: 1, limit: 50 }, week: { days: 7, limit: 10 } };

interface DateInputProps {
  value: string;
  onChange: (date: string) => void;
}

/** A date is blank or in the year 2 while it is typed, so only a whole one is passed on. */
function DateInput({ value, onChange }: DateInputProps): ReactNode {
  const [typed, setTyped] = useState<string>();
  return (
    <TextInput
      type="date"
      min="1970-01-01"
      max="2199-12-31"
      mr="auto"
      aria-label={useAgendaTexts().date}
      value={typed ?? value}
      onChange={({ target }) => {
        setTyped(target.value);
        if (target.value && target.validity.valid) onChange(target.value);
      }}
      onBlur={() => setTyped(undefined)}
    />
  );
}

export function AgendaPage(): ReactNode {
  const t = useAgendaTexts();
  const words = useWords();
  const filters = useFilters(['span', 'date', 'group', 'handler']);
  const { date = '', group, handler } = filters.query;
  const span = filters.values.span === 'day' ? 'day' : 'week';
  const { days, limit } = SPANS[span];
  const zone = zoneNamed(usePreferences().timeMode === 'utc' ? 'UTC' : LOCAL_ZONE);
  const chosen = DateTime.fromISO(date, { zone });
  const first = chosen.isValid ? chosen : DateTime.now().setZone(zone);

  const spanChoice = (
    <SegmentedControl
      aria-label={t.span}
      data={choicesOf(t.spans)}
      value={span}
      onChange={(value) => filters.set('span', value)}
    />
  );
  return (
    <Page title={t.title} actions={spanChoice}>
      <UnknownYears />
      <Group gap="xs">
        <Stepper
          previous={t.earlier}
          next={t.later}
          onStep={(step) => filters.set('date', first.plus({ days: step * days }).toISODate())}
        />
        <Button variant="default" onClick={() => filters.set('date', null)}>
          {t.today}
        </Button>
        <DateInput value={first.toISODate() ?? ''} onChange={(day) => filters.set('date', day)} />
        <GroupFilter filters={filters} />
        <TextFilter filters={filters} name="handler" label={words.handler} />
      </Group>
      {Array.from({ length: days }, (_, index) => {
        const day = first.plus({ days: index }).startOf('day');
        return <AgendaDay key={day.toMillis()} day={day} filter={{ group, handler, limit }} />;
      })}
    </Page>
  );
}
