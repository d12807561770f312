import { Chip, Group, NativeSelect, SimpleGrid, Stack, TextInput } from '@mantine/core';
import type { ReactNode } from 'react';
import { TimeInput } from '../../time/time-input';
import { ZoneInput } from '../../time/zone-input';
import { choicesOf } from '../../ui/choices';
import type { Fields } from '../../ui/use-fields';
import { type JobValues, type Mode, MODES } from './job-values';
import { useFormTexts } from './texts';

export function ScheduleFields({ fields }: { fields: Fields<JobValues> }): ReactNode {
  const t = useFormTexts();
  const { values, text } = fields;
  const duration = (name: 'offset' | 'delay' | 'every'): ReactNode => (
    <TextInput required label={t[name]} description={t.durationHint} {...text(name)} />
  );
  const zone = <ZoneInput {...text('timeZone')} />;
  const inputs: Record<Mode, ReactNode> = {
    startTime: (
      <>
        <TimeInput required label={t.startTime} {...text('time')} />
        {zone}
        {duration('offset')}
        <NativeSelect label={t.side} data={choicesOf(t.sides)} {...text('side')} />
      </>
    ),
    at: (
      <>
        <TimeInput required label={t.at} {...text('time')} />
        {zone}
      </>
    ),
    delay: (
      <>
        {duration('delay')}
        {zone}
      </>
    ),
    cron: (
      <>
        <TextInput
          required
          label={t.cron}
          description={t.cronHint}
          spellCheck={false}
          {...text('cron')}
        />
        {zone}
      </>
    ),
    every: (
      <>
        {duration('every')}
        {zone}
      </>
    ),
    manual: null,
  };

  return (
    <Stack>
      <Chip.Group multiple={false} {...text('mode')}>
        <Group gap="xs" role="radiogroup" aria-label={t.when}>
          {MODES.map((mode) => (
            <Chip
              key={mode}
              name="mode"
              value={mode}
              radius="md"
              variant="outline"
              style={{ '--chip-padding': '0.75rem' }}
            >
              {t.modes[mode]}
            </Chip>
          ))}
        </Group>
      </Chip.Group>
      <SimpleGrid cols={{ base: 1, xs: 2 }}>{inputs[values.mode as Mode]}</SimpleGrid>
    </Stack>
  );
}
