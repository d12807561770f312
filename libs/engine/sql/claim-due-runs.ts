import { isDeadlock, isUniqueViolation, type RunOrigin, type Sql } from '#platform/database';
import type { Metadata } from '../jobs/job-record';
import type { StoredPolicy } from '../runs/policy';
import { IS_POISON, isClaimableIn } from './claimable';
import type { Line } from './find-due-lines';

export interface ClaimedRun {
  id: string;
  jobId: string;
  groupId: number;
  /** The group's name. */
  group: string;
  key: string | null;
  handler: string;
  /** JSON text. */
  payload: string;
  metadata: Metadata | null;
  policy: StoredPolicy | null;
  origin: RunOrigin;
  priority: number;
  target: string;
  dueAt: number;
  attempt: number;
  failures: number;
  lostLeases: number;
  token: string;
  startedAt: number;
  leaseExpiresAt: number;
}

type Urgency = Pick<ClaimedRun, 'id' | 'priority' | 'dueAt'>;

export interface Claim {
  queue: string;
  /** In the order in which they get what a limit leaves. `count` is the most to take of each. */
  lines: readonly Line[];
  worker: string;
  /** True takes only poison runs, and false only the others. */
  poison?: boolean;
}

/** All the runs of one claim share it. */
export interface NewLease {
  token: string;
  leaseMs: number;
}

export interface Claimed {
  runs: Omit<ClaimedRun, 'group'>[];
  /** For each line, how many runs the limits allowed. */
  allowed: number[];
  /** Set if a rate limit held the claim back: when more runs may start. */
  reopensAt: number | null;
  /** It stopped at `MAX_CLAIM_BYTES`, so the lines may have more. */
  isFull: boolean;
}

/** What is the same for all the runs of a claim comes once, in a last row that has no run. */
type Admission = Omit<Claimed, 'runs'> & Pick<ClaimedRun, 'startedAt' | 'leaseExpiresAt'>;
type Row = Omit<ClaimedRun, 'group' | 'token' | keyof Admission> & { admission: Admission | null };

export const MAX_CLAIM_BYTES = 8 * 1024 * 1024;

const CLAIM = `
  WITH admission AS MATERIALIZED (
    SELECT * FROM tminus.admit($1, $3, $4, tminus.unless_paused($1, $3, $6))
  ), locked AS MATERIALIZED (
    SELECT due.id, sum(due.bytes) OVER (ROWS UNBOUNDED PRECEDING) - due.bytes AS bytes_before
    FROM admission, unnest($2::smallint[], $3::integer[], $4::text[], $5::float8[], admission.allowed)
      AS line (priority, "groupId", target, since, allowed),
    LATERAL (
      SELECT run.id, octet_length(run.payload) AS bytes FROM tminus.runs run
      WHERE ${isClaimableIn('$1')} AND (run.${IS_POISON}) = $7
      ORDER BY run.available_at, run.id
      LIMIT line.allowed FOR NO KEY UPDATE SKIP LOCKED
    ) due
  ), claimed AS (
    UPDATE tminus.runs SET
      state = 'running',
      attempt = attempt + 1,
      worker = $8,
      lease_token = $9,
      lease_expires_at = tminus.real_now() + $10 * interval '1 ms',
      started_at = tminus.now(),
      expires_at = CASE origin WHEN 'once' THEN expires_at END
    WHERE id = ANY (ARRAY(SELECT id FROM locked WHERE bytes_before < ${MAX_CLAIM_BYTES}))
    RETURNING id::text, job_id::text AS "jobId", group_id AS "groupId", key, handler, payload, metadata,
      policy, origin, priority, target, tminus.to_ms(due_at) AS "dueAt", attempt, failures,
      lost_leases AS "lostLeases"
  ), counted AS (
    INSERT INTO tminus.limit_starts (scope, name, group_id, at, count)
    SELECT scope, name, CASE scope WHEN 'group' THEN "groupId" ELSE 0 END, tminus.precise_now(), count(*)
    FROM claimed JOIN tminus.limits
      ON name = ANY (string_to_array(target, ',') || $1::text) AND (scope = 'target') = (name <> $1)
    WHERE (SELECT has_rate FROM admission) AND rate_count IS NOT NULL
    GROUP BY 1, 2, 3
  )
  SELECT claimed.*, NULL AS admission FROM claimed
  UNION ALL
  SELECT claimed.*, json_build_object(
    'allowed', allowed, 'reopensAt', tminus.to_ms(reopens_at),
    'isFull', EXISTS (SELECT FROM locked WHERE bytes_before >= ${MAX_CLAIM_BYTES}),
    'startedAt', tminus.to_ms(tminus.now()), 'leaseExpiresAt', tminus.to_ms(tminus.real_now()) + $10
  ) FROM admission LEFT JOIN claimed ON false`;

const FIND_CLAIMED = `
  SELECT id::text, job_id::text AS "jobId", lease_token AS token FROM tminus.runs
  WHERE state = 'running' AND lease_token = $1`;

export function byUrgency(a: Urgency, b: Urgency): number {
  return b.priority - a.priority || a.dueAt - b.dueAt || Number(a.id) - Number(b.id);
}

/**
 * If an earlier run joins a serial key between two claims, each takes another run for the first. A
 * unique index refuses the second claim, which sees the other's run when it is made again.
 */
async function claimRows(sql: Sql, values: unknown[], triesLeft = 5): Promise<Row[]> {
  try {
    return await sql.query<Row>(CLAIM, values);
  } catch (error) {
    if (triesLeft === 0 || !(isUniqueViolation(error) || isDeadlock(error))) throw error;
    return claimRows(sql, values, triesLeft - 1);
  }
}

/** Leases runs from the front of each line. */
export async function claimDueRuns(
  sql: Sql,
  claim: Claim,
  { token, leaseMs }: NewLease,
): Promise<Claimed> {
  const { queue, lines, worker, poison = false } = claim;
  const columns = (['priority', 'groupId', 'target', 'since', 'count'] as const).map((name) =>
    lines.map((line) => line[name]),
  );
  const rows = await claimRows(sql, [queue, ...columns, poison, worker, token, leaseMs]);

  const { startedAt, leaseExpiresAt, ...admission } = rows.pop()?.admission as Admission;
  // `Object.assign` would turn rows this wide into dictionaries, which are large and slow.
  const runs = rows.map((row) => ({ ...row, token, startedAt, leaseExpiresAt }));
  return { ...admission, runs: runs.sort(byUrgency) };
}

/** The runs that a claim has leased, for when its own answer is gone. */
export function findClaimed(
  sql: Sql,
  token: string,
): Promise<Pick<ClaimedRun, 'id' | 'jobId' | 'token'>[]> {
  return sql.query(FIND_CLAIMED, [token]);
}
