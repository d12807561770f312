import { Autocomplete, Fieldset, SimpleGrid, Text, TextInput } from '@mantine/core';
import type { ReactNode } from 'react';
import type { HandlerLimits } from '#sdk/client';
import { api } from '../api/client';
import { announce } from '../api/use-change';
import { useSave } from '../api/use-save';
import { type Closable, Dialog } from '../ui/dialog';
import { Form } from '../ui/form';
import { type FormPart, unlessBlank } from '../ui/use-fields';
import { useWords } from '../ui/words';
import { useHandlerNames } from '../workers/use-workers';
import { useLimitTexts } from './texts';

/** The names of the form's values, for the limits in all and for those of each group. */
const NAMES = {
  overall: ['atOnce', 'count', 'per'],
  perGroup: ['groupAtOnce', 'groupCount', 'groupPer'],
} as const;

type Scope = keyof typeof NAMES;
type Values = Record<'name' | (typeof NAMES)[Scope][number], string>;
type Limits = NonNullable<Parameters<typeof api.limits.put>[1]['perGroup']>;

function valuesOf(limits: HandlerLimits | undefined): Values {
  const group = limits?.perGroup;
  return {
    name: limits?.handler ?? '',
    atOnce: String(limits?.concurrency ?? ''),
    count: String(limits?.rate?.count ?? ''),
    per: limits?.rate?.per ?? '',
    groupAtOnce: String(group?.concurrency ?? ''),
    groupCount: String(group?.rate?.count ?? ''),
    groupPer: group?.rate?.per ?? '',
  };
}

/** The API reads numbers from text, and names the field of one that it cannot read. */
function limitsIn(values: Values, scope: Scope): Limits {
  const [concurrency, count, per] = NAMES[scope].map((name) => unlessBlank(values[name]));
  return { concurrency, rate: (count ?? per) && { count, per } } as Limits;
}

function LimitFields({ fields, scope }: { fields: FormPart<Values>; scope: Scope }): ReactNode {
  const t = useLimitTexts();
  const [atOnce, count, per] = NAMES[scope];
  const { text } = scope === 'perGroup' ? fields.under('perGroup') : fields;
  return (
    <Fieldset legend={t[scope]}>
      <SimpleGrid cols={3} spacing="xs">
        <TextInput label={t.concurrency} inputMode="numeric" {...text(atOnce, 'concurrency')} />
        <TextInput label={t.rateCount} inputMode="numeric" {...text(count, 'rate.count')} />
        <TextInput label={t.ratePer} placeholder="1m" {...text(per, 'rate.per')} />
      </SimpleGrid>
    </Fieldset>
  );
}

export function LimitsDialog({
  limits,
  onClose,
}: { limits?: HandlerLimits } & Closable): ReactNode {
  const t = useLimitTexts();
  const words = useWords();
  const handlers = useHandlerNames();
  const { fields, change } = useSave({
    record: limits,
    valuesOf,
    reload: ({ handler }) => api.limits.get(handler),
    save: ({ values }, options) => {
      const body = { ...limitsIn(values, 'overall'), perGroup: limitsIn(values, 'perGroup') };
      return api.limits.put(values.name.trim(), body, options).then(() => announce(words.saved));
    },
    onDone: onClose,
  });

  return (
    <Dialog title={limits ? t.limitsOf(limits.handler) : t.newLimits} onClose={onClose}>
      <Form change={change} fields={fields} submit={words.save}>
        {!limits && (
          <Autocomplete
            required
            label={words.handler}
            data={handlers}
            {...fields.text('name', 'handler')}
          />
        )}
        <LimitFields fields={fields} scope="overall" />
        <LimitFields fields={fields} scope="perGroup" />
        <Text c="dimmed">{t.blankIsNone}</Text>
      </Form>
    </Dialog>
  );
}
