import { Code } from '@mantine/core';
import type { ReactNode } from 'react';

/** It can be focused, so that a keyboard can scroll it. */
export function CodeBlock({ children }: { children: ReactNode }): ReactNode {
  return (
    <Code
      block
      tabIndex={0}
      mah={400}
      ta="left"
      bg="var(--canvas)"
      style={{ whiteSpace: 'pre-wrap' }}
    >
      {children}
    </Code>
  );
}
