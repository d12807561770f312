import type { AttemptOutcome, RunState, Sql } from '#platform/database';
import { storable } from '#platform/json';
import type { RetryPolicy } from '../runs/policy';
import { catchUp, findRetryRules } from './follow-job';

export interface AttemptEnd {
  id: string;
  jobId: string;
  token: string;
  /** Null if the attempt never began. It then leaves no trace. */
  outcome: AttemptOutcome | null;
  /** JSON text. */
  result?: string;
  error?: string;
  /** When to try again. Without it, an attempt that did not succeed ends the run. */
  retryInMs?: number;
  /** Gives `retryInMs` under other rules, in case the job was changed during the attempt. */
  retryUnder?: (jobsRetry?: RetryPolicy) => number | undefined;
  /** Its retry may fall into them. */
  hasQuietHours?: boolean;
  /** Its run has a serial key, whose next run may be waiting for this end. */
  isSerial?: boolean;
}

/** What became of one run, or of many that fared alike. */
export interface RunResult {
  state: RunState;
  queue: string;
  /** Set if it is pending again. */
  retryAt: number | null;
  /** Set if other runs of its queue were waiting for it to end: when they were due. */
  wakeAt: number | null;
}

export interface Finished {
  /** Of the attempts whose lease was still held. */
  ended: RunResult[];
  /** Nothing was written for these, because somebody has their job locked. */
  blocked: AttemptEnd[];
}

const MAX_ERROR_LENGTH = 16_000;

/** What an attempt reports may quote the data that was erased while it ran. */
const unlessErased = (text: string): string =>
  `CASE WHEN run.erased_attempt >= run.attempt THEN NULL ELSE ${text} END`;

/**
 * The token is the only guard: it is set exactly while a run is running, and a take-over clears it.
 * Jobs are locked before runs, as everywhere, but none is waited for: an application's transaction
 * may hold one for long, and must not hold up other results. A run that was withdrawn and then
 * cancelled does not use up its job's occurrence, because starting the job brings it back.
 * An outdated run's failure is not stored until its job's new rules have judged it, and the run is not
 * made pending until it has caught up with its job.
 */
const FINISH = `
  WITH locked_jobs AS (
    SELECT id FROM tminus.jobs WHERE id = ANY ($2::bigint[]) FOR NO KEY UPDATE SKIP LOCKED
  ), busy_jobs AS (
    SELECT id FROM tminus.jobs
    WHERE id = ANY (ARRAY(SELECT unnest($2) EXCEPT SELECT id FROM locked_jobs))
  ), ended AS (
    UPDATE tminus.runs run SET
      (state, finished_at, available_at, reason) = (
        SELECT next.state,
          CASE WHEN next.state <> 'pending' THEN tminus.now() END,
          CASE WHEN next.state = 'pending' AND ending.retry_in > 0
            THEN tminus.now() + ending.retry_in * interval '1 ms'
            ELSE run.available_at END,
          CASE WHEN next.state = 'cancelled' THEN run.reason END
        FROM (
          SELECT CASE
            WHEN ending.outcome = 'succeeded' THEN 'succeeded'
            WHEN run.cancel_requested THEN 'cancelled'
            WHEN ending.retry_in IS NULL THEN 'failed'
            WHEN run.withdrawn THEN 'cancelled'
            ELSE 'pending'
          END::tminus.run_state AS state
        ) next
      ),
      attempt = run.attempt - (ending.outcome IS NULL)::integer,
      started_at = CASE WHEN ending.outcome IS NOT NULL OR run.attempt > 1 THEN run.started_at END,
      failures = run.failures + (ending.outcome IN ('failed', 'timedOut') IS TRUE)::integer,
      lost_leases = run.lost_leases + (ending.outcome = 'lost' IS TRUE)::integer,
      result = ${unlessErased('ending.result')},
      error = CASE WHEN ending.outcome IS NULL THEN run.error ELSE ${unlessErased('ending.error')} END,
      lease_token = NULL,
      lease_expires_at = NULL
    FROM unnest($1::bigint[], $3::uuid[], $4::tminus.attempt_outcome[], $5::text[], $6::text[], $7::float8[],
      $8::boolean[]) AS ending (id, token, outcome, result, error, retry_in, follows_job)
    WHERE run.id = ending.id AND run.lease_token = ending.token
      AND (ending.outcome IS DISTINCT FROM 'lost' OR run.lease_expires_at < tminus.real_now())
      AND (run.is_outdated IS NULL OR ending.follows_job IS NULL OR run.withdrawn OR run.cancel_requested)
      AND run.job_id <> ALL (ARRAY(SELECT id FROM busy_jobs))
    RETURNING run.id, run.job_id, run.origin, run.state, run.queue, run.available_at, run.attempt,
      run.worker, run.started_at, run.exclusive, run.target, run.cancel_requested, ending.outcome, run.error
  ), recorded AS (
    INSERT INTO tminus.attempts (run_id, number, worker, outcome, error, started_at, finished_at)
    SELECT id, attempt, worker, outcome, error, started_at, tminus.now()
    FROM ended WHERE outcome <> 'succeeded'
  ), finished_jobs AS (
    UPDATE tminus.jobs job SET
      state = CASE job.state WHEN 'active' THEN 'finished' ELSE job.state END,
      finished_at = tminus.now()
    FROM ended
    WHERE job.id = ended.job_id AND job.run_id = ended.id AND ended.origin = 'once'
      AND (ended.state IN ('succeeded', 'failed') OR ended.cancel_requested)
  )
  SELECT ARRAY(SELECT id::text FROM busy_jobs) AS "busyJobs", (SELECT count(*)::integer FROM ended) AS written, (
    SELECT coalesce(json_agg(result), '[]') FROM (
      SELECT state, queue,
        tminus.to_ms(CASE state WHEN 'pending' THEN available_at END) AS "retryAt",
        tminus.to_ms(least(
          min(CASE WHEN exclusive THEN (
            SELECT min(other.available_at) FROM tminus.runs other
            WHERE other.job_id = ended.job_id AND other.finished_at IS NULL AND other.id <> ended.id
              AND other.available_at < tminus.now() + interval '100 ms'
          ) END),
          CASE WHEN string_to_array(string_agg(DISTINCT target, ','), ',') || queue && ARRAY(
            SELECT name COLLATE "C" FROM tminus.limits WHERE concurrency IS NOT NULL
          ) THEN tminus.now() - interval '10 ms' END
        )) AS "wakeAt"
      FROM ended GROUP BY 1, 2, 3
    ) result
  ) AS ended`;

