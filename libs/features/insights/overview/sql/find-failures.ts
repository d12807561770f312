import type { Scope } from '#platform/http';
import type { Sql } from '#platform/database';

const LIMIT = 8;

/** Group by group, so that one group's many failures cost nothing to a caller who cannot see them. */
const FIND = `
  SELECT run.id::text FROM tminus.group_names run_group, LATERAL (
    SELECT id, finished_at FROM tminus.runs_view
    WHERE state IN ('failed', 'missed') AND group_id = run_group.id
    ORDER BY finished_at DESC LIMIT ${LIMIT}
  ) run
  WHERE $1::integer[] IS NULL OR run_group.id = ANY ($1::integer[])
  ORDER BY run.finished_at DESC LIMIT ${LIMIT}`;

/** The ids of the runs that failed or were missed most recently, the latest first. */
export async function findFailures(sql: Sql, scope: Scope): Promise<string[]> {
  const runs = await sql.query<{ id: string }>(FIND, [scope]);
  return runs.map(({ id }) => id);
}
