import { Stack, Text } from '@mantine/core';
import type { ReactNode } from 'react';

interface EmptyProps {
  title: string;
  hint?: string;
  children?: ReactNode;
}

export function Empty({ title, hint, children }: EmptyProps): ReactNode {
  return (
    <Stack align="center" gap="xs" px="md" py="xl" ta="center">
      <Text fw={hint ? 600 : undefined} c={hint ? undefined : 'dimmed'}>
        {title}
      </Text>
      {hint && (
        <Text c="dimmed" maw={520}>
          {hint}
        </Text>
      )}
      {children}
    </Stack>
  );
}
