import { useSearchParams } from 'react-router';
import { LOCAL_ZONE } from '../time/format';
import { unlessBlank } from './use-fields';

export interface Filters<Name extends string> {
  /** Those that are set. */
  values: Partial<Record<Name, string>>;
  /** The same for the API, with the zone in which a time range was typed. */
  query: Partial<Record<Name, string>> & { timeZone?: string };
  isFiltered: boolean;
  set: (name: Name, value: string | null) => void;
  clear: () => void;
}

/** The filters of a list, kept in the URL under the names that the API gives them. */
export function useFilters<Name extends string>(names: readonly Name[]): Filters<Name> {
  const [params, setParams] = useSearchParams();
  const entries = [...params].filter(([name, value]) => names.includes(name as Name) && value);
  const values = Object.fromEntries(entries) as Filters<Name>['values'];
  const trimmed = entries.map(([name, value]) => [name, unlessBlank(value)]);
  const timeZone = params.get('timeZone') ?? LOCAL_ZONE;

  const set = (name: Name, value: string | null): void => {
    // `params` is as old as this render, and two fields may be set before the next one.
    const next = new URLSearchParams(location.search);
    if (value) next.set(name, value);
    else next.delete(name);
    // The zone goes in the URL, so that a colleague elsewhere who opens it sees the same range.
    if (hasRange(next)) next.set('timeZone', timeZone);
    else next.delete('timeZone');
    setParams(next, { replace: true, preventScrollReset: true });
  };

  return {
    values,
    query: {
      ...(Object.fromEntries(trimmed) as typeof values),
      timeZone: hasRange(params) ? timeZone : undefined,
    },
    isFiltered: entries.length > 0,
    set,
    clear: () => setParams({}),
  };
}

function hasRange(params: URLSearchParams): boolean {
  return params.has('from') || params.has('to');
}
