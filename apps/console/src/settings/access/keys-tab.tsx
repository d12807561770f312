import { Ban, Pencil } from 'lucide-react';
import type { ReactNode } from 'react';
import type { ApiKey } from '#sdk/client';
import { api } from '../../api/client';
import { usePages } from '../../api/use-pages';
import { When } from '../../time/time';
import { type Action, ActionMenu } from '../../ui/actions';
import { ConfirmDialog } from '../../ui/confirm-dialog';
import type { Column } from '../../ui/data-table';
import { Empty } from '../../ui/empty';
import { Named } from '../../ui/named';
import { PagedTable } from '../../ui/paged-table';
import { useWords } from '../../ui/words';
import { SettingsList } from '../settings-list';
import { useGrantColumns } from './grant';
import { KeyDialog, KeyGrantDialog } from './key-dialog';
import { useAccessTexts } from './texts';

export function KeysTab(): ReactNode {
  const t = useAccessTexts();
  const words = useWords();
  const pages = usePages('keys', {}, (query, options) => api.apiKeys.list(query, options));
  const editing = (key: ApiKey): Action => ({
    label: words.edit,
    icon: Pencil,
    dialog: (close) => <KeyGrantDialog apiKey={key} onClose={close} />,
  });
  const revocation = ({ id, name, version }: ApiKey): Action => ({
    label: t.revoke,
    icon: Ban,
    danger: true,
    dialog: (close) => (
      <ConfirmDialog
        title={t.revokeNamed(name)}
        consequence={t.revocation}
        submit={t.revoke}
        version={version}
        act={(options) => api.apiKeys.revoke(id, options)}
        onClose={close}
      />
    ),
  });
  const columns: Column<ApiKey>[] = [
    { title: words.name, cell: ({ name, prefix }) => <Named name={name} note={`${prefix}…`} /> },
    ...useGrantColumns(),
    { title: words.createdBy, cell: ({ createdBy }) => createdBy },
    { title: t.lastUsed, tight: true, cell: ({ lastUsedAt }) => <When value={lastUsedAt} /> },
    {
      title: words.actions,
      actions: true,
      cell: (key) => <ActionMenu subject={key.name} actions={[editing(key), revocation(key)]} />,
    },
  ];
  return (
    <SettingsList
      intro={t.keysIntro}
      add={{ label: t.newKey, dialog: (close) => <KeyDialog onClose={close} /> }}
    >
      <PagedTable
        pages={pages}
        columns={columns}
        keyOf={({ id }) => id}
        empty={<Empty title={t.noKeys} />}
      />
    </SettingsList>
  );
}
