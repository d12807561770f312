import { Autocomplete, type AutocompleteProps } from '@mantine/core';
import type { ReactNode } from 'react';
import { useWords } from '../ui/words';

const ZONES = [...new Set(['UTC', ...Intl.supportedValuesOf('timeZone')])];

export function ZoneInput(props: AutocompleteProps): ReactNode {
  return <Autocomplete label={useWords().timeZone} data={ZONES} limit={20} {...props} />;
}
