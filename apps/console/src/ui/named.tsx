import { Text } from '@mantine/core';
import type { ReactNode } from 'react';
import { TextLink } from './text-link';

interface NamedProps {
  name: string;
  to?: string;
  note?: ReactNode;
  /** For a cell that is not the head of its row. */
  isPlain?: boolean;
}

/** The head of a row: its name, and a quieter line under it. */
export function Named({ name, to, note, isPlain }: NamedProps): ReactNode {
  return (
    <div>
      <Text fw={isPlain ? undefined : 500} lineClamp={2}>
        {to ? <TextLink to={to}>{name}</TextLink> : name}
      </Text>
      {note && (
        <Text size="xs" c="dimmed" lineClamp={2}>
          {note}
        </Text>
      )}
    </div>
  );
}
