import { NativeSelect, PasswordInput, SimpleGrid, Text, Textarea, TextInput } from '@mantine/core';
import { type FocusEventHandler, Fragment, type ReactNode } from 'react';
import type { Channel } from '#sdk/client';
import { api } from '../../api/client';
import { announce } from '../../api/use-change';
import { useSave } from '../../api/use-save';
import { type Closable, Dialog } from '../../ui/dialog';
import { Form } from '../../ui/form';
import { JsonField } from '../../ui/json-field';
import { mergingLines } from '../../ui/name-lists';
import type { TextProps } from '../../ui/use-fields';
import { useWords } from '../../ui/words';
import {
  type Limit,
  secretsToRetype,
  type Setting,
  settingsFor,
  settingsOf,
  valuesOf,
} from './channel-values';
import { useChannelTexts } from './texts';

const FULL_WIDTH = { gridColumn: '1 / -1' };

/** Edits `channel`, or creates one. */
export function ChannelDialog({ channel, onClose }: Closable & { channel?: Channel }): ReactNode {
  const t = useChannelTexts();
  const words = useWords();
  const { fields, change } = useSave({
    record: channel,
    valuesOf,
    reload: ({ name }) => api.channels.get(name),
    merge: mergingLines(['to']),
    async save(typed, options) {
      const blanks = Object.fromEntries(secretsToRetype(typed).map((name) => [name, '']));
      const settings = settingsOf({ ...typed.values, ...blanks });
      await api.channels.put(typed.values.name.trim(), settings, options);
      announce(words.saved);
    },
    onDone: onClose,
  });
  const { values, text, isChanged } = fields;

  const field = (name: Setting | Limit, ...paths: string[]): TextProps & { label: string } => ({
    label: t[name],
    ...text(name, ...paths),
  });
  // What is typed or pasted takes the place of the mask.
  const secret = (
    name: Setting,
  ): ReturnType<typeof field> & { onFocus: FocusEventHandler<HTMLInputElement> } => ({
    ...field(name),
    ...(secretsToRetype(fields).includes(name) && { value: '', description: t.secretAgain }),
    onFocus: ({ target }) => isChanged(name) || target.select(),
  });
  const inputs: Record<Setting, ReactNode> = {
    url: <TextInput required autoComplete="off" style={FULL_WIDTH} {...secret('url')} />,
    secret: <PasswordInput autoComplete="new-password" style={FULL_WIDTH} {...secret('secret')} />,
    headers: <JsonField style={FULL_WIDTH} {...field('headers')} />,
    host: <TextInput required {...field('host')} />,
    port: <TextInput type="number" {...field('port')} />,
    security: <NativeSelect label={t.security} {...fields.choice('security', t.securities)} />,
    from: <TextInput required {...field('from')} />,
    user: <TextInput autoComplete="off" {...field('user')} />,
    password: (
      <PasswordInput
        required={values.user.trim() !== ''}
        autoComplete="new-password"
        {...secret('password')}
      />
    ),
    to: <Textarea description={t.oneToALine} style={FULL_WIDTH} {...field('to')} />,
  };

  return (
    <Dialog title={channel?.name ?? t.newChannel} size="lg" onClose={onClose}>
      <Form change={change} fields={fields} submit={words.save}>
        <SimpleGrid cols={{ base: 1, xs: 2 }}>
          <TextInput
            required
            data-autofocus={!channel || undefined}
            disabled={Boolean(channel)}
            label={words.name}
            {...text('name')}
          />
          <NativeSelect label={t.type} {...fields.choice('type', t.types)} />
          {settingsFor(values).map((setting) => (
            <Fragment key={setting}>{inputs[setting]}</Fragment>
          ))}
        </SimpleGrid>
        <SimpleGrid cols={{ base: 1, xs: 3 }}>
          <TextInput type="number" {...field('connections')} />
          <TextInput type="number" {...field('rateCount', 'rate.count')} />
          <TextInput placeholder="1m" {...field('ratePer', 'rate.per')} />
        </SimpleGrid>
        <Text size="xs" c="dimmed">
          {t.limitsHint}
        </Text>
        {channel && (
          <Text size="xs" c="dimmed">
            {t.secretsKept}
          </Text>
        )}
      </Form>
    </Dialog>
  );
}
