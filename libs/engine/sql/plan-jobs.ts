/** The planner's statements. They leave payloads, which may be large, in the database. */
import type { Sql } from '#platform/database';
import { addCalendars } from '../calendars/find-calendars';
import type { JobRecord } from '../jobs/job-record';
import { type TimedJob, TIMING_FIELDS } from '../jobs/stored-schedule';
import type { WakeUp } from '../timers/wake-up';
import { insertCurrentRuns, NEW_RUN_ID } from './insert-runs';
import { selectFields } from './job-columns';
import { runFields } from './update-jobs';

export type PlannedJob = TimedJob & Pick<JobRecord, 'id' | 'runId' | 'planAt'>;

/** Where a recurring job stands after planning. With no `planAt`, it has finished. */
export interface Advance {
  job: PlannedJob & Pick<JobRecord, 'shortPeriodMs' | 'isProvisional'>;
  /** The occurrence at `job.dueAt` needs a run. */
  arms: boolean;
}

const IS_DUE = 'plan_at BETWEEN tminus.from_ms($1::float8) AND tminus.from_ms($2::float8)';
const ORDERS = {
  shortest: `${IS_DUE} AND short_period_ms IS NOT NULL ORDER BY short_period_ms, plan_at`,
  oldest: `${IS_DUE} ORDER BY plan_at`,
};
export type PlanningOrder = keyof typeof ORDERS;

export type Span = [since: number, until: number];

/** When the first job in that order came due for planning, if any has. */
export function findFirstToPlan(
  sql: Sql,
  order: PlanningOrder,
  due: Span,
): Promise<{ at: number }[]> {
  const text = `SELECT tminus.to_ms(plan_at) AS at FROM tminus.jobs WHERE ${ORDERS[order]} LIMIT 1`;
  return sql.query(text, due);
}

export const PLANNED_JOB = selectFields([...TIMING_FIELDS, 'planAt']);

export async function lockJobsToPlan(
  sql: Sql,
  order: PlanningOrder,
  due: Span,
  limit: number,
): Promise<PlannedJob[]> {
  const text = `
    SELECT ${PLANNED_JOB} FROM tminus.jobs job WHERE ${ORDERS[order]}
    LIMIT $3::integer FOR NO KEY UPDATE OF job SKIP LOCKED`;
  return addCalendars(sql, await sql.query<PlannedJob>(text, [...due, limit]));
}

/** The list of ids keeps the join on the primary key, whatever the statistics say. */
const ADVANCE = `
  WITH updated AS (
    UPDATE tminus.jobs job SET
      run_id = CASE WHEN given.arms THEN ${NEW_RUN_ID} ELSE given."runId" END,
      due_at = tminus.from_ms(given."dueAt"),
      plan_at = tminus.from_ms(given."planAt"),
      short_period_ms = given."shortPeriodMs",
      is_provisional = given."isProvisional",
      state = CASE WHEN given."planAt" IS NULL THEN 'finished' ELSE job.state END,
      finished_at = CASE WHEN given."planAt" IS NULL THEN tminus.now() END
    FROM json_to_recordset($2::json) AS given (id bigint, arms boolean, "runId" bigint, "dueAt" float8,
      "planAt" float8, "shortPeriodMs" integer, "isProvisional" boolean, run_expiry float8, run_move json)
    WHERE job.id = given.id AND job.id = ANY ($1::bigint[])
    RETURNING job.*, given.arms, given.run_expiry, given.run_move
  ), armed AS (
    SELECT * FROM updated WHERE arms
  ), made AS (
    ${insertCurrentRuns('armed')}
    ON CONFLICT DO NOTHING
    RETURNING queue, available_at
  )
  SELECT DISTINCT queue, tminus.to_ms(available_at) AS at FROM made`;

/** Moves locked jobs on, and makes the runs of their next occurrences, in one statement. */
export async function advanceJobs(sql: Sql, advances: readonly Advance[]): Promise<WakeUp[]> {
  if (advances.length === 0) return [];
  const given = advances.map(({ job, arms }) => {
    const { id, runId, dueAt, planAt, shortPeriodMs, isProvisional } = job;
    return {
      id,
      arms,
      runId,
      dueAt,
      planAt,
      shortPeriodMs,
      isProvisional,
      ...(arms && runFields(job)),
    };
  });
  return sql.query(ADVANCE, [given.map(({ id }) => id), JSON.stringify(given)]);
}
