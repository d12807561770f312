import { NativeSelect, TextInput } from '@mantine/core';
import type { ReactNode } from 'react';
import { useCalendars } from '../calendars/use-calendars';
import type { Fields, TextProps } from '../ui/use-fields';
import { type DayValues, quietHoursOf, type QuietValues } from './day-rules';
import { useTimeTexts } from './texts';

type Part<Values> = Pick<Fields<Values>, 'values'> & {
  text: (name: keyof Values, ...paths: string[]) => TextProps;
  choice: Fields<Values>['choice'];
};

/** Two cells of a form's grid. */
export function QuietHoursFields({ fields }: { fields: Part<QuietValues> }): ReactNode {
  const t = useTimeTexts();
  const { values, text } = fields;
  const required = quietHoursOf(values) !== undefined;
  return (
    <>
      <TextInput
        required={required}
        label={t.quietFrom}
        placeholder="22:00"
        {...text('quietFrom', 'quietHours', 'quietHours.from')}
      />
      <TextInput
        required={required}
        label={t.quietTo}
        placeholder="08:00"
        {...text('quietTo', 'quietHours.to')}
      />
    </>
  );
}

interface DayRuleFieldsProps {
  fields: Part<DayValues>;
  recurs?: boolean;
  hasOffset?: boolean;
}

/** Cells of a form's grid. */
export function DayRuleFields({ fields, recurs, hasOffset }: DayRuleFieldsProps): ReactNode {
  const t = useTimeTexts();
  const { values, text } = fields;
  const names = useCalendars().data?.items.map(({ name }) => name) ?? [];
  const calendars = [...new Set([...names, values.calendar])].filter(Boolean);
  return (
    <>
      <NativeSelect
        label={t.calendar}
        {...fields.choice('calendar', { '': t.noCalendar })}
        data={[{ value: '', label: t.noCalendar }, ...calendars]}
      />
      <NativeSelect
        label={t.onDayOff}
        disabled={!values.calendar}
        {...fields.choice('onDayOff', { '': recurs ? t.skip : t.stay, ...t.shifts })}
      />
      <QuietHoursFields fields={fields} />
      {hasOffset && (
        <TextInput
          label={t.atTime}
          description={t.atTimeHint}
          placeholder="17:00"
          {...text('atTime')}
        />
      )}
    </>
  );
}
