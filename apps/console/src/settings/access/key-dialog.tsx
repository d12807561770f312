import { Button, CopyButton, Group, Stack, Text, TextInput } from '@mantine/core';
import { type ReactNode, useState } from 'react';
import type { ApiKey } from '#sdk/client';
import { api } from '../../api/client';
import { announce, useChange } from '../../api/use-change';
import { useSave } from '../../api/use-save';
import { useSession } from '../../session/session';
import { CodeBlock } from '../../ui/code-block';
import { type Closable, Dialog } from '../../ui/dialog';
import { Form } from '../../ui/form';
import { differing, useFields } from '../../ui/use-fields';
import { useWords } from '../../ui/words';
import { type Grant, GrantFields } from './grant';
import { useAccessTexts } from './texts';

function NewKey({ secret, onClose }: Closable & { secret: string }): ReactNode {
  const t = useAccessTexts();
  const words = useWords();
  return (
    <Stack>
      <Text role="status">{t.shownOnce}</Text>
      <CodeBlock>{secret}</CodeBlock>
      <Group justify="flex-end" gap="xs">
        {/* Browsers keep the clipboard from pages that are served over plain HTTP. */}
        {isSecureContext && (
          <CopyButton value={secret}>
            {({ copied, copy }) => (
              <Button variant="default" onClick={copy}>
                {copied ? words.copied : words.copy}
              </Button>
            )}
          </CopyButton>
        )}
        <Button autoFocus onClick={onClose}>
          {words.done}
        </Button>
      </Group>
    </Stack>
  );
}

export function KeyDialog({ onClose }: Closable): ReactNode {
  const t = useAccessTexts();
  const words = useWords();
  const [secret, setSecret] = useState<string>();
  const fields = useFields<Grant & { name: string }>({
    name: '',
    role: 'operator',
    groups: useSession().groups,
  });
  const change = useChange(
    async (options) => setSecret((await api.apiKeys.create(fields.values, options)).key),
    undefined,
    'create',
  );
  return (
    <Dialog title={t.newKey} onClose={onClose}>
      {secret ? (
        <NewKey secret={secret} onClose={onClose} />
      ) : (
        <Form change={change} fields={fields} submit={words.create}>
          <TextInput required data-autofocus label={words.name} {...fields.text('name')} />
          <GrantFields fields={fields} />
        </Form>
      )}
    </Dialog>
  );
}

export function KeyGrantDialog({ apiKey, onClose }: Closable & { apiKey: ApiKey }): ReactNode {
  const words = useWords();
  const { fields, change } = useSave({
    record: apiKey,
    valuesOf: (stored): Grant => ({
      role: (stored ?? apiKey).role,
      groups: (stored ?? apiKey).groups,
    }),
    reload: ({ id }) => api.apiKeys.get(id),
    save: ({ initial, values }, options) =>
      api.apiKeys
        .change(apiKey.id, differing(initial, values), options)
        .then(() => announce(words.saved)),
    onDone: onClose,
  });
  return (
    <Dialog title={apiKey.name} onClose={onClose}>
      <Form change={change} fields={fields} submit={words.save}>
        <GrantFields fields={fields} />
      </Form>
    </Dialog>
  );
}
