import type { ReactNode } from 'react';
import { GroupFilter } from '../settings/groups/group-inputs';
import { TextFilter, TimeFilter } from '../ui/filter-bar';
import type { Filters } from '../ui/use-filters';
import { useWords } from '../ui/words';

export const WORK_FILTERS = ['group', 'handler', 'from', 'to'] as const;

/** The filters that jobs and runs have in common. */
export function WorkFilters({
  filters,
}: {
  filters: Filters<(typeof WORK_FILTERS)[number]>;
}): ReactNode {
  const words = useWords();
  return (
    <>
      <GroupFilter filters={filters} />
      <TextFilter filters={filters} name="handler" label={words.handler} />
      <TimeFilter filters={filters} name="from" label={words.dueFrom} />
      <TimeFilter filters={filters} name="to" label={words.dueBefore} />
    </>
  );
}
