import type { Sql } from '#platform/database';
import type { JobRecord } from './job-record';
import { dueFields, rereadSchedule } from './stored-schedule';

const FIND_CANCELLED = `
  SELECT job_id::text AS id, tminus.to_ms(due_at) AS "dueAt" FROM tminus.runs_view
  WHERE id = ANY ($1::bigint[]) AND state = 'cancelled'`;

/**
 * For showing jobs. A recurring job stays at an occurrence that was cancelled until its time has
 * passed, so that it is not planned again. Such a job gets the due time of the one after it.
 */
export async function passOverCancelled(
  sql: Sql,
  jobs: readonly JobRecord[],
): Promise<JobRecord[]> {
  const runIds = jobs.flatMap(({ kind, state, runId }) =>
    kind === 'recurring' && state === 'active' ? (runId ?? []) : [],
  );
  if (runIds.length === 0) return [...jobs];
  const rows = await sql.query<{ id: string; dueAt: number }>(FIND_CANCELLED, [runIds]);
  const cancelled = new Map(rows.map(({ id, dueAt }) => [id, dueAt]));
  return jobs.map((job) => {
    const dueAt = cancelled.get(job.id);
    const schedule = dueAt === job.dueAt && rereadSchedule(job);
    return schedule ? { ...job, ...dueFields(schedule, schedule.next(dueAt) ?? null) } : job;
  });
}
