import { Prisma } from './generated/client';
import type { Sql } from './sql';

export const NEWEST_ROWS = 5000;

export interface Filter {
  /** A table or a subquery, and the alias by which the conditions know it. */
  table: Prisma.Sql;
  alias: string;
  matches: Prisma.Sql;
  /** Only rows with a lower id count. */
  cursor?: string;
}

/** Joins the conditions that are given. */
export function allOf(...conditions: (Prisma.Sql | '' | false | null | undefined)[]): Prisma.Sql {
  return Prisma.join([Prisma.sql`true`, ...conditions.filter(Boolean)], ' AND ');
}

export async function idsOf(
  sql: Sql,
  { text, values }: Pick<Prisma.Sql, 'text' | 'values'>,
): Promise<string[]> {
  return (await sql.query<{ id: string }>(text, values)).map(({ id }) => id);
}

/**
 * The ids of the `take` newest rows that match, where no index gives the matches in order.
 *
 * Walking the ids backwards is instant when many rows match, and by far the slowest way when few
 * do; the planner cannot tell which it will be. So only the newest rows are walked, and if they do
 * not fill the page all matches are read. `id + 0` keeps that from becoming a walk, and being the
 * only column it is sorted as a bare number.
 */
export async function newestMatches(sql: Sql, filter: Filter, take: number): Promise<string[]> {
  const { table, matches, cursor } = filter;
  const alias = Prisma.raw(filter.alias);
  const isOnPage = allOf(cursor && Prisma.sql`id < ${cursor}::bigint`);

  const walk = Prisma.sql`
    SELECT id::text
    FROM (SELECT * FROM ${table} ${alias} WHERE ${isOnPage} ORDER BY id DESC LIMIT ${NEWEST_ROWS}) ${alias}
    WHERE ${matches} ORDER BY ${alias}.id DESC LIMIT ${take}`;
  const amongNewest = await idsOf(sql, walk);
  if (amongNewest.length === take) return amongNewest;

  const scan = Prisma.sql`
    SELECT id::text FROM (
      SELECT id + 0 AS id FROM ${table} ${alias} WHERE ${isOnPage} AND ${matches} ORDER BY 1 DESC LIMIT ${take}
    ) found ORDER BY found.id DESC`;
  return idsOf(sql, scan);
}
