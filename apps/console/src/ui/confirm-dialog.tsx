import { Text } from '@mantine/core';
import { Trash2 } from 'lucide-react';
import type { ReactNode } from 'react';
import { type ChangeOptions, isProblem } from '#sdk/client';
import { announce, announceFailure, useChange } from '../api/use-change';
import type { Action } from './actions';
import { type Closable, Dialog } from './dialog';
import { Form } from './form';
import { useWords } from './words';

interface Confirmation {
  title: string;
  consequence: string;
  submit: string;
  /** Of the item as the user saw it. */
  version?: number;
  act: (options: ChangeOptions) => Promise<unknown>;
}

export function ConfirmDialog(props: Confirmation & Closable): ReactNode {
  const { changedMeanwhile } = useWords();
  const { title, consequence, submit, version, act, onClose } = props;
  const change = useChange(
    (options) =>
      act({ ...options, ifVersion: version }).catch((error: unknown) => {
        if (!isProblem(error, 'changed')) throw error;
        // The dialog closes, so that the user decides again on the item as it is now.
        announceFailure(new Error(changedMeanwhile));
      }),
    onClose,
  );
  return (
    <Dialog title={title} onClose={onClose}>
      <Form change={change} submit={submit} danger>
        <Text>{consequence}</Text>
      </Form>
    </Dialog>
  );
}

interface Removal {
  name: string;
  consequence: string;
  version: number;
  /** Must pass `options` on to the API. */
  remove: (options: ChangeOptions) => Promise<unknown>;
  /** `remove` tells the user what became of the item. */
  announcesItself?: boolean;
}

/** Makes the action that removes an item, once that is confirmed. */
export function useRemoval(): (removal: Removal) => Action {
  const words = useWords();
  return ({ name, consequence, version, remove, announcesItself }) => ({
    label: words.remove,
    icon: Trash2,
    danger: true,
    dialog: (close) => (
      <ConfirmDialog
        title={words.removeNamed(name)}
        consequence={consequence}
        submit={words.remove}
        version={version}
        act={(options) => remove(options).then(() => announcesItself || announce(words.removed))}
        onClose={close}
      />
    ),
  });
}
