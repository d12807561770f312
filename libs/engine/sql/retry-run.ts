import type { Run, Sql } from '#platform/database';
import type { WakeUp } from '../timers/wake-up';
import { followJob } from './follow-job';
import { restoreRun } from './restore-run';

/**
 * A scheduled run takes its job's definition as it is now, so a mended payload is what runs. Only an
 * expiry that has passed is waived.
 */
const RETRY = `
  WITH reopened AS (
    UPDATE tminus.jobs job SET state = 'active', finished_at = NULL
    FROM tminus.runs run
    WHERE run.id = ANY ($1::bigint[]) AND run.origin = 'once' AND job.id = run.job_id
  )
  UPDATE tminus.runs run SET
    state = 'pending', available_at = greatest(tminus.now(), run.due_at),
    expires_at = CASE WHEN run.origin = 'once' AND job.expires_at > tminus.now() THEN job.expires_at END,
    failures = 0, lost_leases = 0, cancel_requested = false, is_reported = false,
    reason = NULL, missed_until = NULL, missed_count = NULL, finished_at = NULL,
    retried_at = tminus.now(), ${followJob()}
  FROM tminus.jobs job JOIN tminus.groups job_group ON job_group.id = job.group_id
  WHERE run.id = ANY ($1::bigint[]) AND job.id = run.job_id
  RETURNING run.queue, tminus.to_ms(run.available_at) AS at`;

const FIND_TWINNED = `
  SELECT id::text FROM tminus.runs_view run
  WHERE id = ANY ($1::bigint[]) AND EXISTS (
    SELECT FROM tminus.runs_view twin
    WHERE twin.job_id = run.job_id AND twin.due_at = run.due_at AND twin.origin = 'recurring'
      AND (twin.state <> 'cancelled' OR (twin.id > run.id AND twin.id = ANY ($1::bigint[])))
  )`;

/**
 * A cancelled occurrence may have been planned again. Gives the ids of the runs whose occurrence has
 * another run: one that is not cancelled, or a newer one among these.
 */
export async function findTwinned(
  sql: Sql,
  runs: readonly Pick<Run, 'id' | 'origin' | 'state'>[],
): Promise<Set<string>> {
  const ids = runs
    .filter(({ origin, state }) => origin === 'recurring' && state === 'cancelled')
    .map(({ id }) => String(id));
  const twinned = ids.length === 0 ? [] : await sql.query<{ id: string }>(FIND_TWINNED, [ids]);
  return new Set(twinned.map(({ id }) => id));
}

/** Gives ended runs of locked jobs a fresh set of attempts. */
export async function retryRuns(sql: Sql, ids: readonly string[]): Promise<WakeUp[]> {
  await restoreRun(sql, ...ids);
  return sql.query(RETRY, [ids]);
}
