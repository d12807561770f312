import type { Scope } from '#api';
import type { Sql } from '#database';
import { countEndedRuns, ENDED_RUN_COLUMNS } from './ended-runs';

export interface Tally {
  startsAt: number;
  state: 'succeeded' | 'failed' | 'missed';
  latenessMs: number;
  count: number;
}

export interface Tallies {
  tallies: Tally[];
  /** Some runs were left out, because too many have yet to be tallied. */
  isPartial: boolean;
}

const MAX_UNTALLIED = 20_000;

/** One statement, so that each run is seen either in a tally or in itself, and never in both. */
const READ = `
  WITH untallied AS (
    SELECT ${ENDED_RUN_COLUMNS} FROM tminus.runs
    WHERE finished_at > (SELECT tallied_until FROM tminus.tally_progress)
      AND finished_at >= tminus.from_ms($1::float8)
    ORDER BY finished_at DESC
    LIMIT ${MAX_UNTALLIED}
  ), counted AS (
    SELECT starts_at, group_id, state, lateness_ms, count FROM tminus.run_tallies
    WHERE step_ms = $2::integer AND starts_at >= tminus.from_ms($1::float8)
    UNION ALL
    SELECT tminus.from_ms(floor(tminus.to_ms(minute) / $2::integer) * $2::integer),
      group_id, state, lateness_ms, count
    FROM (${countEndedRuns('untallied')}) fresh
  ), summed AS (
    SELECT tminus.to_ms(starts_at) AS "startsAt", state, lateness_ms AS "latenessMs", sum(count) AS count
    FROM counted WHERE $3::integer[] IS NULL OR group_id = ANY ($3::integer[])
    GROUP BY starts_at, state, lateness_ms
  )
  SELECT (SELECT coalesce(json_agg(summed), '[]') FROM summed) AS tallies,
    (SELECT count(*) = ${MAX_UNTALLIED} FROM untallied) AS "isPartial"`;

export async function readTallies(
  sql: Sql,
  { from, stepMs, scope }: { from: number; stepMs: number; scope: Scope },
): Promise<Tallies> {
  const [found] = await sql.query<Tallies>(READ, [from, stepMs, scope]);
  return found as Tallies;
}
