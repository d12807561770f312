import { setTimeout as sleep } from 'node:timers/promises';
import type { Database } from '#platform/database';
import { only } from '#platform/runtime';
import type { Cutoffs } from '../sql/delete-jobs';

const BATCH_SIZE = 500;
const DROP_TRIES = 5;
const DROP_RETRY_MS = 200;

/** After an upgrade, old runs may still be on their way into a partition. */
const FIND_PARTITIONS = `
  SELECT name, tminus.to_ms(starts_at) AS "startsAt", tminus.to_ms(ends_at) AS "endsAt",
    NOT EXISTS (SELECT FROM tminus.runs WHERE finished_at < ends_at) AS "isComplete"
  FROM tminus.history_partitions WHERE starts_at <= tminus.from_ms($1::float8) ORDER BY starts_at`;

const IS_IN_RANGE =
  'finished_at >= tminus.from_ms($1::float8) AND finished_at < tminus.from_ms($2::float8)';
const NEXT_BATCH = `
  SELECT id FROM tminus.run_history WHERE ${IS_IN_RANGE} AND id > $3::bigint ORDER BY id LIMIT ${BATCH_SIZE}`;
const WITH_DETAILS = `
  SELECT max(id)::text AS reached, tminus.delete_run_details(array_agg(id)) AS count FROM batch`;

const DELETE_DETAILS = `WITH batch AS (${NEXT_BATCH}) ${WITH_DETAILS}`;
const DELETE_RUNS = `
  WITH batch AS (
    DELETE FROM tminus.run_history WHERE ${IS_IN_RANGE} AND id = ANY (ARRAY(${NEXT_BATCH})) RETURNING id
  ) ${WITH_DETAILS}`;

const DROP = 'SELECT tminus.drop_history_partition($1) AS "isDropped"';

interface Partition {
  name: string;
  startsAt: number;
  endsAt: number;
  isComplete: boolean;
}

interface Batch {
  reached: string | null;
  count: number;
}

/** Goes through the runs that ended in the range, and yields the size of each batch. */
async function* inBatches(
  database: Database,
  statement: string,
  range: [from: number, to: number],
): AsyncIterable<number> {
  for (let after = '0'; ;) {
    const { reached, count }: Batch = only(await database.query(statement, [...range, after]));
    if (reached === null) return;
    yield count;
    if (count < BATCH_SIZE) return;
    after = reached;
  }
}

async function drop(database: Database, name: string): Promise<boolean> {
  for (let tries = 0; tries < DROP_TRIES; tries++) {
    if (only(await database.query<{ isDropped: boolean }>(DROP, [name])).isDropped) return true;
    await sleep(DROP_RETRY_MS);
  }
  return false;
}

/**
 * Drops the partitions that are past the cutoff. Rows are deleted from the one that the cutoff falls
 * in, and from those that cannot be dropped now, as during a backup; they go another night.
 */
export async function* purgeHistory(database: Database, { runs }: Cutoffs): AsyncIterable<number> {
  let canDrop = true;
  for (const partition of await database.query<Partition>(FIND_PARTITIONS, [runs])) {
    const { name, startsAt, endsAt, isComplete } = partition;
    if (canDrop && isComplete && endsAt <= runs) {
      let total = 0;
      for await (const count of inBatches(database, DELETE_DETAILS, [startsAt, endsAt])) {
        total += count;
        yield 0;
      }
      // What holds one partition holds the whole table, so the others are not tried in vain.
      canDrop = await drop(database, name);
      if (canDrop) {
        yield total;
        continue;
      }
    }
    yield* inBatches(database, DELETE_RUNS, [startsAt, Math.min(endsAt, runs + 1)]);
  }
}
