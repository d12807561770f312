import { Table } from '@mantine/core';
import type { UseQueryResult } from '@tanstack/react-query';
import type { ReactNode } from 'react';
import classes from './data-table.module.css';
import { Loaded } from './loaded';

export interface Column<Row> {
  title: string;
  cell: (row: Row) => ReactNode;
  /** As narrow as its content allows. */
  tight?: boolean;
  /** Holds the row's buttons, and needs no visible title. */
  actions?: boolean;
}

export interface DataTableProps<Row> {
  rows: readonly Row[];
  columns: Column<Row>[];
  keyOf: (row: Row, index: number) => string | number;
  empty?: ReactNode;
}

/** On a narrow screen, each row becomes a card that is headed by its first column. */
export function DataTable<Row>({ rows, columns, keyOf, empty }: DataTableProps<Row>): ReactNode {
  if (rows.length === 0) return empty;
  return (
    <div className={classes.frame}>
      <Table className={classes.table} horizontalSpacing="md" verticalSpacing="xs">
        <Table.Thead>
          <Table.Tr>
            {columns.map(({ title, actions }) => (
              <Table.Th key={title} aria-label={title}>
                {!actions && title}
              </Table.Th>
            ))}
          </Table.Tr>
        </Table.Thead>
        <Table.Tbody>
          {rows.map((row, index) => (
            <Table.Tr key={keyOf(row, index)}>
              {columns.map(({ title, cell, tight, actions }) => (
                <Table.Td key={title} data-title={title} mod={{ tight, actions }}>
                  {cell(row)}
                </Table.Td>
              ))}
            </Table.Tr>
          ))}
        </Table.Tbody>
      </Table>
    </div>
  );
}

type LoadedTableProps<Row> = Omit<DataTableProps<Row>, 'rows'> & {
  query: UseQueryResult<{ items: Row[] }>;
};

/** For a list that comes whole. */
export function LoadedTable<Row>({ query, ...table }: LoadedTableProps<Row>): ReactNode {
  return <Loaded query={query}>{({ items }) => <DataTable rows={items} {...table} />}</Loaded>;
}
