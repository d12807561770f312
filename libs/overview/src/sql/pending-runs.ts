/**
 * Pending runs are indexed by lane, priority and time. These statements read the head of each such
 * queue and no further, so a backlog of any size costs the same.
 */
import type { Scope } from '#api';
import type { Sql } from '#database';

/** How many runs a statement may read, shared among the queues. */
const BUDGET = 20_000;
const LEAST_DEPTH = 50;

export interface Queues {
  lanes: string[];
  priorities: number[];
  /** How far each queue is read. */
  depth: number;
}

export interface DueLane {
  lane: string;
  count: number;
  isLowerBound: boolean;
  since: number;
}

const FIND_QUEUES = `
  SELECT lane, priority FROM tminus.pending_lanes(), tminus.pending_priorities(lane)
  WHERE lane <> ALL ($1::text[])`;

const IS_IN_SCOPE = '($4::integer[] IS NULL OR run.group_id = ANY ($4::integer[]))';

function headsOfQueues(when: string): string {
  return `
    unnest($1::text[], $2::smallint[]) queue (lane, priority), LATERAL (
      SELECT id, group_id, available_at, row_number() OVER (ORDER BY available_at ROWS CURRENT ROW) AS place
      FROM tminus.runs
      WHERE state = 'pending' AND lane = queue.lane AND priority = queue.priority
        AND available_at ${when}
      ORDER BY available_at
      LIMIT $3::integer
    ) run`;
}

const COUNT_DUE = `
  SELECT lane, count(*) FILTER (WHERE ${IS_IN_SCOPE})::integer AS count,
    max(place) = $3::integer AS "isLowerBound",
    tminus.to_ms(min(available_at) FILTER (WHERE ${IS_IN_SCOPE})) AS since
  FROM ${headsOfQueues('<= statement_timestamp()')}
  GROUP BY lane HAVING bool_or(${IS_IN_SCOPE})
  ORDER BY since`;

const FIND_NEXT = `
  WITH run AS (SELECT run.* FROM ${headsOfQueues('> statement_timestamp()')}),
  next AS (
    SELECT id, available_at FROM run WHERE ${IS_IN_SCOPE} ORDER BY available_at, id LIMIT $5::integer
  )
  SELECT ARRAY(SELECT id::text FROM next) AS ids, EXISTS (
    SELECT FROM run WHERE place = $3::integer AND (
      (SELECT count(*) FROM next) < $5::integer OR available_at < (SELECT max(available_at) FROM next)
    )
  ) AS "isPartial"`;

export async function findQueues(
  sql: Sql,
  budget = BUDGET,
  exceptLanes: readonly string[] = [],
): Promise<Queues> {
  const queues = await sql.query<{ lane: string; priority: number }>(FIND_QUEUES, [exceptLanes]);
  return {
    lanes: queues.map(({ lane }) => lane),
    priorities: queues.map(({ priority }) => priority),
    depth: Math.max(LEAST_DEPTH, Math.floor(budget / Math.max(1, queues.length))),
  };
}

/** The lanes with runs that could start now, the one that has waited longest first. */
export function countDueRuns(sql: Sql, queues: Queues, scope: Scope): Promise<DueLane[]> {
  return sql.query(COUNT_DUE, [queues.lanes, queues.priorities, queues.depth, scope]);
}

export interface NextRuns {
  ids: string[];
  /** Runs of other groups filled the head of a queue, and may hide some of the caller's. */
  isPartial: boolean;
}

export async function findNextRuns(sql: Sql, queues: Queues, scope: Scope): Promise<NextRuns> {
  const depth = scope === null ? LEAST_DEPTH : queues.depth;
  const values = [queues.lanes, queues.priorities, depth, scope, LEAST_DEPTH];
  const [next] = await sql.query<NextRuns>(FIND_NEXT, values);
  return next as NextRuns;
}
