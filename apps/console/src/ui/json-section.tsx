import type { ReactNode } from 'react';
import { CodeBlock } from './code-block';
import { toJsonText } from './json-text';
import { Section } from './section';

export function JsonSection({ title, value }: { title: string; value: unknown }): ReactNode {
  return (
    value !== null && (
      <Section title={title}>
        <CodeBlock>{toJsonText(value)}</CodeBlock>
      </Section>
    )
  );
}
