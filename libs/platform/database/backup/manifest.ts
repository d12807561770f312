/**
 * A backup is gzipped text: this manifest as one line of JSON, and then the rows of each of its tables
 * in the format of COPY, each table ended by `END_OF_TABLE`. It holds no schema, which the migrations
 * that it names make again. So it needs none of PostgreSQL's programs, and suits any of its versions.
 */
import { type Client, escapeIdentifier } from 'pg';
import { only } from '#platform/runtime';
import { KEEP_ALIVE } from '../pools';

export const FORMAT = 'tminus backup 1';
export const END_OF_TABLE = '\\.';

export interface Table {
  name: string;
  columns: string[];
  /** For a partition: its parent, and its bounds as SQL. */
  parent: string | null;
  bounds: string | null;
}

export interface Manifest {
  format: typeof FORMAT;
  madeAt: string;
  migrations: string[];
  /** Each after those that it refers to. */
  tables: Table[];
  sequences: { name: string; value: string }[];
}

const TABLES = `
  WITH RECURSIVE depths (oid, depth) AS (
    SELECT oid, 0 FROM pg_class WHERE relnamespace = 'tminus'::regnamespace AND relkind = 'r'
    UNION ALL
    SELECT conrelid, depth + 1 FROM depths JOIN pg_constraint ON confrelid = depths.oid AND conrelid <> confrelid
  )
  SELECT relname AS name, pg_get_expr(relpartbound, oid) AS bounds,
    (SELECT parent.relname FROM pg_inherits JOIN pg_class parent ON parent.oid = inhparent WHERE inhrelid = class.oid) AS parent,
    ARRAY(
      SELECT attname::text FROM pg_attribute
      WHERE attrelid = class.oid AND attnum > 0 AND NOT attisdropped AND attgenerated = ''
    ) AS columns
  FROM pg_class class JOIN (SELECT oid, max(depth) AS depth FROM depths GROUP BY oid) ranked USING (oid)
  WHERE relnamespace = 'tminus'::regnamespace ORDER BY depth, relname`;

const SEQUENCES = `
  SELECT sequencename AS name, last_value::text AS value FROM pg_sequences
  WHERE schemaname = 'tminus' AND last_value IS NOT NULL`;

const STATE = `
  SELECT to_json(now()) AS "madeAt", array_agg(migration_name::text ORDER BY migration_name) AS migrations
  FROM tminus._prisma_migrations`;

export async function findTables(client: Client): Promise<Table[]> {
  return (await client.query<Table>(TABLES)).rows;
}

export async function makeManifest(client: Client): Promise<Manifest> {
  return {
    format: FORMAT,
    ...only((await client.query<Pick<Manifest, 'madeAt' | 'migrations'>>(STATE)).rows),
    tables: await findTables(client),
    sequences: (await client.query<Manifest['sequences'][number]>(SEQUENCES)).rows,
  };
}

export function nameOf(table: string): string {
  return `tminus.${escapeIdentifier(table)}`;
}

export function withColumns({ name, columns }: Table): string {
  return `${nameOf(name)} (${columns.map(escapeIdentifier).join(', ')})`;
}

/** Values are written and read alike whatever the server's own settings are, and take as long as they take. */
export const COPY_SETTINGS = `${KEEP_ALIVE}
  SET LOCAL TIME ZONE 'UTC'; SET LOCAL DateStyle = ISO; SET LOCAL extra_float_digits = 3;
  SET LOCAL statement_timeout = 0; SET LOCAL idle_in_transaction_session_timeout = 0`;