interface Row {
  busyJobs: string[];
  written: number;
  ended: RunResult[];
}

/** `unnest` pads a short array with nulls, so those need not be sent. */
function trimmed<Value>(values: (Value | undefined)[]): (Value | undefined)[] {
  return values.slice(0, values.findLastIndex((value) => value !== undefined) + 1);
}

function followsJob({ retryInMs, retryUnder }: AttemptEnd): true | undefined {
  return retryInMs !== undefined || retryUnder !== undefined || undefined;
}

/** Changes the ends in place, since their holders try the same objects again if they are blocked. */
async function judgeAgain(sql: Sql, ends: readonly AttemptEnd[]): Promise<AttemptEnd[]> {
  const failures = ends.filter(({ retryUnder }) => retryUnder);
  const rules = await findRetryRules(sql, failures);
  const held = failures.filter(({ id }) => rules.has(id));
  for (const end of held) {
    end.retryInMs = end.retryUnder?.(rules.get(end.id));
    end.retryUnder = undefined;
  }
  return held;
}

/** Records how attempts ended. */
export async function finishAttempts(sql: Sql, ends: readonly AttemptEnd[]): Promise<Finished> {
  if (ends.length === 0) return { ended: [], blocked: [] };
  const [row] = await sql.query<Row>(FINISH, [
    ends.map(({ id }) => id),
    ends.map(({ jobId }) => jobId),
    ends.map(({ token }) => token),
    ends.map(({ outcome }) => outcome),
    trimmed(ends.map(({ result }) => result)),
    // Alerts and lists show an error's first line, and Prisma's begin with an empty one.
    trimmed(ends.map(({ error }) => error && storable(error.trimStart(), MAX_ERROR_LENGTH))),
    trimmed(ends.map(({ retryInMs }) => retryInMs)),
    trimmed(ends.map(followsJob)),
  ]);
  const { busyJobs, written, ended } = row as Row;
  const blocked = ends.filter(({ jobId }) => busyJobs.includes(jobId));
  if (written + blocked.length === ends.length) return { ended, blocked };

  const unblocked = ends.filter((end) => !blocked.includes(end));
  const judged = await judgeAgain(sql, unblocked);
  const last = judged.filter(({ retryInMs }) => retryInMs === undefined);
  const retries = unblocked.filter(({ retryInMs }) => retryInMs !== undefined);
  const outdated = await catchUp(sql, retries);
  const late = await finishAttempts(sql, [...last, ...outdated.done]);
  return {
    ended: [...ended, ...late.ended],
    blocked: [...blocked, ...outdated.blocked, ...late.blocked],
  };
}
