import { Chip, Group, Input, SimpleGrid, Text, Textarea, TextInput } from '@mantine/core';
import type { ReactNode } from 'react';
import { useNavigate } from 'react-router';
import type { Calendar } from '#sdk/client';
import { api } from '../api/client';
import { announce } from '../api/use-change';
import { useSave } from '../api/use-save';
import { choicesOf } from '../ui/choices';
import { type Closable, Dialog } from '../ui/dialog';
import { FileField, textOf } from '../ui/file-field';
import { Form } from '../ui/form';
import { keyedPath } from '../ui/keyed-path';
import { datesIn, mergingLines } from '../ui/name-lists';
import { useWords } from '../ui/words';
import { sourceOf, valuesOf } from './calendar-values';
import { useCalendarTexts } from './texts';

/** Edits `calendar`, which must have been read with its file, or creates one. */
export function CalendarDialog({
  calendar,
  onClose,
}: Closable & { calendar?: Calendar }): ReactNode {
  const t = useCalendarTexts();
  const words = useWords();
  const navigate = useNavigate();
  const { fields, change } = useSave({
    record: calendar,
    valuesOf: (stored) => valuesOf(stored, t.storedFile),
    reload: ({ name }) => api.calendars.get(name),
    merge: mergingLines(['holidays', 'extraWorkdays'], datesIn),
    async save({ values }, options) {
      const { name } = await api.calendars.put(values.name.trim(), sourceOf(values), options);
      announce(words.saved);
      if (!calendar) await navigate(keyedPath('calendars', { key: name }));
    },
    onDone: onClose,
  });
  const { values, text, set, errorAt } = fields;

  return (
    <Dialog title={calendar?.name ?? t.newCalendar} size="lg" onClose={onClose}>
      <Form change={change} fields={fields} submit={words.save}>
        {!calendar && <TextInput required data-autofocus label={words.name} {...text('name')} />}
        <Input.Wrapper label={t.workdays} labelElement="div" description={t.workdaysHint}>
          <Chip.Group multiple value={values.workdays} onChange={(workdays) => set({ workdays })}>
            <Group gap={6} mb={5} role="group" aria-label={t.workdays}>
              {choicesOf(t.weekdays).map(({ value, label }) => (
                <Chip key={value} value={value} radius="md" variant="outline">
                  {label}
                </Chip>
              ))}
            </Group>
          </Chip.Group>
        </Input.Wrapper>
        <SimpleGrid cols={{ base: 1, xs: 2 }}>
          <TextInput label={t.country} description={t.countryHint} {...text('country')} />
          <TextInput label={t.region} description={t.regionHint} {...text('region')} />
          {(['holidays', 'extraWorkdays'] as const).map((name) => (
            <Textarea
              key={name}
              rows={4}
              resize="vertical"
              label={t[name]}
              description={t.datesHint}
              {...text(name)}
            />
          ))}
          <FileField
            label={t.file}
            accept=".ics,text/calendar"
            name={values.fileName}
            error={errorAt('ics')}
            onChange={(file) => set({ ics: file && textOf(file), fileName: file?.name })}
          />
          <TextInput
            label={t.completeYears}
            description={t.completeYearsHint}
            {...text('knownYears')}
          />
        </SimpleGrid>
        {calendar && <Text c="dimmed">{t.editEffect}</Text>}
      </Form>
    </Dialog>
  );
}
