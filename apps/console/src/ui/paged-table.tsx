import { Button, Center } from '@mantine/core';
import type { ReactNode } from 'react';
import type { Pages } from '../api/use-pages';
import { DataTable, type DataTableProps } from './data-table';
import { Loaded } from './loaded';
import { useWords } from './words';

interface PagedTableProps<Row> extends Omit<DataTableProps<Row>, 'rows'> {
  pages: Pages<Row>;
}

export function PagedTable<Row>({ pages, ...table }: PagedTableProps<Row>): ReactNode {
  const words = useWords();
  return (
    <Loaded query={pages}>
      {(rows) => (
        <div aria-busy={pages.isPlaceholderData}>
          <DataTable rows={rows} {...table} />
          {pages.hasNextPage && (
            <Center p="sm">
              <Button
                variant="default"
                loading={pages.isFetchingNextPage}
                onClick={() => void pages.fetchNextPage()}
              >
                {words.loadMore}
              </Button>
            </Center>
          )}
        </div>
      )}
    </Loaded>
  );
}
