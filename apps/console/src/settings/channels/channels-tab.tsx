import { Pencil, Send } from 'lucide-react';
import type { ReactNode } from 'react';
import type { Channel } from '#sdk/client';
import { api } from '../../api/client';
import { useMay } from '../../session/session';
import { When } from '../../time/time';
import { ActionMenu, type Actions } from '../../ui/actions';
import { useRemoval } from '../../ui/confirm-dialog';
import { type Column, LoadedTable } from '../../ui/data-table';
import { Empty } from '../../ui/empty';
import { Named } from '../../ui/named';
import { useWords } from '../../ui/words';
import { SettingsList } from '../settings-list';
import { ChannelDialog } from './channel-dialog';
import { TestDialog } from './test-dialog';
import { useChannelTexts } from './texts';
import { useChannels } from './use-channels';

export function ChannelsTab(): ReactNode {
  const t = useChannelTexts();
  const words = useWords();
  const removal = useRemoval();
  const mayChange = useMay('administer');
  const actionsOf = (channel: Channel): Actions => [
    {
      label: t.sendTest,
      icon: Send,
      dialog: (close) => <TestDialog channel={channel} onClose={close} />,
    },
    {
      label: words.edit,
      icon: Pencil,
      dialog: (close) => <ChannelDialog channel={channel} onClose={close} />,
    },
    removal({
      name: channel.name,
      consequence: t.removal,
      version: channel.version,
      remove: (options) => api.channels.remove(channel.name, options),
    }),
  ];
  const columns: Column<Channel>[] = [
    { title: words.name, cell: ({ name, from }) => <Named name={name} note={from} /> },
    { title: t.type, cell: ({ type }) => t.types[type] },
    { title: t.updated, tight: true, cell: ({ updatedAt }) => <When value={updatedAt} /> },
    {
      title: words.actions,
      actions: true,
      cell: (channel) =>
        mayChange && <ActionMenu subject={channel.name} actions={actionsOf(channel)} />,
    },
  ];
  return (
    <SettingsList
      intro={t.intro}
      add={
        mayChange && { label: t.newChannel, dialog: (close) => <ChannelDialog onClose={close} /> }
      }
    >
      <LoadedTable
        query={useChannels()}
        columns={columns}
        keyOf={({ name }) => name}
        empty={<Empty title={t.none} hint={t.noneHint} />}
      />
    </SettingsList>
  );
}
