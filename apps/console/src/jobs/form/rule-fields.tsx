import { Accordion, NativeSelect, SimpleGrid, TextInput } from '@mantine/core';
import type { ReactNode } from 'react';
import { choicesOf } from '../../ui/choices';
import type { Fields } from '../../ui/use-fields';
import { useJobTexts } from '../texts';
import { hasRules, type JobValues } from './job-values';
import { useFormTexts } from './texts';

export function RuleFields({ fields }: { fields: Fields<JobValues> }): ReactNode {
  const t = useJobTexts();
  const { rules, byDefault } = useFormTexts();
  const { values, text } = fields;
  return (
    <Accordion variant="contained" defaultValue={hasRules(values) ? 'rules' : null}>
      <Accordion.Item value="rules" bg="var(--mantine-color-body)">
        <Accordion.Control>{rules}</Accordion.Control>
        <Accordion.Panel>
          <SimpleGrid cols={{ base: 1, xs: 2 }}>
            {(['attempts', 'priority'] as const).map((name) => (
              <TextInput
                key={name}
                type="number"
                label={t[name]}
                placeholder={byDefault}
                {...text(name)}
              />
            ))}
            {(['retryDelay', 'maxDelay', 'timeout', 'expiresAfter'] as const).map((name) => (
              <TextInput key={name} label={t[name]} placeholder={byDefault} {...text(name)} />
            ))}
            <NativeSelect
              label={t.misfire}
              data={choicesOf({ '': byDefault, ...t.misfires })}
              {...text('misfire')}
            />
            <NativeSelect
              label={t.overlap}
              data={choicesOf({ '': byDefault, ...t.overlaps })}
              {...text('overlap')}
            />
          </SimpleGrid>
        </Accordion.Panel>
      </Accordion.Item>
    </Accordion>
  );
}
