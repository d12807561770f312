import { createHash } from 'node:crypto';
import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { Client } from 'pg';
import { describeError, packageRoot, StartupError } from '#runtime';
import { connectionConfig } from './pools';

interface Migration {
  name: string;
  sql: string;
  checksum: string;
}

/** The table that `prisma migrate` keeps, so that either can take over from the other. */
const CREATE_HISTORY = `
  CREATE TABLE tminus._prisma_migrations (
    id                  varchar(36) PRIMARY KEY,
    checksum            varchar(64) NOT NULL,
    finished_at         timestamptz,
    migration_name      varchar(255) NOT NULL,
    logs                text,
    rolled_back_at      timestamptz,
    started_at          timestamptz NOT NULL DEFAULT now(),
    applied_steps_count integer NOT NULL DEFAULT 0
  )`;

const RECORD = `
  INSERT INTO tminus._prisma_migrations (id, migration_name, checksum, finished_at, applied_steps_count)
  VALUES (gen_random_uuid(), $1, $2, clock_timestamp(), 1)`;

/**
 * Applies the migrations that the database lacks: all or none, and one process at a time. Gives the
 * random id of the first, which tells this installation from any other.
 */
export async function migrate(url: string): Promise<string> {
  const client = clientFor(url);
  client.on('error', () => undefined); // The query under way fails with the same error.
  try {
    await client.connect();
    await client.query('BEGIN ISOLATION LEVEL READ COMMITTED');
    await client.query("SELECT pg_advisory_xact_lock(hashtext('tminus migrations'))");
    await ensureHistory(client);
    for (const migration of await missingMigrations(client)) {
      await client.query(migration.sql);
      await client.query(RECORD, [migration.name, migration.checksum]);
    }
    await client.query('COMMIT');
    const { rows } = await client.query<{ id: string }>(
      'SELECT id FROM tminus._prisma_migrations ORDER BY migration_name LIMIT 1',
    );
    return (rows[0] as { id: string }).id;
  } catch (error) {
    throw new StartupError(`DATABASE_URL: ${describeError(error)}`);
  } finally {
    await client.end();
  }
}

function clientFor(url: string): Client {
  try {
    return new Client({ ...connectionConfig(url), query_timeout: undefined });
  } catch (error) {
    const hint = 'in a password, percent-encode characters such as # / ? and %';
    throw new StartupError(`DATABASE_URL: ${describeError(error)}; ${hint}`);
  }
}

/** Looks before it creates, since IF NOT EXISTS needs the right to create even when it does not. */
async function ensureHistory(client: Client): Promise<void> {
  const { rows } = await client.query<{ schema: string | null; history: string | null }>(
    "SELECT to_regnamespace('tminus') AS schema, to_regclass('tminus._prisma_migrations') AS history",
  );
  if (!rows[0]?.schema) await client.query('CREATE SCHEMA tminus');
  if (!rows[0]?.history) await client.query(CREATE_HISTORY);
}

async function missingMigrations(client: Client): Promise<Migration[]> {
  const known = readMigrations();
  const { rows: applied } = await client.query<{ name: string; checksum: string }>(
    'SELECT migration_name AS name, checksum FROM tminus._prisma_migrations',
  );
  for (const { name, checksum } of applied) {
    const migration = known.find((candidate) => candidate.name === name);
    if (!migration) {
      throw new Error(`the database is newer than this tminus (it has ${name}); upgrade tminus`);
    }
    if (migration.checksum !== checksum) {
      throw new Error(`the migration ${name} differs from the one that the database was made with`);
    }
  }
  return known.filter(({ name }) => !applied.some((row) => row.name === name));
}

function readMigrations(): Migration[] {
  const folder = join(packageRoot, 'prisma/migrations');
  return readdirSync(folder)
    .filter((name) => /^\d+_/.test(name))
    .sort()
    .map((name) => {
      const sql = readFileSync(join(folder, name, 'migration.sql'), 'utf8');
      return { name, sql, checksum: createHash('sha256').update(sql).digest('hex') };
    });
}
