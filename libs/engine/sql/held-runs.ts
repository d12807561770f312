import type { Run, Sql } from '#platform/database';
import type { Move } from '#schedule';
import type { QuietRule } from '../runs/policy';
import type { WakeUp } from '../timers/wake-up';

/** The move of a run that quiet hours hold, though its schedule did not move it. */
export interface Hold extends Move {
  until: number;
}

export function holdOf(from: number, until: number): Hold {
  return { from, until, reason: 'quiet-hours' };
}

/** A pending run whose time its schedule does not decide: a retry, or one that is held. */
export interface WaitingRun extends Pick<Run, 'origin'> {
  id: string;
  /** Changes whenever its row does. */
  version: string;
  quiet: QuietRule | null;
  availableAt: number;
  /** When it would start but for the quiet hours that hold it, if any do. */
  heldSince: number | null;
}

export interface Placement extends Pick<WaitingRun, 'id' | 'version'> {
  at: number;
  move: Hold | null;
}

const IS_HELD = "(move ->> 'until')::float8 > tminus.to_ms(tminus.now())";

const FIND_WAITING = `
  SELECT id::text, xmin::text AS version, origin::text, policy -> 'quiet' AS quiet,
    tminus.to_ms(available_at) AS "availableAt",
    CASE WHEN ${IS_HELD} THEN least((move ->> 'from')::float8, tminus.to_ms(available_at)) END AS "heldSince"
  FROM tminus.runs
  WHERE job_id = ANY ($1::bigint[]) AND finished_at IS NULL AND state = 'pending'
    AND (attempt > 0 OR ${IS_HELD})`;

/** A child that was made for the end of quiet hours is due when it may start. */
const PLACE = `
  WITH placement AS (
    SELECT placement.* FROM json_to_recordset($1::json) AS placement (id bigint, version xid, at float8, move json)
    JOIN tminus.runs run ON run.id = placement.id AND run.xmin = placement.version
    FOR NO KEY UPDATE OF run SKIP LOCKED
  )
  UPDATE tminus.runs run SET
    available_at = tminus.from_ms(placement.at), move = placement.move,
    due_at = CASE WHEN run.origin = 'trigger' AND run.attempt = 0 AND run.due_at = run.available_at
      THEN tminus.from_ms(placement.at) ELSE run.due_at END
  FROM placement WHERE run.id = placement.id
  RETURNING run.queue, tminus.to_ms(run.available_at) AS at`;

const NOTE_HOLDS = `
  UPDATE tminus.runs run SET
    move = json_build_object('from', tminus.to_ms(available_at), 'until', hold.until, 'reason', 'quiet-hours')
  FROM unnest($1::bigint[], $2::float8[]) hold (id, until) WHERE run.id = hold.id`;

export async function findWaitingRuns(sql: Sql, jobIds: readonly string[]): Promise<WaitingRun[]> {
  return jobIds.length === 0 ? [] : sql.query(FIND_WAITING, [jobIds]);
}

/** Leaves alone a run that somebody else has locked, or has changed since it was read. */
export async function placeRuns(sql: Sql, placements: readonly Placement[]): Promise<WakeUp[]> {
  return placements.length === 0 ? [] : sql.query(PLACE, [JSON.stringify(placements)]);
}

/** For claimed runs that are about to be put off. */
export async function noteHolds(
  sql: Sql,
  holds: readonly { run: { id: string }; until: number }[],
): Promise<void> {
  await sql.query(NOTE_HOLDS, [holds.map(({ run }) => run.id), holds.map(({ until }) => until)]);
}
