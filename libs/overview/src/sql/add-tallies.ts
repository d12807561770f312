import type { Sql } from '#database';
import { PERIODS } from '../periods';
import { countEndedRuns, ENDED_RUN_COLUMNS } from './ended-runs';

const BATCH_SIZE = 5000;

/** A batch ends at an instant, and takes every run that ended in that instant. */
const ADD = `
  WITH progress AS (
    SELECT greatest(tallied_until, tminus.from_ms($1::float8)) AS after
    FROM tminus.tally_progress WHERE tallied_until < tminus.from_ms($2::float8)
    FOR UPDATE SKIP LOCKED
  ), batch AS MATERIALIZED (
    SELECT after, least(tminus.from_ms($2::float8), (
      SELECT finished_at FROM tminus.runs WHERE finished_at > after
      ORDER BY finished_at OFFSET ${BATCH_SIZE} LIMIT 1
    )) AS until
    FROM progress
  ), ended AS (
    SELECT ${ENDED_RUN_COLUMNS} FROM tminus.runs
    WHERE finished_at > (SELECT after FROM batch) AND finished_at <= (SELECT until FROM batch)
  ), added AS (
    INSERT INTO tminus.run_tallies AS tally (step_ms, starts_at, group_id, state, lateness_ms, count)
    SELECT step_ms, tminus.from_ms(floor(tminus.to_ms(minute) / step_ms) * step_ms),
      group_id, state, lateness_ms, sum(count)
    FROM (${countEndedRuns('ended')}) counted, unnest($3::integer[]) step_ms
    GROUP BY 1, 2, 3, 4, 5
    ON CONFLICT ON CONSTRAINT run_tallies_pkey DO UPDATE SET count = tally.count + excluded.count
  )
  UPDATE tminus.tally_progress SET tallied_until = until FROM batch
  RETURNING until < tminus.from_ms($2::float8) AS "hasMore"`;

/**
 * Adds a batch of the runs that ended within the range and have not been tallied, and says whether
 * more remain. It does nothing while another admin is at it.
 */
export async function addTallies(sql: Sql, range: { from: number; to: number }): Promise<boolean> {
  const steps = Object.values(PERIODS).map(({ stepMs }) => stepMs);
  const [batch] = await sql.query<{ hasMore: boolean }>(ADD, [range.from, range.to, steps]);
  return batch?.hasMore ?? false;
}
