import {
  Chip,
  Group,
  NativeSelect,
  SimpleGrid,
  Stack,
  Text,
  Textarea,
  TextInput,
} from '@mantine/core';
import type { ReactNode } from 'react';
import { DayRuleFields, QuietHoursFields } from '../../time/day-rule-fields';
import { RuleInput } from '../../time/rule-input';
import { TimeInput } from '../../time/time-input';
import { ZoneInput } from '../../time/zone-input';
import { Fold } from '../../ui/fold';
import type { FormPart } from '../../ui/use-fields';
import type { JobValues } from './job-values';
import { hasOffset, type Mode, MODES, recurs } from './schedule-values';
import { useFormTexts } from './texts';

const RESTRICTIONS = ['calendar', 'atTime', 'quietFrom', 'notBefore', 'until', 'except'] as const;
const FOLDED = [...RESTRICTIONS, 'onDayOff', 'quietTo'] as const;

function Restrictions({ fields }: { fields: FormPart<JobValues> }): ReactNode {
  const t = useFormTexts();
  const { values, text } = fields;
  return (
    <Fold
      title={t.restrictions}
      startsOpen={RESTRICTIONS.some((name) => values[name] !== '')}
      hasNote={FOLDED.some((name) => fields.noteAt(name))}
    >
      <SimpleGrid cols={{ base: 1, xs: 2 }}>
        {values.mode === 'manual' ? (
          <>
            <QuietHoursFields fields={fields} />
            <ZoneInput {...text('timeZone')} />
          </>
        ) : (
          <DayRuleFields fields={fields} recurs={recurs(values)} hasOffset={hasOffset(values)} />
        )}
        {recurs(values) && (
          <>
            <TimeInput label={t.notBefore} {...text('notBefore')} />
            <TimeInput label={t.until} {...text('until')} />
            <Textarea
              resize="vertical"
              label={t.except}
              description={t.exceptHint}
              {...text('except')}
            />
          </>
        )}
      </SimpleGrid>
    </Fold>
  );
}

export function ScheduleFields({ fields }: { fields: FormPart<JobValues> }): ReactNode {
  const t = useFormTexts();
  const { values, text } = fields;
  const duration = (name: 'offset' | 'delay' | 'every'): ReactNode => (
    <TextInput
      required
      label={t[name]}
      description={name === 'every' ? t.durationHint : t.offsetHint}
      {...(name === 'offset' ? text(name, 'before', 'after') : text(name))}
    />
  );
  const modeNote = fields.noteAt('mode', t.modes);
  const zone = <ZoneInput {...text('timeZone')} />;
  const inputs: Record<Mode, ReactNode> = {
    startTime: (
      <>
        <TimeInput required label={t.startTime} {...text('time', 'at', 'startTime')} />
        {zone}
        {duration('offset')}
        <NativeSelect label={t.side} {...fields.choice('side', t.sides)} />
      </>
    ),
    at: (
      <>
        <TimeInput required label={t.at} {...text('time', 'at', 'startTime')} />
        {zone}
      </>
    ),
    delay: (
      <>
        {duration('delay')}
        {zone}
      </>
    ),
    debounce: (
      <>
        <TextInput required label={t.debounce} description={t.debounceHint} {...text('debounce')} />
        <TextInput label={t.maxWait} description={t.maxWaitHint} {...text('maxWait')} />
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
    rrule: (
      <>
        <RuleInput required {...text('rrule')} />
        <TimeInput label={t.startTime} {...text('time', 'at', 'startTime')} />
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
      {modeNote && (
        <Text size="xs" c="dimmed">
          {modeNote}
        </Text>
      )}
      <SimpleGrid cols={{ base: 1, xs: 2 }}>{inputs[values.mode as Mode]}</SimpleGrid>
      <Restrictions fields={fields} />
    </Stack>
  );
}
