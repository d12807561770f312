import type { Sql } from '#database';

/** A transaction that neither has written nor is at work can only write later times. */
const SETTLED_UNTIL = `
  SELECT tminus.to_ms(greatest(
    least(statement_timestamp(), min(xact_start)) - interval '500 ms',
    statement_timestamp() - interval '90 seconds'
  )) AS until
  FROM pg_stat_activity
  WHERE datname = current_database() AND usename = session_user AND backend_type = 'client backend'
    AND (backend_xid IS NOT NULL OR state = 'active')`;

/**
 * A run's end is dated before it is committed, so a reader that goes by `finished_at` could pass it
 * unseen. This gives the instant up to which every end is visible to the next statement. A transaction
 * that is older than any of tminus's can be is somebody else's, and is not waited for.
 */
export async function settledUntil(sql: Sql): Promise<number> {
  const [row] = await sql.query<{ until: number }>(SETTLED_UNTIL);
  return (row as { until: number }).until;
}
