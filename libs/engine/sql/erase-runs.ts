import { Notifications, type Sql } from '#platform/database';
import type { Content } from '../erasure/erasure';
import type { Mention } from '../erasure/mention';
import { finishAttempts } from './finish-attempts';
import { followJob } from './follow-job';
import { refreshRuns } from './refresh-runs';
import type { Lease } from './renew-leases';
import { CANCEL_TOPIC } from './request-cancel';

const LOCK_JOBS = `
  SELECT FROM tminus.jobs
  WHERE id = ANY (ARRAY(SELECT job_id FROM tminus.runs_view WHERE id = ANY ($1::bigint[])))
  ORDER BY id FOR NO KEY UPDATE`;

/** Waits for a move to the history that is under way. With its job locked, no run moves back. */
const LOCK_RUNS = 'SELECT FROM tminus.runs WHERE id = ANY ($1::bigint[]) ORDER BY id FOR UPDATE';

/** The counterpart of `tminus.hold_off_erasure`. */
const LOCK_DETAILS = "SELECT FROM pg_advisory_xact_lock(hashtextextended('tminus erasure', 0))";

const FIND = `
  SELECT id::text, job_id::text AS "jobId", group_id AS "groupId", key, handler, description, tags,
    serial_key AS "serialKey", payload, metadata, result, (SELECT owner FROM tminus.jobs WHERE id = run.job_id) AS owner
  FROM tminus.runs_view run WHERE id = ANY ($1::bigint[])`;

/** A running run keeps its turn until it has been aborted. Its serial key goes with its move to the history. */
const SERIAL_KEY = `
  serial_key = CASE run.state WHEN 'running' THEN run.serial_key ELSE given."serialKey" END,
  policy = (run.policy - 'serialKey') || jsonb_strip_nulls(jsonb_build_object('serialKey', given."serialKey")),
  is_parked = NULL,`;

const rewrite = (table: string): string => `
  UPDATE tminus.${table} run SET ${table === 'runs' ? SERIAL_KEY : ''}
    key = given.key, description = given.description, tags = given.tags, payload = given.payload,
    metadata = given.metadata, result = given.result,
    search = CASE WHEN run.search IS NOT NULL THEN given.search END,
    target = CASE WHEN given."isWhole" THEN '' ELSE run.target END,
    withdrawn = run.withdrawn OR (given."isWhole" AND (run.origin = 'trigger' OR run.state = 'running')),
    erased_attempt = CASE WHEN given."isMuted" THEN run.attempt ELSE run.erased_attempt END
  FROM json_to_recordset($2::json) AS given (id bigint, key text, description text, tags text[],
    "serialKey" text, payload text, metadata json, result text, search text, "isWhole" boolean, "isMuted" boolean)
  WHERE run.id = given.id AND run.id = ANY ($1::bigint[])`;

/** The next attempt is not to begin beside the one that is being aborted. */
const TIME_TO_ABORT_MS = 2000;

const REPLACE_OUTDATED = `
  UPDATE tminus.runs run SET ${followJob()}, erased_attempt = run.attempt
  FROM tminus.jobs job JOIN tminus.groups job_group ON job_group.id = job.group_id
  WHERE run.id = ANY ($1::bigint[]) AND job.id = run.job_id
    AND run.state = 'running' AND run.is_outdated AND NOT run.withdrawn AND run.origin <> 'trigger'
  RETURNING run.id::text, run.job_id::text AS "jobId", run.lease_token AS token`;

/** A reason may have been typed by a person. A missed run must have one. */
const CLEAR_TEXTS = `
  WITH recent AS (
    UPDATE tminus.runs
    SET error = NULL, reason = CASE WHEN state <> 'succeeded' THEN $2::text END
    WHERE id = ANY ($1::bigint[])
  ), archived AS (
    UPDATE tminus.run_history SET error = NULL, reason = CASE WHEN state <> 'succeeded' THEN $2::text END
    WHERE id = ANY ($1::bigint[])
  ), attempts AS (
    UPDATE tminus.attempts SET error = NULL WHERE run_id = ANY ($1::bigint[])
  ), reports AS (
    UPDATE tminus.saved_reports SET report = report - 'cause' WHERE (report ->> 'id')::bigint = ANY ($1::bigint[])
  )
  DELETE FROM tminus.run_logs WHERE run_id = ANY ($1::bigint[])`;

