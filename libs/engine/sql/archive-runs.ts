import type { Sql } from '#platform/database';
import { only } from '#platform/runtime';

/** The columns that go to the history, and come back, as they are. */
export const ARCHIVED_COLUMNS = `
  id, job_id, due_at, available_at, created_at, started_at, finished_at, expires_at, missed_until,
  missed_count, group_id, state, origin, attempt, failures, lost_leases, priority, exclusive,
  withdrawn, cancel_requested, handler, key, queue, target, worker, payload, metadata, result, error,
  reason, move, tags, erased_attempt`;

/** Of payloads and results in one batch. */
const MAX_BYTES = 8 * 1024 * 1024;

const lock = (condition: string, order: string): string => `
  SELECT id::text, tminus.to_ms(finished_at) AS "finishedAt", bytes FROM (
    SELECT id, finished_at, octet_length(payload) + coalesce(octet_length(result), 0) AS bytes
    FROM tminus.runs WHERE finished_at >= tminus.from_ms($2::float8) AND ${condition}
    ORDER BY ${order} LIMIT $1::integer FOR UPDATE SKIP LOCKED
  ) locked`;

const IS_CHILDLESS = "(policy -> 'children' IS NULL)";

/**
 * Runs with children go first, so that a flood of other runs does not hold those up. Those that are
 * reported already, as millions are after an upgrade, take what room is left. Naming both values of
 * the index's first column lets the scan begin at the given time for each.
 */
const LOCK = `
  ${lock(`NOT is_reported AND ${IS_CHILDLESS} IN (false, true)`, `${IS_CHILDLESS}, finished_at`)}
  UNION ALL
  ${lock('is_reported', 'finished_at')}
  LIMIT $1::integer`;

/** In the order of the index that has only such runs. */
const LOCK_GONE_WRONG = lock(
  "NOT is_reported AND state IN ('failed', 'missed')",
  'group_id, finished_at',
);

/** By the real time, since on a test clock all the runs of a step end at one instant. */
const CAN_GIVE_WAY = `
  SELECT EXISTS (
    SELECT FROM tminus.runs
    WHERE finished_at BETWEEN tminus.real_now() - interval '100 ms' AND tminus.real_now() OFFSET 200
  ) AND NOT EXISTS (
    SELECT FROM tminus.runs
    WHERE finished_at >= tminus.from_ms($1::float8) AND NOT is_reported AND ${IS_CHILDLESS} = false
  ) AS "canGiveWay"`;

const ADD_PARTITIONS = `
  SELECT count(tminus.add_history_partition(tminus.from_ms(instant), $2::integer))::integer
  FROM unnest($1::float8[]) instant`;

const FIND_UNLIKE_JOB = `
  SELECT run.id::text, run.key, run.handler, run.payload,
    coalesce(job.description, run.description) AS description
  FROM tminus.runs run LEFT JOIN tminus.jobs job ON job.id = run.job_id
  WHERE run.id = ANY ($1::bigint[]) AND (run.payload = job.payload AND run.handler = job.handler) IS NOT TRUE`;

const MOVE = `
  WITH moved AS (
    DELETE FROM tminus.runs WHERE id = ANY ($1::bigint[]) RETURNING *
  )
  INSERT INTO tminus.run_history (${ARCHIVED_COLUMNS}, time_zone, description, search)
  SELECT ${ARCHIVED_COLUMNS},
    coalesce(job.time_zone, run.time_zone), coalesce(job.description, run.description),
    coalesce($2::jsonb ->> run.id::text, job.search, run.search, '')
  FROM moved run LEFT JOIN LATERAL (
    SELECT time_zone, description, search FROM tminus.jobs WHERE id = run.job_id LIMIT 1
  ) job ON true`;

export interface EndedBatch {
  runs: { id: string; finishedAt: number }[];
  /** More runs may be waiting. */
  isFull: boolean;
}

export interface RunText {
  id: string;
  key: string | null;
  handler: string;
  description: string | null;
  /** JSON text. */
  payload: string;
}

/** Locks the next runs to move to the history, of those that have ended since that time. */
export function lockEndedRuns(sql: Sql, since: number, limit: number): Promise<EndedBatch> {
  return lockBatch(sql, LOCK, since, limit);
}

/** Like `lockEndedRuns`, for those that failed or were missed and have yet to be reported. */
export function lockRunsGoneWrong(sql: Sql, since: number, limit: number): Promise<EndedBatch> {
  return lockBatch(sql, LOCK_GONE_WRONG, since, limit);
}

async function lockBatch(
  sql: Sql,
  statement: string,
  since: number,
  limit: number,
): Promise<EndedBatch> {
  const locked = await sql.query<{ id: string; finishedAt: number; bytes: number }>(statement, [
    limit,
    since,
  ]);
  let total = 0;
  const runs = locked.filter(({ bytes }, index) => (total += bytes) <= MAX_BYTES || index === 0);
  return { runs, isFull: locked.length === limit || runs.length < locked.length };
}

/** Whether over 2,000 runs a second are ending, and none that has ended since that time has children. */
export async function canGiveWayToBurst(sql: Sql, since: number): Promise<boolean> {
  return only(await sql.query<{ canGiveWay: boolean }>(CAN_GIVE_WAY, [since])).canGiveWay;
}

/** Makes sure that the history has a partition for each instant. A new one spans up to `days`. */
export async function addPartitions(sql: Sql, instants: number[], days: number): Promise<void> {
  await sql.query(ADD_PARTITIONS, [instants, days]);
}

/** Those of the runs whose job is gone, or has another payload or handler than they had. */
export function findUnlikeJob(sql: Sql, ids: readonly string[]): Promise<RunText[]> {
  return sql.query(FIND_UNLIKE_JOB, [ids]);
}

/** A run that has no entry in `searchTexts`, by its id, takes its job's. */
export async function moveToHistory(
  sql: Sql,
  ids: readonly string[],
  searchTexts: Record<string, string>,
): Promise<void> {
  await sql.query(MOVE, [ids, JSON.stringify(searchTexts)]);
}
