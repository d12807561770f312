import { Text } from '@mantine/core';
import type { ReactNode } from 'react';

export function HandlerName({ handler, group }: { handler: string; group: string }): ReactNode {
  return (
    <div>
      <Text>{handler}</Text>
      {group !== 'default' && (
        <Text size="xs" c="dimmed">
          {group}
        </Text>
      )}
    </div>
  );
}
