import { KeyRound, Pencil, TextCursorInput } from 'lucide-react';
import type { ReactNode } from 'react';
import type { Group } from '#sdk/client';
import { api } from '../../api/client';
import { useMay } from '../../session/session';
import { ActionMenu, type Actions } from '../../ui/actions';
import { useRemoval } from '../../ui/confirm-dialog';
import { type Column, LoadedTable } from '../../ui/data-table';
import { Empty } from '../../ui/empty';
import { Named } from '../../ui/named';
import { useWords } from '../../ui/words';
import { SettingsList } from '../settings-list';
import { GroupDialog } from './group-dialog';
import { useGroups } from './group-inputs';
import { RenameDialog } from './rename-dialog';
import { SecretDialog } from './secret-dialog';
import { useGroupTexts } from './texts';

export function GroupsTab(): ReactNode {
  const t = useGroupTexts();
  const words = useWords();
  const removal = useRemoval();
  const mayChange = useMay('administer');
  const actionsOf = (group: Group): Actions => [
    {
      label: words.edit,
      icon: Pencil,
      dialog: (close) => <GroupDialog group={group} onClose={close} />,
    },
    {
      label: t.secret,
      icon: KeyRound,
      dialog: (close) => <SecretDialog group={group.name} onClose={close} />,
    },
    group.name !== 'default' && {
      label: t.rename,
      icon: TextCursorInput,
      dialog: (close) => <RenameDialog group={group} onClose={close} />,
    },
    group.name !== 'default' &&
      removal({
        name: group.name,
        consequence: t.removal,
        version: group.version,
        remove: (options) => api.groups.remove(group.name, options),
      }),
  ];
  const columns: Column<Group>[] = [
    {
      title: words.name,
      cell: ({ name, title }) => (
        <Named to={`/jobs?group=${encodeURIComponent(name)}`} name={name} note={title} />
      ),
    },
    { title: t.number, cell: ({ number }) => number },
    { title: t.destination, cell: ({ destination }) => t.destinations[destination] },
    {
      title: words.actions,
      actions: true,
      cell: (group) => mayChange && <ActionMenu subject={group.name} actions={actionsOf(group)} />,
    },
  ];
  return (
    <SettingsList
      intro={t.intro}
      add={mayChange && { label: t.newGroup, dialog: (close) => <GroupDialog onClose={close} /> }}
    >
      <LoadedTable
        query={useGroups()}
        columns={columns}
        keyOf={({ name }) => name}
        empty={<Empty title={t.none} />}
      />
    </SettingsList>
  );
}
