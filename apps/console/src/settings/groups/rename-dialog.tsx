import { TextInput } from '@mantine/core';
import type { ReactNode } from 'react';
import type { Group } from '#sdk/client';
import { api } from '../../api/client';
import { announce } from '../../api/use-change';
import { useSave } from '../../api/use-save';
import { type Closable, Dialog } from '../../ui/dialog';
import { Form } from '../../ui/form';
import { useWords } from '../../ui/words';
import { useGroupTexts } from './texts';

export function RenameDialog({ group, onClose }: Closable & { group: Group }): ReactNode {
  const t = useGroupTexts();
  const words = useWords();
  const { fields, change } = useSave({
    record: group,
    valuesOf: () => ({ name: group.name }),
    reload: ({ name }) => api.groups.get(name),
    save: ({ values }, options) =>
      api.groups.rename(group.name, values.name, options).then(() => announce(words.saved)),
    onDone: onClose,
  });
  return (
    <Dialog title={group.name} onClose={onClose}>
      <Form change={change} fields={fields} submit={t.rename}>
        <TextInput
          required
          data-autofocus
          label={words.name}
          description={t.renameHint}
          {...fields.text('name')}
        />
      </Form>
    </Dialog>
  );
}
