import { PasswordInput, TextInput } from '@mantine/core';
import { type ReactNode, useRef } from 'react';
import { TminusError, type User } from '#sdk/client';
import { api } from '../../api/client';
import { hasStatus } from '../../api/query-client';
import { announce } from '../../api/use-change';
import { useSave } from '../../api/use-save';
import { useSession } from '../../session/session';
import { useSessionTexts } from '../../session/texts';
import { type Closable, Dialog } from '../../ui/dialog';
import { Form } from '../../ui/form';
import { differing } from '../../ui/use-fields';
import { useWords } from '../../ui/words';
import { GrantFields } from './grant';
import { useAccessTexts } from './texts';

/** The API keeps no record of a request with a password, so after a lost response this asks. */
function useCreateUser(): typeof api.users.create {
  const t = useAccessTexts();
  const unanswered = useRef<string>(undefined);
  return async (user, options) => {
    if (unanswered.current) {
      const made = await api.users.get(unanswered.current).catch((error: unknown) => {
        if (!hasStatus(error, 404)) throw error;
      });
      unanswered.current = undefined;
      if (made) throw new Error(t.madeBefore(made.name));
    }
    return api.users.create(user, options).catch((error: unknown) => {
      if (!(error instanceof TminusError && error.code)) unanswered.current = user.name;
      throw error;
    });
  };
}

/** Edits `user`, or creates one. */
export function UserDialog({ user, onClose }: Closable & { user?: User }): ReactNode {
  const t = useAccessTexts();
  const { userName, password: passwordLabel } = useSessionTexts();
  const words = useWords();
  const session = useSession();
  const create = useCreateUser();
  const { fields, change } = useSave({
    record: user,
    valuesOf: (stored) => ({
      name: stored?.name ?? '',
      password: '',
      role: stored?.role ?? 'viewer',
      groups: (stored ?? session).groups,
    }),
    reload: ({ name }) => api.users.get(name),
    async save({ initial, values }, options) {
      await (user
        ? api.users.change(user.name, differing(initial, values), options)
        : create(values, options));
      announce(words.saved);
    },
    onDone: onClose,
  });
  const { text } = fields;

  return (
    <Dialog title={user?.name ?? t.newUser} onClose={onClose}>
      <Form change={change} fields={fields} submit={words.save}>
        {!user && (
          <TextInput
            required
            data-autofocus
            autoComplete="off"
            label={userName}
            {...text('name')}
          />
        )}
        {user?.name !== session.name && (
          <PasswordInput
            required={!user}
            autoComplete="new-password"
            label={passwordLabel}
            description={user && t.passwordHint}
            {...text('password')}
          />
        )}
        <GrantFields fields={fields} />
      </Form>
    </Dialog>
  );
}
