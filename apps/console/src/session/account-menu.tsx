import { Button, PasswordInput, Text } from '@mantine/core';
import { CircleUser, KeyRound, LogOut } from 'lucide-react';
import type { ReactNode } from 'react';
import { api } from '../api/client';
import { forgetSession } from '../api/query-client';
import { announce, useChange } from '../api/use-change';
import { QUIET_BUTTON } from '../preferences/preference-controls';
import { ActionMenu } from '../ui/actions';
import { type Closable, Dialog } from '../ui/dialog';
import { Form } from '../ui/form';
import { abandonWork, hasUnsavedWork } from '../ui/unsaved-work';
import { useFields } from '../ui/use-fields';
import { useWords } from '../ui/words';
import { useSession } from './session';
import { useSessionTexts } from './texts';

function PasswordDialog({ onClose }: Closable): ReactNode {
  const t = useSessionTexts();
  const words = useWords();
  const fields = useFields({ currentPassword: '', password: '' });
  const { values, text } = fields;
  const change = useChange(
    () => api.session.changePassword(values).then(() => announce(t.passwordChanged)),
    onClose,
  );
  return (
    <Dialog title={t.changePassword} onClose={onClose}>
      <Form change={change} fields={fields} submit={words.save}>
        <PasswordInput
          required
          data-autofocus
          autoComplete="current-password"
          label={t.currentPassword}
          {...text('currentPassword')}
        />
        <PasswordInput
          required
          autoComplete="new-password"
          label={t.newPassword}
          {...text('password')}
        />
      </Form>
    </Dialog>
  );
}

export function AccountMenu(): ReactNode {
  const t = useSessionTexts();
  const { name, role, singleSignOn } = useSession();
  const { discardQuestion } = useWords();
  const logOut = async (): Promise<void> => {
    if (hasUnsavedWork() && !confirm(discardQuestion)) return;
    await api.session.logOut();
    abandonWork();
    forgetSession();
  };
  const label = `${name} (${t.roles[role]})`;
  return (
    <ActionMenu
      subject={name}
      button={
        <Button {...QUIET_BUTTON} aria-label={label} title={label}>
          <CircleUser size={18} />
          <Text span inherit truncate maw={160} ml={8} py={4} visibleFrom="sm">
            {name}
          </Text>
        </Button>
      }
      actions={[
        !singleSignOn && {
          label: t.changePassword,
          icon: KeyRound,
          dialog: (close) => <PasswordDialog onClose={close} />,
        },
        { label: t.logOut, icon: LogOut, act: logOut },
      ]}
    />
  );
}
