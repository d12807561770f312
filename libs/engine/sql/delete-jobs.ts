import { idsOf, type Sql } from '#platform/database';

const LOCK =
  'SELECT id::text FROM tminus.jobs WHERE id = ANY ($1::bigint[]) FOR UPDATE SKIP LOCKED';

/** A job whose run failed stays as long as the run, which could not be retried without it. */
const SPENT = `
  SELECT job.id::text FROM tminus.jobs job
  WHERE job.id = ANY ($1::bigint[])
    AND (job.finished_at IS NULL OR job.finished_at <= tminus.from_ms($2::float8))
    AND NOT EXISTS (
      SELECT FROM tminus.runs_view run
      WHERE run.job_id = job.id AND (run.finished_at IS NULL
        OR (run.state = 'failed' AND (run.id = job.run_id OR run.origin <> 'once')))
    )`;

const FIND_CHILDREN = `
  SELECT DISTINCT jsonb_array_elements_text(policy -> 'children') AS id
  FROM tminus.jobs WHERE policy ? 'children'`;

/** Runs that have yet to move to the history keep what that would have taken from their job. */
const DELETE = `
  WITH deleted AS (
    DELETE FROM tminus.jobs WHERE id = ANY ($1::bigint[]) RETURNING id, time_zone, description, search
  )
  UPDATE tminus.runs run
  SET time_zone = job.time_zone, description = job.description, search = coalesce(run.search, job.search)
  FROM deleted job WHERE run.job_id = job.id`;

export interface Cutoffs {
  /** Jobs that finished by this instant may go. */
  jobs: number;
  /** Runs that ended by this instant may go. */
  runs: number;
  /** A job that another names as its child is still to run, at that one's next success. */
  children: ReadonlySet<string>;
}

export async function findChildren(sql: Sql): Promise<Set<string>> {
  return new Set(await idsOf(sql, { text: FIND_CHILDREN, values: [] }));
}

/**
 * Locks those of the jobs that may be purged, and gives their ids. The check is a statement of its
 * own, so that it sees every run that was made before the lock.
 */
export async function lockSpentJobs(
  sql: Sql,
  ids: readonly string[],
  cutoffs: Cutoffs,
): Promise<string[]> {
  const candidates = ids.filter((id) => !cutoffs.children.has(id));
  const locked = await idsOf(sql, { text: LOCK, values: [candidates] });
  return idsOf(sql, { text: SPENT, values: [locked, cutoffs.jobs] });
}

/** The jobs must be locked, and have no run that is still to start. */
export async function deleteJobs(sql: Sql, ids: readonly string[]): Promise<void> {
  await sql.query(DELETE, [ids]);
}
