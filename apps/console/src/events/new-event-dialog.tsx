import { NativeSelect, SimpleGrid, TextInput } from '@mantine/core';
import type { ReactNode } from 'react';
import { useNavigate } from 'react-router';
import { api } from '../api/client';
import { useChange } from '../api/use-change';
import { useChannels } from '../settings/channels/use-channels';
import { GroupInput, useFirstGroup } from '../settings/groups/group-inputs';
import { LOCAL_ZONE, nextHour } from '../time/format';
import { TimeInput } from '../time/time-input';
import { ZoneInput } from '../time/zone-input';
import { type Closable, Dialog } from '../ui/dialog';
import { Form } from '../ui/form';
import { keyedPath } from '../ui/keyed-path';
import { unlessBlank, useFields } from '../ui/use-fields';
import { useWords } from '../ui/words';
import { FIRST_REMINDER, ReminderFields } from './reminder-fields';
import { useEventTexts } from './texts';

export function NewEventDialog({ onClose }: Closable): ReactNode {
  const t = useEventTexts();
  const words = useWords();
  const navigate = useNavigate();
  const channels = useChannels().data?.items.map(({ name }) => name) ?? [];
  const { values, text, set } = useFields({
    key: '',
    title: '',
    startTime: nextHour(),
    timeZone: LOCAL_ZONE,
    group: useFirstGroup(),
    channel: '',
    reminders: [FIRST_REMINDER],
  });
  const change = useChange(async () => {
    const event = await api.events.put(values.key, {
      title: unlessBlank(values.title),
      startTime: values.startTime,
      timeZone: unlessBlank(values.timeZone),
      group: unlessBlank(values.group),
      reminders: values.reminders.map(({ offset, side, recipient }) => ({
        [side]: offset,
        recipient: unlessBlank(recipient),
        payload: values.channel ? { channel: values.channel } : undefined,
      })),
    });
    await navigate(keyedPath('events', event));
  });

  return (
    <Dialog title={t.newEvent} size="lg" onClose={onClose}>
      <Form change={change} submit={words.create} onCancel={onClose}>
        <SimpleGrid cols={{ base: 1, xs: 2 }}>
          <TextInput data-autofocus label={words.title} {...text('title')} />
          <TextInput required label={words.key} description={t.keyHint} {...text('key')} />
          <TimeInput required label={t.startTime} {...text('startTime')} />
          <ZoneInput {...text('timeZone')} />
          <GroupInput {...text('group')} />
          <NativeSelect
            label={t.channel}
            data={[{ value: '', label: t.runLog }, ...channels]}
            {...text('channel')}
          />
        </SimpleGrid>
        <ReminderFields reminders={values.reminders} onChange={(reminders) => set({ reminders })} />
      </Form>
    </Dialog>
  );
}
