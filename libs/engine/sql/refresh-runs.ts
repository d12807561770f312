import type { Sql } from '#platform/database';
import type { WakeUp } from '../timers/wake-up';
import { followJob } from './follow-job';
import { EXCLUSIVE } from './insert-runs';

/**
 * Whether a running run is exclusive stays as it was claimed, since others may be running beside it.
 * A run that somebody has retried by hand after its expiry does not expire.
 */
const REFRESH = `
  UPDATE tminus.runs run SET
    ${followJob("run.state = 'running'")}, priority = job.priority,
    exclusive = CASE run.state WHEN 'pending' THEN ${EXCLUSIVE} ELSE run.exclusive END,
    expires_at = CASE WHEN run.origin <> 'once' THEN run.expires_at
      WHEN run.retried_at IS NULL OR job.expires_at > run.retried_at THEN job.expires_at END
  FROM tminus.jobs job JOIN tminus.groups job_group ON job_group.id = job.group_id
  WHERE job.id = ANY ($1::bigint[])
    AND run.job_id = job.id AND run.finished_at IS NULL AND NOT run.withdrawn
  RETURNING run.queue, tminus.to_ms(run.available_at) AS at`;

/** Brings the open runs of locked jobs in line with their jobs' definitions. */
export async function refreshRuns(sql: Sql, jobIds: readonly string[]): Promise<WakeUp[]> {
  return jobIds.length === 0 ? [] : sql.query(REFRESH, [jobIds]);
}
