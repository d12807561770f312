import { Box, Group, Paper, Title } from '@mantine/core';
import { type ReactNode, useId } from 'react';

interface SectionProps {
  title: string;
  aside?: ReactNode;
  /** For a table, which runs from edge to edge. */
  flush?: boolean;
  children: ReactNode;
}

export function Section({ title, aside, flush, children }: SectionProps): ReactNode {
  const id = useId();
  return (
    <Paper component="section" aria-labelledby={id} miw={0}>
      <Group justify="space-between" gap="xs" px="md" py="sm">
        <Title order={2} id={id}>
          {title}
        </Title>
        {aside}
      </Group>
      <Box p={flush ? 0 : 'md'} pt={0}>
        {children}
      </Box>
    </Paper>
  );
}
