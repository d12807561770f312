import { Checkbox } from '@mantine/core';
import type { ReactNode } from 'react';
import { NamesInput } from '../../ui/names-input';
import { useGroupTexts } from './texts';

interface AllowListProps {
  kind: 'handlers' | 'channels' | 'queues';
  /** Null allows all. */
  names: string[] | null;
  error: string | undefined;
  onChange: (names: string[] | null) => void;
}

export function AllowList({ kind, names, error, onChange }: AllowListProps): ReactNode {
  const t = useGroupTexts();
  return (
    <>
      <Checkbox
        label={t.limit[kind]}
        checked={names !== null}
        onChange={({ target }) => onChange(target.checked ? [] : null)}
      />
      {names && (
        <NamesInput
          label={t.allowed[kind]}
          description={t.allowedHint}
          value={names}
          error={error}
          onChange={onChange}
        />
      )}
    </>
  );
}
