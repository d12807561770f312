import type { Destination, Sql } from '#platform/database';
import { queueOf } from '../groups/queue-names';
import type { JobRecord } from '../jobs/job-record';
import { occurrenceExpiry, occurrenceMove } from '../jobs/stored-schedule';
import { needsRun, type NewJob } from '../jobs/transitions';
import type { WakeUp } from '../timers/wake-up';
import { insertCurrentRuns, NEW_RUN_ID } from './insert-runs';
import { COLUMN_NAMES, givenValues, selectGiven } from './job-columns';

/** A record of the request for a job, kept for 24 hours. It and the job are stored together, or neither is. */
export interface Receipt {
  /** A job is not stored if there is a receipt with this id already. */
  id: string;
  fingerprint: string;
  answer: string;
}

const EXTRAS = { index: 'integer', arms: 'boolean', run_expiry: 'float8', run_move: 'json' };

/**
 * Each group in `$3` is held once. Ids are drawn in the order given, which the `LIMIT` keeps a join
 * from changing. Rows go in by key, so that two requests with the same keys wait for each other in
 * one direction only. `IS TRUE` makes the last step a hash look-up, not a join.
 */
function insertSteps(given: string, mayHold = 'true'): string {
  return `
    held AS (
      SELECT id, tminus.hold_group(id) AS destination FROM unnest($3::integer[]) id WHERE ${mayHold}
    ), given AS (
      SELECT *, nextval('tminus.jobs_id_seq') AS id, CASE WHEN arms THEN ${NEW_RUN_ID} END AS run_id
      FROM (${given}) job, LATERAL (SELECT destination FROM held WHERE id = group_id LIMIT 1) its
    ), inserted AS (
      INSERT INTO tminus.jobs (id, run_id, ${COLUMN_NAMES})
      SELECT id, run_id, ${COLUMN_NAMES} FROM given ORDER BY key COLLATE "C", group_id, index
      ON CONFLICT (key, group_id) WHERE key IS NOT NULL DO NOTHING
      RETURNING id
    ), stored AS (
      SELECT * FROM given WHERE id IN (SELECT id FROM inserted) IS TRUE
    ), runs AS (
      ${insertCurrentRuns('stored', 'tminus.queue_of(destination, group_id, handler)')}
    )`;
}

const SELECT_STORED = 'SELECT index, id::text, run_id::text AS "runId", destination FROM stored';

const INSERT = `WITH ${insertSteps(selectGiven(EXTRAS))} ${SELECT_STORED}`;

const GIVEN_FIRST_TIME = `
  ${selectGiven({ ...EXTRAS, receipt: 'text', fingerprint: 'text', answer: 'text' })}
  WHERE (SELECT true FROM tminus.idempotent_requests WHERE id = own.receipt) IS NULL`;

/** A receipt that is stored twice at the same moment is a unique violation, which undoes its job too. */
const INSERT_SHARED = `
  WITH ${insertSteps(GIVEN_FIRST_TIME, 'tminus.try_hold_group(id)')}, receipts AS (
    INSERT INTO tminus.idempotent_requests (id, fingerprint, answer, job_ids, run_id, expires_at)
    SELECT receipt, fingerprint, answer, ARRAY[id], run_id, tminus.now() + interval '24 hours'
    FROM stored WHERE receipt IS NOT NULL
  )
  ${SELECT_STORED}`;

interface Row {
  index: number;
  id: string;
  runId: string | null;
  /** It may have changed since the group was looked up. */
  destination: Destination;
}

export interface Inserted {
  /** A job whose key or receipt is taken has no entry. */
  jobs: Map<NewJob, JobRecord>;
  wakeUps: WakeUp[];
}

/**
 * Stores jobs and their first runs in one statement. One that several callers share stores their
 * receipts too, and leaves out the jobs of a group that is locked, so that the others need not wait.
 */
export async function insertJobs(
  sql: Sql,
  jobs: readonly NewJob[],
  shared?: { receipts: readonly (Receipt | undefined)[] },
): Promise<Inserted> {
  const inserted: Inserted = { jobs: new Map(), wakeUps: [] };
  if (jobs.length === 0) return inserted;

  const values = givenValues(jobs, (job, index) => ({
    index,
    arms: needsRun(job),
    run_expiry: occurrenceExpiry(job) ?? undefined,
    run_move: occurrenceMove(job),
    receipt: shared?.receipts[index]?.id,
    fingerprint: shared?.receipts[index]?.fingerprint,
    answer: shared?.receipts[index]?.answer,
  }));
  const groupIds = [...new Set(jobs.map(({ groupId }) => groupId))];
  const rows = await sql.query<Row>(shared ? INSERT_SHARED : INSERT, [...values, groupIds]);
  for (const { index, id, runId, destination } of rows) {
    const wanted = jobs[index] as NewJob;
    const job = { ...wanted, id, runId };
    if (destination !== job.group.destination) job.group = { ...job.group, destination };
    inserted.jobs.set(wanted, job);
    if (runId !== null && job.dueAt !== null) {
      inserted.wakeUps.push({ queue: queueOf(job.group, job.handler), at: job.dueAt });
    }
  }
  return inserted;
}
