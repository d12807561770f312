import { Group, Stack, Title } from '@mantine/core';
import { useDocumentTitle } from '@mantine/hooks';
import { ChevronLeft } from 'lucide-react';
import type { ReactNode } from 'react';
import { TextLink } from './text-link';

interface PageProps {
  title: string;
  parent?: { title: string; to: string };
  badge?: ReactNode;
  actions?: ReactNode;
  children?: ReactNode;
}

export function Page({ title, parent, badge, actions, children }: PageProps): ReactNode {
  useDocumentTitle(`${title} · tminus`);
  return (
    <Stack>
      <Group justify="space-between" align="flex-end" gap="sm" mih={36}>
        <div>
          {parent && (
            <TextLink to={parent.to} c="dimmed" display="flex" w="fit-content" ml={-4} mb={2}>
              <ChevronLeft size={18} height="1.55em" />
              {parent.title}
            </TextLink>
          )}
          <Group gap="sm">
            <Title order={1}>{title}</Title>
            {badge}
          </Group>
        </div>
        <Group gap="xs">{actions}</Group>
      </Group>
      {children}
    </Stack>
  );
}
