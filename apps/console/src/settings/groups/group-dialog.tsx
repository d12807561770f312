import { Checkbox, NativeSelect, Stack, Textarea, TextInput } from '@mantine/core';
import type { ReactNode } from 'react';
import type { Group } from '#sdk/client';
import { api } from '../../api/client';
import { announce } from '../../api/use-change';
import { useSave } from '../../api/use-save';
import { type Closable, Dialog } from '../../ui/dialog';
import { Form } from '../../ui/form';
import { mergingLines } from '../../ui/name-lists';
import { useWords } from '../../ui/words';
import { AllowList } from './allow-list';
import { changesOf, valuesOf } from './group-values';
import { useGroupTexts } from './texts';

const LISTS = ['handlers', 'channels', 'queues'] as const;

/** Edits `group`, or creates one. */
export function GroupDialog({ group, onClose }: Closable & { group?: Group }): ReactNode {
  const t = useGroupTexts();
  const words = useWords();
  const { fields, change } = useSave({
    record: group,
    valuesOf,
    reload: ({ name }) => api.groups.get(name),
    merge: mergingLines(['addresses']),
    save: (typed, options) =>
      api.groups
        .put(typed.values.name.trim(), changesOf(typed), options)
        .then(() => announce(words.saved)),
    onDone: onClose,
  });
  const { values, text, set, errorAt } = fields;
  const lists = values.destination === 'executors' ? LISTS.slice(0, 1) : LISTS;

  return (
    <Dialog title={group?.name ?? t.newGroup} onClose={onClose}>
      <Form change={change} fields={fields} submit={words.save}>
        {!group && <TextInput required data-autofocus label={words.name} {...text('name')} />}
        <TextInput label={words.title} {...text('title')} />
        <TextInput
          type="number"
          min={1}
          required={Boolean(group)}
          label={t.number}
          description={t.numberHint}
          {...text('number')}
        />
        <NativeSelect
          label={t.destination}
          {...fields.choice('destination', {
            ...(!group && { '': t.undecided }),
            ...t.destinations,
          })}
        />
        {values.destination === 'executors' && (
          <>
            <TextInput label={t.appName} description={t.appNameHint} {...text('appName')} />
            <Textarea
              label={t.addresses}
              description={t.addressesHint}
              rows={3}
              {...text('addresses')}
            />
          </>
        )}
        {lists.map((kind) => (
          <AllowList
            key={kind}
            kind={kind}
            names={values[kind]}
            error={errorAt(kind, `allow.${kind}`)}
            onChange={(names) => set({ [kind]: names })}
          />
        ))}
        {values.destination !== 'executors' && (
          <Checkbox.Group
            label={t.allow}
            description={t.allowHint}
            value={values.allowed}
            onChange={(allowed) => set({ allowed })}
          >
            <Stack gap="xs" mt="xs">
              {Object.entries(t.restrictedHandlers).map(([handler, label]) => (
                <Checkbox key={handler} value={handler} label={label} />
              ))}
            </Stack>
          </Checkbox.Group>
        )}
      </Form>
    </Dialog>
  );
}
