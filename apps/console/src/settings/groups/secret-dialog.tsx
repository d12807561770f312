import { NativeSelect, Text } from '@mantine/core';
import { useQuery } from '@tanstack/react-query';
import type { ReactNode } from 'react';
import { api } from '../../api/client';
import { useChange } from '../../api/use-change';
import { Time } from '../../time/time';
import { choicesOf } from '../../ui/choices';
import { CodeBlock } from '../../ui/code-block';
import { type Closable, Dialog } from '../../ui/dialog';
import { Form } from '../../ui/form';
import { Loaded } from '../../ui/loaded';
import { useFields } from '../../ui/use-fields';
import { useGroupTexts } from './texts';

/** Shows the secret that a group's webhooks are signed with, and rotates it. */
export function SecretDialog({ group, onClose }: Closable & { group: string }): ReactNode {
  const t = useGroupTexts();
  const { values, text } = useFields({ keepOldFor: '24h' });
  const query = useQuery({
    queryKey: ['webhook-secret', group],
    queryFn: ({ signal }) => api.webhookSecret.get({ group, signal }),
    gcTime: 0,
  });
  const rotation = useChange((options) => api.webhookSecret.rotate({ group, ...values }, options));
  return (
    <Dialog title={`${t.secret}: ${group}`} onClose={onClose}>
      <Loaded query={query}>
        {({ secret, oldSecretExpiresAt }) => (
          <Form change={rotation} submit={t.rotate} danger>
            <Text>{t.secretHint}</Text>
            <CodeBlock>{secret}</CodeBlock>
            {oldSecretExpiresAt && (
              <Text size="sm">
                {t.oldSecretUntil} <Time value={oldSecretExpiresAt} />
              </Text>
            )}
            <NativeSelect
              label={t.keepOldFor}
              data={choicesOf(t.overlaps)}
              {...text('keepOldFor')}
            />
          </Form>
        )}
      </Loaded>
    </Dialog>
  );
}
