import type { Sql } from '#database';
import { IS_SUSPECT } from './claim-due-runs';

const FIND = `
  SELECT lanes.lane FROM unnest($1::text[]) lanes (lane), LATERAL (
    SELECT priorities.priority, earliest.available_at
    FROM tminus.pending_priorities(lanes.lane) priorities, LATERAL (
      SELECT available_at FROM tminus.runs
      WHERE state = 'pending' AND lane = lanes.lane AND priority = priorities.priority
        AND available_at <= statement_timestamp()
      ORDER BY available_at
      LIMIT 1
    ) earliest
    LIMIT 1
  ) head
  ORDER BY head.priority DESC, head.available_at`;

const FIND_SUSPECTS = `
  SELECT DISTINCT lane FROM tminus.runs
  WHERE state = 'pending' AND ${IS_SUSPECT} AND array_position($1::text[], lane) > 0`;

/** Those of `lanes` that have a due run, the one with the most urgent run first. */
export async function findDueLanes(sql: Sql, lanes: readonly string[]): Promise<string[]> {
  const rows = await sql.query<{ lane: string }>(FIND, [lanes]);
  return rows.map(({ lane }) => lane);
}

export async function findLanesWithSuspects(sql: Sql, lanes: readonly string[]): Promise<string[]> {
  const rows = await sql.query<{ lane: string }>(FIND_SUSPECTS, [lanes]);
  return rows.map(({ lane }) => lane);
}
