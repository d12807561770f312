import type { RunState, Sql } from '#platform/database';

/** A row of the view `tminus.unreported_runs`. */
export interface EndedRun {
  id: string;
  groupId: number;
  handler: string;
  state: Exclude<RunState, 'pending' | 'running'>;
  finishedAt: number;
  /** From its due time, or its creation if it was made overdue, to its first attempt, if it had one. */
  latenessMs: number | null;
  /** The first line of why it did not succeed. */
  cause: string | null;
  children: string[] | null;
  /** One, except for a stretch of missed occurrences. */
  occurrences: number;
  /** The stretch has been told before, and has grown by `occurrences` since. */
  isContinued: boolean;
}

const PEEK = `
  (SELECT tminus.to_ms(finished_at) AS at FROM tminus.runs
   WHERE finished_at >= tminus.from_ms($1::float8) ORDER BY finished_at LIMIT 1)
  UNION ALL
  (SELECT tminus.to_ms(tminus.now()) FROM tminus.saved_reports LIMIT 1)
  ORDER BY at`;

const TAKE = `
  WITH saved AS (
    DELETE FROM tminus.saved_reports WHERE id = ANY (ARRAY(
      SELECT id FROM tminus.saved_reports ORDER BY id LIMIT 1000 FOR UPDATE SKIP LOCKED
    ))
    RETURNING report
  )
  SELECT ended.* FROM saved, jsonb_populate_record(NULL::tminus.run_reports, report) ended
  UNION ALL
  SELECT * FROM tminus.run_reports WHERE run_id = ANY ($1::bigint[]) AND NOT is_reported`;

const SAVE = `
  WITH marked AS (
    UPDATE tminus.runs SET is_reported = true
    WHERE id = ANY ($1::bigint[]) AND finished_at IS NOT NULL AND NOT is_reported
    RETURNING id
  )
  INSERT INTO tminus.saved_reports (report)
  SELECT to_jsonb(ended) FROM tminus.run_reports ended WHERE run_id = ANY (ARRAY(SELECT id FROM marked))`;

const SAVE_CONTINUATION = `
  INSERT INTO tminus.saved_reports (report)
  SELECT to_jsonb(ended) || jsonb_build_object('occurrences', $2::integer, 'isContinued', true)
  FROM tminus.run_reports ended WHERE run_id = $1::bigint`;

/** When the first run ended, since that time, that has yet to be reported or to move to the history. */
export function findFirstEnded(sql: Sql, since: number): Promise<{ at: number }[]> {
  return sql.query(PEEK, [since]);
}

/** What is still to be told of locked runs, which must move in this transaction, and what was saved. */
export function takeReports(sql: Sql, ids: readonly string[]): Promise<EndedRun[]> {
  return sql.query(TAKE, [ids]);
}

/** Keeps what is still to be told of runs that are about to be changed or deleted. */
export async function saveReports(sql: Sql, ids: readonly string[]): Promise<void> {
  await sql.query(SAVE, [ids]);
}

/** Has the listeners told that a missed stretch has grown. */
export async function saveContinuation(sql: Sql, id: string, occurrences: number): Promise<void> {
  await sql.query(SAVE_CONTINUATION, [id, occurrences]);
}
