import type { Sql } from '#database';
import type { WakeUp } from '#timers';
import { EXCLUSIVE } from './insert-runs';

/** A triggered run keeps its payload, and so the handler that knows what to hide in it. */
const HANDLER = `CASE run.origin WHEN 'trigger' THEN run.handler ELSE job.handler END`;

/** Somebody has retried it by hand, after the time when it expires. */
const IS_REPRIEVED = `
  run.expires_at IS NULL AND run.failures = 0 AND run.available_at >= job.expires_at`;

/**
 * A running attempt has its own copy, so for a running run this is what a retry gets. Whether such a
 * run is exclusive stays as it was claimed, since others may be running beside it.
 */
const REFRESH = `
  UPDATE tminus.runs run SET
    group_id = job.group_id, handler = ${HANDLER},
    lane = tminus.lane_of(job_group.destination, job.group_id, ${HANDLER}),
    event = job.event, priority = job.priority, policy = job.policy,
    payload = CASE run.origin WHEN 'trigger' THEN run.payload ELSE job.payload END,
    exclusive = CASE run.state WHEN 'pending' THEN ${EXCLUSIVE} ELSE run.exclusive END,
    expires_at = CASE WHEN run.origin = 'once' AND (${IS_REPRIEVED}) IS NOT TRUE
      THEN job.expires_at ELSE run.expires_at END
  FROM tminus.jobs job JOIN tminus.groups job_group ON job_group.id = job.group_id
  WHERE job.id = ANY ($1::bigint[])
    AND run.job_id = job.id AND run.finished_at IS NULL AND NOT run.withdrawn
  RETURNING run.lane, tminus.to_ms(run.available_at) AS at`;

/** Brings the open runs of locked jobs in line with their jobs' definitions. */
export async function refreshRuns(sql: Sql, jobIds: readonly string[]): Promise<WakeUp[]> {
  return jobIds.length === 0 ? [] : sql.query(REFRESH, [jobIds]);
}
