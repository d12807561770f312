import type { Scope } from '#api';
import type { Sql } from '#database';

const SHARE = `
  SELECT lane, count(*)::integer AS count FROM (
    SELECT lanes.lane
    FROM unnest($1::text[]) lanes (lane), tminus.pending_priorities(lanes.lane) priorities, LATERAL (
      SELECT run.available_at FROM tminus.runs run
      WHERE run.state = 'pending' AND run.lane = lanes.lane AND run.priority = priorities.priority
        AND run.available_at <= statement_timestamp()
        AND ($3::integer[] IS NULL OR run.group_id = ANY ($3))
        AND (NOT run.exclusive OR NOT EXISTS (
          SELECT FROM tminus.runs other
          WHERE other.job_id = run.job_id AND other.exclusive AND other.state = 'running'
        ))
      ORDER BY run.available_at
      LIMIT $2
    ) due
    ORDER BY priorities.priority DESC, due.available_at
    LIMIT $2
  ) most_urgent
  GROUP BY lane`;

export interface Share {
  lane: string;
  count: number;
}

/** How many of the `limit` most urgent due runs lie in each lane. It locks nothing. */
export function shareDueRuns(
  sql: Sql,
  lanes: readonly string[],
  limit: number,
  scope: Scope,
): Promise<Share[]> {
  return sql.query(SHARE, [lanes, limit, scope]);
}
