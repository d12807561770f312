import { Pencil } from 'lucide-react';
import type { ReactNode } from 'react';
import type { User } from '#sdk/client';
import { api } from '../../api/client';
import { usePages } from '../../api/use-pages';
import { useSession } from '../../session/session';
import { useSessionTexts } from '../../session/texts';
import { When } from '../../time/time';
import { ActionMenu, type Actions } from '../../ui/actions';
import { useRemoval } from '../../ui/confirm-dialog';
import type { Column } from '../../ui/data-table';
import { Empty } from '../../ui/empty';
import { Named } from '../../ui/named';
import { PagedTable } from '../../ui/paged-table';
import { useWords } from '../../ui/words';
import { SettingsList } from '../settings-list';
import { useGrantColumns } from './grant';
import { useAccessTexts } from './texts';
import { UserDialog } from './user-dialog';

export function UsersTab(): ReactNode {
  const t = useAccessTexts();
  const { managedByProvider } = useSessionTexts();
  const words = useWords();
  const removal = useRemoval();
  const session = useSession();
  const pages = usePages('users', {}, (query, options) => api.users.list(query, options));
  const actionsOf = (user: User): Actions => [
    !user.singleSignOn && {
      label: words.edit,
      icon: Pencil,
      dialog: (close) => <UserDialog user={user} onClose={close} />,
    },
    user.name !== session.name &&
      removal({
        name: user.name,
        consequence: t.userRemoval,
        version: user.version,
        remove: (options) => api.users.remove(user.name, options),
      }),
  ];
  const columns: Column<User>[] = [
    {
      title: words.name,
      cell: ({ name, singleSignOn }) => (
        <Named name={name} note={singleSignOn && managedByProvider} />
      ),
    },
    ...useGrantColumns(),
    { title: words.created, tight: true, cell: ({ createdAt }) => <When value={createdAt} /> },
    {
      title: words.actions,
      actions: true,
      cell: (user) => <ActionMenu subject={user.name} actions={actionsOf(user)} />,
    },
  ];
  return (
    <SettingsList
      intro={t.usersIntro}
      add={{ label: t.newUser, dialog: (close) => <UserDialog onClose={close} /> }}
    >
      <PagedTable
        pages={pages}
        columns={columns}
        keyOf={({ id }) => id}
        empty={<Empty title={t.noUsers} />}
      />
    </SettingsList>
  );
}
