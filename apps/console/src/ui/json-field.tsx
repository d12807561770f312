import { Textarea, type TextareaProps } from '@mantine/core';
import { type ReactNode, useEffect, useRef } from 'react';
import { usePreferences } from '../preferences/preferences';
import { INPUT_TEXTS } from '../problems/input-texts';
import { fromJsonText } from './json-text';

function faultIn(text: string): string | undefined {
  try {
    fromJsonText(text);
    return undefined;
  } catch (error) {
    return (error as Error).message;
  }
}

/** Keeps its form from being submitted while its text is not JSON. */
export function JsonField(props: TextareaProps & { value: string }): ReactNode {
  const { language } = usePreferences();
  const field = useRef<HTMLTextAreaElement>(null);
  const fault = faultIn(props.value);
  const error = fault && INPUT_TEXTS.notJson[language]({ reason: fault, detail: fault });
  useEffect(() => field.current?.setCustomValidity(error ?? ''), [error]);
  return (
    <Textarea
      ref={field}
      rows={Math.min(Math.max(props.value.split('\n').length, 4), 16)}
      resize="vertical"
      spellCheck={false}
      styles={{ input: { fontFamily: 'var(--mantine-font-family-monospace)' } }}
      {...props}
      error={error ?? props.error}
    />
  );
}
