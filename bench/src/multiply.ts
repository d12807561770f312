/** Makes millions of rows from a sample, knowing no more of a table than its catalogue says. */
import { inTransaction, sql } from './servers.ts';
import { inParallel } from './timing.ts';

/** The ids of copies are their order numbers, and so above those of the sample. */
const ORDER = String.raw`substring(key FROM '\d{8}')`;
const ID_COLUMNS = ['id', 'job_id', 'run_id'];
const TEXT_TYPES = /^(text|json|jsonb|tsvector|text\[\])$/;

/** The jobs, and wherever runs are kept. */
const TABLES = `
  SELECT oid::regclass::text AS name FROM pg_class
  WHERE relnamespace = 'tminus'::regnamespace AND relkind IN ('r', 'p') AND NOT relispartition
    AND (SELECT count(*) FROM pg_attribute
         WHERE attrelid = pg_class.oid AND attname IN ('id', 'key', 'handler', 'due_at')) = 4`;
const COLUMNS = `
  SELECT quote_ident(attname) AS name, format_type(atttypid, NULL) AS type FROM pg_attribute
  WHERE attrelid = $1::regclass AND attnum > 0 AND NOT attisdropped AND attgenerated = ''`;
const PARTITIONS =
  'SELECT inhrelid::regclass::text AS name FROM pg_inherits WHERE inhparent = $1::regclass';
/** Those that no constraint needs. Building them afterwards is much quicker than filling them. */
const INDEXES = `
  SELECT indexrelid::regclass::text AS name,
    replace(pg_get_indexdef(indexrelid), ' ON ONLY ', ' ON ') AS definition
  FROM pg_index
  WHERE indrelid = $1::regclass
    AND NOT EXISTS (SELECT FROM pg_constraint WHERE conindid = indexrelid)`;

export const SAMPLE_SIZE = 1000;
/**
 * The copies of so many neighbours in the sample take turns. So names and cities are common all along,
 * while a product is common for a while only.
 */
const MIXED = 50;

export interface Copies {
  /** Of each row, itself included. The sample's order numbers must be this far apart. */
  times: number;
  /** How much later each order is than the one before. */
  stepMs: number;
  /** SQL that tells this part of the sample from the rest. */
  where: string;
}

function valueOf({ name, type }: { name: string; type: string }, stepMs: number): string {
  if (ID_COLUMNS.includes(name)) return 'sample_order::bigint + shift';
  if (type.startsWith('timestamp')) return `${name} + shift * ${stepMs} * interval '1 ms'`;
  if (!TEXT_TYPES.test(type)) return name;
  return `replace(${name}::text, sample_order, (sample_order::bigint + shift)::text)::${type}`;
}

async function fill(url: string, table: string, parts: Copies[]): Promise<void> {
  const columns = await sql<{ name: string; type: string }>(url, COLUMNS, [table]);
  const indexes = await sql<{ name: string; definition: string }>(url, INDEXES, [table]);
  for (const { name } of indexes) await sql(url, `DROP INDEX ${name}`);

  await inTransaction(url, async (client) => {
    await client.query(`
      CREATE TEMPORARY TABLE sample AS
      SELECT *, ${ORDER} AS sample_order FROM ${table} WHERE ${ORDER} IS NOT NULL`);
    // A hash join keeps the order of the series, so that rows lie in the order of their times.
    await client.query('SET enable_nestloop = off; SET enable_mergejoin = off');
    for (const { times, stepMs, where } of parts.filter(({ times }) => times > 1)) {
      await client.query(`
        INSERT INTO ${table} (${columns.map(({ name }) => name).join()}) OVERRIDING SYSTEM VALUE
        SELECT ${columns.map((column) => valueOf(column, stepMs)).join()} FROM (
          SELECT original.*, n - place * ${times} AS shift
          FROM (SELECT generate_series(0, ${SAMPLE_SIZE * times - 1}) AS n) orders JOIN (
            SELECT *, row_number() OVER (ORDER BY sample_order) - 1 AS place FROM sample WHERE ${where}
          ) original ON place = n / ${MIXED * times} * ${MIXED} + n % ${MIXED}
          WHERE n % ${times} > 0
        ) copies`);
    }
    await client.query('COMMIT');
  });
  await build(
    url,
    table,
    indexes.map(({ definition }) => definition),
  );
}

/** Partitions are indexed two at a time. The table's own index then only takes theirs over. */
async function build(url: string, table: string, definitions: string[]): Promise<void> {
  const partitions = await sql<{ name: string }>(url, PARTITIONS, [table]);
  const ofPartitions = partitions.flatMap(({ name }) =>
    definitions.map((definition) => definition.replace(/INDEX \S+ ON \S+/, `INDEX ON ${name}`)),
  );
  for (const statements of [ofPartitions, definitions]) {
    await inParallel(statements.length, 2, (index) =>
      sql(url, `SET maintenance_work_mem = '1GB'; ${statements[index]}`),
    );
  }
}

/** Copies each job and run whose key holds an order number, under the numbers between those of the sample. */
export async function multiply(url: string, parts: Copies[]): Promise<void> {
  const tables = await sql<{ name: string }>(url, TABLES);
  await Promise.all(tables.map(({ name }) => fill(url, name, parts)));
  for (const table of ['tminus.jobs', 'tminus.runs']) {
    await sql(url, `SELECT setval(pg_get_serial_sequence($1, 'id'), 100000000)`, [table]);
  }
}
