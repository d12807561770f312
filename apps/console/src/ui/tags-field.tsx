import type { ReactNode } from 'react';
import { NamesInput } from './names-input';
import { useWords } from './words';

interface TagsFieldProps {
  value: string[];
  error?: string;
  onChange: (tags: string[]) => void;
}

export function TagsField(props: TagsFieldProps): ReactNode {
  return <NamesInput label={useWords().tags} {...props} />;
}
