/**
 * Lateness is the first attempt's start minus the due time, or minus the creation of a run that was
 * made overdue. It is rounded to a power of 1.1, so that few rows hold all its values to within 5%.
 */
const LATENESS_MS = `
  round(1.1::float8 ^ round(ln(greatest(1, 1000 * date_part('epoch',
    CASE run.attempt WHEN 1 THEN run.started_at ELSE (
      SELECT started_at FROM tminus.attempts WHERE run_id = run.id AND number = 1
    ) END - greatest(run.due_at, run.created_at)
  ))) / ln(1.1::float8)))`;

/**
 * Counts the runs in `source` by minute, group, state and lateness. Cancelled runs are left out:
 * each move of a job leaves one, and it is no outcome.
 */
export function countEndedRuns(source: string): string {
  return `
    SELECT date_trunc('minute', run.finished_at) AS minute, run.group_id, run.state,
      CASE run.state WHEN 'missed' THEN 0 ELSE ${LATENESS_MS} END AS lateness_ms, count(*)
    FROM ${source} run
    WHERE run.state <> 'cancelled'
    GROUP BY 1, 2, 3, 4`;
}

/** What `countEndedRuns` reads of its source. */
export const ENDED_RUN_COLUMNS =
  'id, group_id, state, attempt, due_at, created_at, started_at, finished_at';
