import { setTimeout as sleep } from 'node:timers/promises';
import type { Client } from 'pg';
import { StartupError } from '#platform/runtime';
import { type Migration, MigrationHistory } from './migration-history';
import { KEEP_ALIVE } from './pools';
import { sqlOverPg } from './sql';
import { createTestClock, hasTestClock, useTestClock } from './test-clock-schema';
import { isTimerSchemaCurrent, migrateTimerSchema } from './timer-schema';

const TRY_LOCK = "SELECT WHERE pg_try_advisory_lock(hashtext('tminus migrations'))";
const LOCK_RETRY_MS = 100;
const CONCURRENT_INDEX =
  /^(?:CREATE|DROP) (?:UNIQUE )?INDEX CONCURRENTLY (?:IF (?:NOT )?EXISTS )?(?:tminus\.)?("?\w+"?)/im;

interface Options {
  withTimers: boolean;
  /** Where the clock of a new database is to stand. One that has the real time is then refused. */
  testClock?: number | undefined;
}

/**
 * Applies the migrations that the database lacks, one process at a time, and gives their names. If
 * there are none it only reads. The caller ends the connection, which frees the lock, and after a
 * failure rolls back.
 */
export async function migrate(
  client: Client,
  known: Migration[],
  { withTimers, testClock }: Options,
): Promise<string[]> {
  const history = new MigrationHistory(client);
  const sql = sqlOverPg(client);
  const lacksTimers = async (): Promise<boolean> =>
    withTimers && !(await hasTestClock(sql)) && !(await isTimerSchemaCurrent(client));
  const findMissing = async (): Promise<Migration[]> => {
    const missing = await history.missing(known);
    if (testClock === undefined || missing.length === known.length || (await hasTestClock(sql)))
      return missing;
    throw new StartupError(
      'TMINUS_TEST_CLOCK: this database runs on the real time; only a new, empty one can get a test clock',
    );
  };
  if ((await findMissing()).length === 0 && !(await lacksTimers())) return [];

  await client.query(`${KEEP_ALIVE} SET statement_timeout = 0`);
  // A concurrent index build waits for older statements, so one that waited here would deadlock it.
  while ((await client.query(TRY_LOCK)).rowCount === 0) await sleep(LOCK_RETRY_MS);

  const missing = await findMissing();
  await applyAll(client, history, missing, missing.length === known.length ? testClock : undefined);
  if (await lacksTimers()) await migrateTimerSchema(client);
  return missing.map(({ name }) => name);
}

/** All or none, except that a concurrent index build commits what came before it. */
async function applyAll(
  client: Client,
  history: MigrationHistory,
  migrations: Migration[],
  newTestClock: number | undefined,
): Promise<void> {
  const sql = sqlOverPg(client);
  const begin = 'BEGIN ISOLATION LEVEL READ COMMITTED';
  await client.query(begin);
  await history.create();
  if (newTestClock !== undefined) await createTestClock(sql, newTestClock);
  for (const migration of migrations) {
    const index = CONCURRENT_INDEX.exec(migration.sql)?.[1];
    if (index === undefined) {
      await client.query(migration.sql);
    } else {
      await client.query('COMMIT');
      // An interrupted build leaves an index that is invalid, or valid but not recorded.
      await client.query(`DROP INDEX CONCURRENTLY IF EXISTS tminus.${index}`);
      await client.query(migration.sql);
      await client.query(begin);
    }
    await history.record(migration);
  }
  if (await hasTestClock(sql)) await useTestClock(sql);
  await client.query('COMMIT');
}
