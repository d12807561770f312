import { Injectable, type OnApplicationBootstrap, type OnModuleDestroy } from '@nestjs/common';
import type { Scope } from '#api';
import { Database, type RunState } from '#database';
import { Routine } from '#runtime';
import { settledUntil } from '../settled-until';

export const LATENESS_BOUNDS_MS: readonly number[] = [
  5,
  10,
  25,
  50,
  100,
  250,
  500,
  1000,
  2500,
  5000,
  10_000,
  60_000,
  600_000,
  Infinity,
];

const INTERVAL_MS = 2000;
/** Of one round. It is more than a cluster can finish in the interval, so the totals catch up. */
const BATCH_SIZE = 50_000;

export interface Total {
  handler: string;
  state: RunState;
  boundMs: number;
  ended: number;
  started: number;
  latenessSumMs: number;
}

/**
 * Lateness is the first attempt's start minus the due time, or minus the creation of a run that was
 * made overdue. `width_bucket` counts the bounds that it exceeds, given half a millisecond less.
 */
const ADD = `
  WITH progress AS (
    SELECT counted_until AS after FROM tminus.run_totals_progress
    WHERE counted_until < tminus.from_ms($1) FOR UPDATE SKIP LOCKED
  ), batch AS MATERIALIZED (
    SELECT after, least(tminus.from_ms($1), (
      SELECT finished_at FROM tminus.runs WHERE finished_at > after
      ORDER BY finished_at OFFSET ${BATCH_SIZE} LIMIT 1
    )) AS until
    FROM progress
  ), ended AS (
    SELECT group_id, handler, state, tminus.to_ms(CASE WHEN attempt <= 1 THEN started_at ELSE (
      SELECT started_at FROM tminus.attempts WHERE run_id = run.id AND number = 1
    ) END) - tminus.to_ms(greatest(due_at, created_at)) AS lateness
    FROM tminus.runs run
    WHERE finished_at > (SELECT after FROM batch) AND finished_at <= (SELECT until FROM batch)
  ), added AS (
    INSERT INTO tminus.run_totals AS total
    SELECT group_id, handler, state,
      ($2::float8[])[width_bucket(coalesce(lateness, 0) - 0.5, $2::float8[]) + 1],
      count(*), count(lateness), sum(greatest(lateness, 0))
    FROM ended GROUP BY 1, 2, 3, 4
    ON CONFLICT ON CONSTRAINT run_totals_pkey DO UPDATE SET
      ended = total.ended + excluded.ended,
      started = total.started + excluded.started,
      lateness_sum_ms = total.lateness_sum_ms + excluded.lateness_sum_ms
  )
  UPDATE tminus.run_totals_progress SET counted_until = until FROM batch`;

const READ = `
  SELECT handler, state::text, bound_ms AS "boundMs", sum(ended)::float8 AS ended,
    sum(started)::float8 AS started, sum(lateness_sum_ms) AS "latenessSumMs"
  FROM tminus.run_totals WHERE $1::integer[] IS NULL OR group_id = ANY ($1::integer[])
  GROUP BY 1, 2, 3 ORDER BY 1, 2, 3`;

/**
 * Counts ended runs from the database, apart from the firing path. So the counts cover every worker,
 * consumer and executor, are the same on every admin, and survive restarts.
 */
@Injectable()
export class RunTotals implements OnApplicationBootstrap, OnModuleDestroy {
  private readonly routine = new Routine(RunTotals.name, () => this.runOnce());

  constructor(private readonly database: Database) {}

  onApplicationBootstrap(): void {
    this.routine.every(INTERVAL_MS);
  }

  onModuleDestroy(): void {
    void this.routine.stop();
  }

  /** Does nothing while another admin is at it. */
  async runOnce(): Promise<void> {
    await this.database.query(ADD, [await settledUntil(this.database), LATENESS_BOUNDS_MS]);
  }

  read(scope: Scope): Promise<Total[]> {
    return this.database.query(READ, [scope]);
  }
}
