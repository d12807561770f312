import { TagsInput, type TagsInputProps } from '@mantine/core';
import type { ReactNode } from 'react';
import { newNamesIn } from './name-lists';

interface NamesInputProps extends TagsInputProps {
  value: string[];
  onChange: (names: string[]) => void;
}

/** Splits what is added into names. One that is there already stays whole, even with a comma. */
export function NamesInput({ value, onChange, ...props }: NamesInputProps): ReactNode {
  const change = (typed: string[]): void =>
    onChange([...value.filter((name) => typed.includes(name)), ...newNamesIn(typed, value)]);
  return <TagsInput {...props} value={value} onChange={change} />;
}
