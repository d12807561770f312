import { Center, Group, Paper, PasswordInput, Stack, Text, TextInput, Title } from '@mantine/core';
import { useDocumentTitle } from '@mantine/hooks';
import type { ReactNode } from 'react';
import { api } from '../api/client';
import { hasStatus, setSession } from '../api/query-client';
import { useChange } from '../api/use-change';
import { LanguageButton, ThemeButton } from '../preferences/preference-controls';
import { Brand } from '../shell/brand';
import { Form } from '../ui/form';
import { useFields } from '../ui/use-fields';
import { useSessionTexts } from './texts';

export function LoginPage(): ReactNode {
  const t = useSessionTexts();
  useDocumentTitle(`${t.logIn} · tminus`);
  const { values, text } = useFields({ name: '', password: '' });
  const change = useChange(() =>
    api.session.logIn(values).then(setSession, (error: unknown) => {
      throw hasStatus(error, 401) ? new Error(t.wrongLogin) : error;
    }),
  );

  return (
    <Center component="main" mih="100dvh" p="md">
      <Stack w={380}>
        <Group justify="space-between">
          <Brand />
          <Group gap={0}>
            <LanguageButton />
            <ThemeButton />
          </Group>
        </Group>
        <Paper p="xl">
          <Form change={change} submit={t.logIn}>
            <Title order={1}>{t.logIn}</Title>
            <TextInput
              required
              withAsterisk={false}
              autoFocus
              autoComplete="username"
              autoCapitalize="none"
              label={t.userName}
              {...text('name')}
            />
            <PasswordInput
              required
              withAsterisk={false}
              autoComplete="current-password"
              label={t.password}
              {...text('password')}
            />
          </Form>
        </Paper>
        <Text size="xs" c="dimmed" ta="center">
          {t.firstLogin}
        </Text>
      </Stack>
    </Center>
  );
}
