import { NativeSelect, SimpleGrid, Stack, Textarea, TextInput } from '@mantine/core';
import type { ReactNode } from 'react';
import { useChannels } from '../settings/channels/use-channels';
import { useGroups } from '../settings/groups/group-inputs';
import { Notice } from '../ui/notice';
import type { FormPart, TextProps } from '../ui/use-fields';
import type { MessageValues } from './message-values';
import type { ReminderValues } from './reminder-values';
import { useEventTexts } from './texts';

/** No channel has a comma for its name. */
const MIXED = ',';

interface FirstChannelProps {
  group: string;
  children: (channel: string) => ReactNode;
}

/** Holds a form back until it is known which channel its reminders start with: email if possible. */
export function WithFirstChannel({ group, children }: FirstChannelProps): ReactNode {
  const channels = useChannels();
  const groups = useGroups();
  const allowed = groups.data?.items.find(({ name }) => name === group)?.allow.channels;
  const usable = channels.data?.items.filter(({ name }) => allowed?.includes(name) ?? true) ?? [];
  const first = usable.find(({ type }) => type === 'email') ?? usable[0];
  return channels.isFetchedAfterMount && groups.isFetched && children(first?.name ?? '');
}

interface MessageFieldsProps {
  /** What is typed goes to all of these. */
  rows: FormPart<ReminderValues>[];
  set: (changes: Partial<MessageValues>) => void;
}

export function MessageFields({ rows, set }: MessageFieldsProps): ReactNode {
  const t = useEventTexts();
  const names = useChannels().data?.items.map(({ name }) => name) ?? [];
  const input = (
    name: keyof MessageValues,
    labels?: Record<string, string>,
  ): TextProps & { placeholder?: string } => {
    const [value = '', ...others] = new Set(rows.map(({ values }) => values[name]));
    return {
      ...(others.length > 0 ? { value: '', placeholder: t.mixed } : { value }),
      onChange: (edit) => set({ [name]: typeof edit === 'string' ? edit : edit.target.value }),
      description: rows.map((row) => row.noteAt(name, labels)).find(Boolean),
      error: rows.map((row) => row.errorAt(name, `payload.${name}`)).find(Boolean),
    };
  };
  const { placeholder: mixed, ...channel } = input('channel', { '': t.runLog });
  const text = input('text');
  const choices = [
    ...(mixed ? [{ value: MIXED, label: mixed, disabled: true }] : []),
    ...[...new Set([...names, channel.value])].filter(Boolean),
    { value: '', label: t.runLog },
  ];
  return (
    <Stack gap="xs" w="100%">
      <SimpleGrid cols={{ base: 1, xs: 2 }}>
        <NativeSelect
          label={t.channel}
          data={choices}
          {...channel}
          {...(mixed && { value: MIXED })}
        />
        <TextInput label={t.subject} {...input('subject')} />
      </SimpleGrid>
      <Textarea
        resize="vertical"
        label={t.text}
        {...text}
        description={text.description ?? t.textHint}
      />
      {rows.some(({ values }) => !values.channel) && (
        <Notice tone="info">{names.length > 0 ? t.logOnlyHint : t.noChannelsHint}</Notice>
      )}
    </Stack>
  );
}