const hide = (table: string, runId: string, ...columns: string[]): string => `
  UPDATE tminus.${table}
  SET ${columns.map((column) => `${column} = regexp_replace(${column}, $2::text, '[erased]', 'g')`).join(', ')}
  WHERE ${runId} = ANY ($1::bigint[]) AND concat_ws(' ', ${columns.join(', ')}) ~ $2::text
  RETURNING ${runId}::text AS id`;

const HIDE_MENTIONS = `
  WITH recent AS (${hide('runs', 'id', 'error', 'reason')}),
    archived AS (${hide('run_history', 'id', 'error', 'reason')}),
    attempts AS (${hide('attempts', 'run_id', 'error')}),
    logs AS (${hide('run_logs', 'run_id', 'message')}),
    reports AS (
      UPDATE tminus.saved_reports SET report = report - 'cause' WHERE (report ->> 'id')::bigint = ANY ($1::bigint[])
    )
  TABLE recent UNION TABLE archived UNION TABLE attempts UNION TABLE logs`;

/** The payload and the result are JSON text. */
export interface RunContent extends Content {
  id: string;
  jobId: string;
  groupId: number;
  payload: string;
  result: string | null;
}

export interface RewrittenRun extends RunContent {
  search: string;
  isWhole: boolean;
  /** Its attempts so far were given what is now erased, so what they still report is not stored. */
  isMuted: boolean;
}

/** Locks the runs, wherever they are, with their jobs, and keeps log lines from being added to any run. */
export async function lockRunsToErase(sql: Sql, ids: readonly string[]): Promise<RunContent[]> {
  await sql.query(LOCK_JOBS, [ids]);
  await sql.query(LOCK_RUNS, [ids]);
  await sql.query(LOCK_DETAILS);
  return sql.query(FIND, [ids]);
}

/**
 * A running run whose job has been given other work since must not be cancelled for the old work. Its
 * attempt is aborted and loses its lease instead, and the next one gets the new work. Gives the ids
 * of those runs.
 */
export async function replaceOutdated(sql: Sql, ids: readonly string[]): Promise<Set<string>> {
  const runs =
    ids.length > 0 ? await sql.query<Lease & { jobId: string }>(REPLACE_OUTDATED, [ids]) : [];
  await finishAttempts(
    sql,
    runs.map((run) => ({ ...run, outcome: 'handedBack', retryInMs: TIME_TO_ABORT_MS })),
  );
  // Only now that they are pending can they take their jobs' serial keys.
  await refreshRuns(
    sql,
    runs.map(({ jobId }) => jobId),
  );
  const replaced = runs.map(({ id }) => id);
  await Notifications.send(sql, CANCEL_TOPIC, replaced);
  return new Set(replaced);
}

export async function rewriteRuns(sql: Sql, runs: readonly RewrittenRun[]): Promise<void> {
  const values = [runs.map(({ id }) => id), JSON.stringify(runs)];
  for (const table of ['runs', 'run_history']) await sql.query(rewrite(table), values);
}

/** Removes errors and log lines. */
export async function clearRunTexts(sql: Sql, ids: string[], reason: string): Promise<void> {
  await sql.query(CLEAR_TEXTS, [ids, reason]);
}

/** In errors and log lines. Gives the ids of the runs that had any. */
export async function hideInRunTexts(sql: Sql, ids: string[], mention: Mention): Promise<string[]> {
  const rows = await sql.query<{ id: string }>(HIDE_MENTIONS, [ids, mention.pattern]);
  return rows.map(({ id }) => id);
}
