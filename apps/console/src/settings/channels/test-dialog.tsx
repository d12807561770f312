import { Textarea } from '@mantine/core';
import type { ReactNode } from 'react';
import type { Channel } from '#sdk/client';
import { api } from '../../api/client';
import { announce, useChange } from '../../api/use-change';
import { type Closable, Dialog } from '../../ui/dialog';
import { Form } from '../../ui/form';
import { linesOf } from '../../ui/name-lists';
import { useFields } from '../../ui/use-fields';
import { useChannelTexts } from './texts';

export function TestDialog({ channel, onClose }: Closable & { channel: Channel }): ReactNode {
  const t = useChannelTexts();
  const fields = useFields({ to: channel.to?.join('\n') ?? '', text: t.testMessage });
  const { values, text } = fields;
  const change = useChange(async () => {
    const { error } = await api.channels.test(channel.name, {
      to: linesOf(values.to),
      text: values.text,
    });
    if (error !== null) throw new Error(error);
    announce(t.delivered);
  }, onClose);

  return (
    <Dialog title={`${t.sendTest} · ${channel.name}`} onClose={onClose}>
      <Form change={change} fields={fields} submit={t.send}>
        {['email', 'webhook'].includes(channel.type) && (
          <Textarea
            required={channel.type === 'email'}
            label={t.recipients}
            description={t.oneToALine}
            {...text('to')}
          />
        )}
        <Textarea required label={t.message} {...text('text')} />
      </Form>
    </Dialog>
  );
}
