import { allOf, Prisma, type Sql } from '#platform/database';
import { heavyRead, InputError } from '#platform/http';
import type { Rows } from '../protocol/envelope';
import { type PageForm, windowOf } from '../protocol/page-form.dto';

/** One that does not apply is left falsy. */
export type Condition = Prisma.Sql | false | null | undefined;

export interface Selection {
  columns: Prisma.Sql;
  from: Prisma.Sql;
  conditions: Condition[];
  order: Prisma.Sql;
}

/** A page with no more rows than this fits, whatever they hold. */
const FEW_ROWS = 100;
const MAX_PAGE_MIB = 64;

/** xxl-job's pages have no cursor by which one could end early. */
async function assertFits(sql: Sql, page: Prisma.Sql): Promise<void> {
  const { text, values } = Prisma.sql`
    SELECT FROM (${page}) page HAVING sum(octet_length(page::text)) > ${MAX_PAGE_MIB * 2 ** 20}`;
  if ((await sql.query(text, values)).length === 0) return;
  throw new InputError('length', `gives a page of over ${MAX_PAGE_MIB} MiB; ask for fewer rows`);
}

/** The rows that a form asks for, and how many there are on all pages. */
export async function selectPage<Row>(
  sql: Sql,
  form: PageForm,
  { columns, from, conditions, order }: Selection,
): Promise<Rows<Row>> {
  const { skip, take } = windowOf(form);
  const matching = Prisma.sql`${from} WHERE ${allOf(...conditions)}`;
  const page = Prisma.sql`SELECT ${columns} ${matching} ORDER BY ${order} OFFSET ${skip} LIMIT ${take}`;
  const count = Prisma.sql`SELECT count(*)::integer AS total ${matching}`;
  if (take > FEW_ROWS) await heavyRead(() => assertFits(sql, page));
  const [rows, [counted]] = await heavyRead(() =>
    Promise.all([
      sql.query<Row>(page.text, page.values),
      sql.query<{ total: number }>(count.text, count.values),
    ]),
  );
  return { rows, total: counted?.total ?? 0 };
}
