import type { Sql } from '#platform/database';
import type { Move } from '#schedule';
import type { Metadata } from '../jobs/job-record';
import type { WakeUp } from '../timers/wake-up';

export const NEW_RUN_ID = "nextval('tminus.runs_id_seq')";

/** What a run takes from its job, given the alias `job`. */
const QUEUE = 'tminus.queue_of(tminus.hold_group(job.group_id), job.group_id, job.handler)';
export const EXCLUSIVE = `coalesce(job.policy ->> 'overlap' <> 'allow', job.kind = 'recurring')`;
export const SERIAL_KEY = `job.policy ->> 'serialKey'`;

interface RunValues {
  id: string;
  origin: string;
  dueAt: string;
  expiresAt: string;
  move: string;
  payload: string;
  target?: string;
  queue?: string;
  metadata?: string;
}

/** Each argument is SQL; `source` must provide the alias `job`. */
function insertRuns(source: string, values: RunValues): string {
  const {
    id,
    origin,
    dueAt,
    expiresAt,
    move,
    payload,
    target = 'job.target',
    queue = QUEUE,
    metadata = 'job.metadata',
  } = values;
  return `
    INSERT INTO tminus.runs (id, job_id, group_id, key, handler, queue, payload, metadata, priority,
      policy, tags, target, origin, exclusive, due_at, available_at, expires_at, move, serial_key, is_parked)
    SELECT ${id}, job.id, job.group_id, job.key, job.handler, ${queue}, ${payload}, ${metadata},
      job.priority, job.policy, job.tags, ${target}, (${origin})::tminus.run_origin, ${EXCLUSIVE},
      ${dueAt}, ${dueAt}, ${expiresAt}, ${move}, ${SERIAL_KEY},
      tminus.starts_parked(job.group_id, ${SERIAL_KEY}, ${dueAt})
    FROM ${source}`;
}

/** Makes the run that each job in the common table expression `jobs` points to. */
export function insertCurrentRuns(jobs: string, queue = QUEUE): string {
  return insertRuns(`(SELECT * FROM ${jobs} WHERE run_id IS NOT NULL) job`, {
    id: 'job.run_id',
    origin: 'job.kind::text',
    dueAt: 'job.due_at',
    expiresAt: 'tminus.from_ms(job.run_expiry)',
    move: 'job.run_move',
    payload: 'job.payload',
    queue,
  });
}

export const RETURNING_WAKE_UPS = 'RETURNING id::text, queue, tminus.to_ms(available_at) AS at';

export interface ExtraRun {
  jobId: string;
  origin: 'recurring' | 'trigger';
  dueAt: number;
  expiresAt?: number | null;
  move?: Move;
  /** JSON text that takes the place of the job's payload, and its target. */
  payload?: string;
  target?: string;
  /** These two take the place of the job's as well, until the job is changed. */
  queue?: string;
  metadata?: Metadata;
}

const INSERT_EXTRA = `
  ${insertRuns(
    `json_to_recordset($1::json) AS extra ("jobId" bigint, origin text, "dueAt" float8,
       "expiresAt" float8, move json, payload text, target text, queue text, metadata json)
     JOIN tminus.jobs job ON job.id = extra."jobId"`,
    {
      id: NEW_RUN_ID,
      origin: 'extra.origin',
      dueAt: 'tminus.from_ms(extra."dueAt")',
      expiresAt: 'tminus.from_ms(extra."expiresAt")',
      move: 'extra.move',
      payload: 'coalesce(extra.payload, job.payload)',
      target: 'coalesce(extra.target, job.target)',
      queue: `coalesce(extra.queue, ${QUEUE})`,
      metadata: 'coalesce(extra.metadata, job.metadata)',
    },
  )}
  ORDER BY extra."dueAt"
  ON CONFLICT DO NOTHING
  ${RETURNING_WAKE_UPS}`;

/** Makes runs other than the one that a job points to. The jobs must be locked. */
export async function insertExtraRuns(
  sql: Sql,
  runs: readonly ExtraRun[],
): Promise<(WakeUp & { id: string })[]> {
  return runs.length === 0 ? [] : sql.query(INSERT_EXTRA, [JSON.stringify(runs)]);
}
