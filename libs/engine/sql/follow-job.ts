import type { Sql } from '#platform/database';
import type { RetryPolicy } from '../runs/policy';
import { SERIAL_KEY } from './insert-runs';
import type { Lease } from './renew-leases';

const WITH_OWN_TIMEOUT = `(coalesce(job.policy, '{}') - 'timeout')
  || jsonb_strip_nulls(jsonb_build_object('timeout', run.policy -> 'timeout'))`;

/**
 * Assignments that give `run` its job's definition as it is now. They need `job` and `job_group`.
 *
 * While `isAtWork`, the run keeps what its attempt was given, for its timeout, the limits and the history, and
 * is marked as outdated. A triggered run always keeps its payload, and so the handler that knows
 * what to hide in it. A running run keeps its serial key, since another may run under the new one.
 */
export function followJob(isAtWork = 'false'): string {
  const ownIf = (condition: string, column: string): string =>
    `CASE WHEN ${condition} THEN run.${column} ELSE job.${column} END`;
  const given = (column: string): string => ownIf(isAtWork, column);
  const kept = (column: string): string => ownIf(`${isAtWork} OR run.origin = 'trigger'`, column);
  return `
    policy = CASE WHEN ${isAtWork} THEN ${WITH_OWN_TIMEOUT} ELSE job.policy END,
    group_id = job.group_id, key = ${given('key')}, metadata = ${given('metadata')},
    handler = ${kept('handler')}, target = ${kept('target')}, payload = ${kept('payload')},
    queue = tminus.queue_of(tminus.hold_group(job_group.id), job.group_id, ${kept('handler')}),
    tags = ${given('tags')}, is_outdated = nullif(${isAtWork}, false),
    serial_key = CASE run.state WHEN 'running' THEN run.serial_key ELSE ${SERIAL_KEY} END, is_parked = NULL`;
}

const FIND_RETRY_RULES = `
  SELECT run.id::text, run.policy -> 'retry' AS retry
  FROM unnest($1::bigint[], $2::uuid[]) held (id, token)
  JOIN tminus.runs run ON run.id = held.id AND run.lease_token = held.token`;

/** The retry rules that runs have now, by their ids, if these leases are still held. */
export async function findRetryRules(
  sql: Sql,
  leases: readonly Lease[],
): Promise<Map<string, RetryPolicy | undefined>> {
  if (leases.length === 0) return new Map();
  const rows = await sql.query<{ id: string; retry: RetryPolicy | null }>(FIND_RETRY_RULES, [
    leases.map(({ id }) => id),
    leases.map(({ token }) => token),
  ]);
  return new Map(rows.map(({ id, retry }) => [id, retry ?? undefined]));
}

const CATCH_UP = `
  WITH outdated AS MATERIALIZED (
    SELECT run.id, run.job_id FROM unnest($1::bigint[], $2::uuid[]) held (id, token)
    JOIN tminus.runs run ON run.id = held.id AND run.lease_token = held.token AND run.is_outdated
  ), job AS MATERIALIZED (
    SELECT * FROM tminus.jobs
    WHERE id = ANY (ARRAY(SELECT job_id FROM outdated)) AND tminus.try_hold_group(group_id)
    FOR NO KEY UPDATE SKIP LOCKED
  ), followed AS (
    UPDATE tminus.runs run SET ${followJob()}
    FROM job JOIN tminus.groups job_group ON job_group.id = job.group_id
    WHERE run.id = ANY (ARRAY(SELECT id FROM outdated)) AND run.lease_token = ANY ($2) AND job.id = run.job_id
    RETURNING run.id
  )
  SELECT id::text, id IN (TABLE followed) AS "isDone" FROM outdated`;

/** Gives outdated runs their jobs' definitions, for their next attempts. It waits for no locked job. */
export async function catchUp<Held extends Lease>(
  sql: Sql,
  leases: readonly Held[],
): Promise<{ done: Held[]; blocked: Held[] }> {
  const rows = await sql.query<{ id: string; isDone: boolean }>(CATCH_UP, [
    leases.map(({ id }) => id),
    leases.map(({ token }) => token),
  ]);
  const isDone = new Map(rows.map((row) => [row.id, row.isDone]));
  return {
    done: leases.filter(({ id }) => isDone.get(id) === true),
    blocked: leases.filter(({ id }) => isDone.get(id) === false),
  };
}
