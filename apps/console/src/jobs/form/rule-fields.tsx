import { NativeSelect, SimpleGrid, TextInput } from '@mantine/core';
import type { ReactNode } from 'react';
import { Fold } from '../../ui/fold';
import type { Fields } from '../../ui/use-fields';
import { useJobTexts } from '../texts';
import { hasRules, type JobValues, RULE_FIELDS } from './job-values';
import { useFormTexts } from './texts';

/** Where the API has the fields that it does not call as the form does. */
const PATHS: Record<string, string[]> = {
  attempts: ['retry.attempts'],
  retryDelay: ['retry.delay'],
  maxDelay: ['retry.maxDelay'],
};

export function RuleFields({ fields }: { fields: Fields<JobValues> }): ReactNode {
  const t = useJobTexts();
  const { rules, byDefault, serialKeyHint } = useFormTexts();
  const { values, text } = fields;
  return (
    <Fold
      title={rules}
      startsOpen={hasRules(values)}
      hasNote={RULE_FIELDS.some((name) => fields.noteAt(name))}
    >
      <SimpleGrid cols={{ base: 1, xs: 2 }}>
        {(['attempts', 'priority'] as const).map((name) => (
          <TextInput
            key={name}
            type="number"
            label={t[name]}
            placeholder={byDefault}
            {...text(name, ...(PATHS[name] ?? []))}
          />
        ))}
        {(['retryDelay', 'maxDelay', 'timeout', 'expiresAfter'] as const).map((name) => (
          <TextInput
            key={name}
            label={t[name]}
            placeholder={byDefault}
            {...text(name, ...(PATHS[name] ?? []))}
          />
        ))}
        <NativeSelect
          label={t.misfire}
          {...fields.choice('misfire', { '': byDefault, ...t.misfires })}
        />
        <NativeSelect
          label={t.overlap}
          {...fields.choice('overlap', { '': byDefault, ...t.overlaps })}
        />
        <TextInput label={t.serialKey} description={serialKeyHint} {...text('serialKey')} />
      </SimpleGrid>
    </Fold>
  );
}
