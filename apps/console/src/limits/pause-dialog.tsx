import { Autocomplete, NativeSelect, Text } from '@mantine/core';
import { Pause } from 'lucide-react';
import type { ReactNode } from 'react';
import { api } from '../api/client';
import { useChange } from '../api/use-change';
import { useMay, useSession } from '../session/session';
import { useGroupNames } from '../settings/groups/group-inputs';
import type { Action } from '../ui/actions';
import { type Closable, Dialog } from '../ui/dialog';
import { DialogButton } from '../ui/dialog-button';
import { Form } from '../ui/form';
import { unlessBlank, useFields } from '../ui/use-fields';
import { useWords } from '../ui/words';
import { useHandlerNames } from '../workers/use-workers';
import { useLimitTexts } from './texts';

interface Covered {
  handler?: string;
  group?: string;
}

function PauseDialog({ onClose, ...given }: Covered & Closable): ReactNode {
  const t = useLimitTexts();
  const words = useWords();
  const handlers = useHandlerNames();
  const names = useGroupNames();
  // A user who is limited to groups must name one.
  const ownGroups = useSession().groups;
  const fields = useFields({
    handler: given.handler ?? '',
    group: given.group ?? ownGroups?.[0] ?? '',
  });
  const handler = unlessBlank(fields.values.handler);
  const group = unlessBlank(fields.values.group);
  const change = useChange((options) => api.pauses.pause({ handler, group }, options), onClose);

  return (
    <Dialog title={t.pause} onClose={onClose}>
      <Form
        change={change}
        fields={fields}
        submit={handler || group ? t.pause : t.pauseEverything}
        danger={!handler && !group}
      >
        <Text>{t.pauseEffect}</Text>
        <Autocomplete
          label={words.handler}
          placeholder={t.everyHandler}
          description={
            handler && !handlers.includes(handler) && `${t.notServed} ${t.executorsHint}`
          }
          data={handlers}
          {...fields.text('handler')}
        />
        <NativeSelect
          label={words.group}
          data={ownGroups ?? [{ value: '', label: t.everyGroup }, ...names]}
          {...fields.text('group')}
        />
      </Form>
    </Dialog>
  );
}

export function PauseButton(): ReactNode {
  const t = useLimitTexts();
  return (
    useMay('operate') && (
      <DialogButton
        variant="default"
        icon={Pause}
        dialog={(close) => <PauseDialog onClose={close} />}
      >
        {t.pause}
      </DialogButton>
    )
  );
}

/** Makes the action that opens the dialog for one handler. */
export function usePauseAction(): (covered: Covered) => Action {
  const t = useLimitTexts();
  return (covered) => ({
    label: t.pauseHandler,
    icon: Pause,
    dialog: (close) => <PauseDialog {...covered} onClose={close} />,
  });
}
