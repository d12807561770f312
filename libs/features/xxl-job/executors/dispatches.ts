import { Injectable } from '@nestjs/common';
import { type ClaimedRun, handOver } from '#engine';
import { type AttemptOutcome, Database } from '#platform/database';
import { Batcher } from '#platform/runtime';
import { FAILURE, SUCCESS, TIMEOUT } from '../protocol/envelope';

/** Where one shard of an attempt goes. Only a broadcast has shard numbers. */
export interface Target {
  address: string | null;
  shardIndex: number | null;
  shardTotal: number | null;
}

export interface Dispatch extends Target {
  id: string;
  runId: string;
  attempt: number;
  triggeredAt: number;
}

export interface Plan {
  jobNumber: number;
  alarmEmail: string | null;
  retriesLeft: number;
  targets: (Target & Partial<Trigger>)[];
}

/** How sending went. Without an outcome, the executor has the run, or may have it. */
export interface Trigger {
  code: number;
  msg: string | null;
  outcome?: AttemptOutcome;
}

export interface Result {
  id: string;
  code: number;
  msg: string | null;
  /** By default, what the code says. */
  outcome?: AttemptOutcome;
}

const PLANS = `json_to_recordset($1::json) AS given (id bigint, token uuid, worker text,
  "jobNumber" integer, "alarmEmail" text, "retriesLeft" integer, targets json)`;

/** Nothing is opened, and so nothing is sent, by an admin that has lost the lease. */
const OPEN = `
  WITH held AS (${handOver(PLANS)})
  INSERT INTO tminus.xxl_dispatches (run_id, attempt, lease_token, job_number, alarm_email,
    retries_left, address, shard_index, shard_total, trigger_code, trigger_msg, outcome,
    triggered_at, probed_at, vouched_at)
  SELECT id, attempt, token, "jobNumber", "alarmEmail", "retriesLeft", address, "shardIndex",
    "shardTotal", coalesce(code, 0), msg, outcome, now, now, now
  FROM held, tminus.real_now() now, json_to_recordset(held.targets) AS target (address text,
    "shardIndex" integer, "shardTotal" integer, code integer, msg text, outcome tminus.attempt_outcome)
  RETURNING id::text, run_id::text AS "runId", attempt, address, shard_index AS "shardIndex",
    shard_total AS "shardTotal", tminus.to_ms(triggered_at) AS "triggeredAt"`;

/** True of a dispatch whose attempt lost its lease because no admin was there to renew it. */
export const IS_ORPHANED = `EXISTS (
  SELECT FROM tminus.attempts attempt
  WHERE attempt.run_id = dispatch.run_id AND attempt.number = dispatch.attempt
    AND attempt.outcome = 'lost'
)`;

const CLAIM = `(SELECT $1::bigint AS id, $2::uuid AS token, '' AS worker) given`;

/** It needs the lease, or a late admin could take an orphan from under the one that now has the run. */
const ADOPT = `
  WITH held AS (${handOver(CLAIM)})
  UPDATE tminus.xxl_dispatches dispatch SET lease_token = held.token, attempt = held.attempt
  FROM held
  WHERE run_id = held.id AND lease_token IS NOT NULL AND dispatch.attempt < held.attempt AND ${IS_ORPHANED}
  RETURNING true`;

/**
 * True unless the run has been handed back twice, since its last failure, by dispatches like
 * `earlier`. A fault that keeps coming back has to end as a failure, or nobody would hear of it.
 */
export function mayHandBack(runId: string, likeness: string): string {
  return `(
    SELECT count(DISTINCT earlier.attempt) < 2 FROM tminus.xxl_dispatches earlier
    WHERE earlier.run_id = ${runId} AND earlier.outcome = 'handedBack' AND ${likeness}
      AND NOT EXISTS (
        SELECT FROM tminus.xxl_dispatches failure
        WHERE failure.run_id = earlier.run_id AND failure.attempt >= earlier.attempt
          AND failure.outcome IN ('failed', 'timedOut')
      )
  )`;
}

const MAY_WAIT_FOR = `
  SELECT true WHERE ${mayHandBack('$1::bigint', 'earlier.address IS NOT DISTINCT FROM $2::text')}`;

const LATEST_SHARDS = `
  SELECT DISTINCT ON (shard_index) shard_index AS index, shard_total AS total,
    outcome IS NOT DISTINCT FROM 'succeeded' AS "isDone"
  FROM tminus.xxl_dispatches WHERE run_id = $1::bigint AND shard_index IS NOT NULL
  ORDER BY shard_index, id DESC`;

/** The dispatches whose ids are in $1, locked in one order so that two batches cannot deadlock. */
export const IS_GIVEN = `dispatch.id = ANY (ARRAY(
  SELECT id FROM tminus.xxl_dispatches WHERE id = ANY ($1::bigint[]) ORDER BY id FOR NO KEY UPDATE
))`;

const GIVEN = `
  FROM json_to_recordset($2::json)
    AS given (id bigint, code integer, msg text, outcome tminus.attempt_outcome)
  WHERE ${IS_GIVEN} AND dispatch.id = given.id`;

/** A callback may have overtaken the answer to /run; its outcome stands. */
const RECORD_TRIGGERS = `
  UPDATE tminus.xxl_dispatches dispatch SET
    trigger_code = CASE trigger_code WHEN 0 THEN given.code ELSE trigger_code END,
    trigger_msg = given.msg,
    outcome = coalesce(dispatch.outcome, given.outcome)
  ${GIVEN}`;

/** Some executors report a run that they were told to kill as a success. */
const RECORD_RESULTS = `
  WITH recorded AS (
    UPDATE tminus.xxl_dispatches dispatch SET
      outcome = CASE WHEN killed_at IS NULL OR given.outcome = 'cancelled' THEN given.outcome
        ELSE 'failed' END,
      handle_code = CASE WHEN killed_at IS NULL THEN given.code ELSE ${FAILURE} END,
      handle_msg = given.msg,
      handled_at = tminus.real_now(),
      trigger_code = CASE given.outcome WHEN 'handedBack' THEN trigger_code ELSE ${SUCCESS} END
    ${GIVEN} AND dispatch.outcome IS NULL
  )
  SELECT DISTINCT run_id::text AS "runId" FROM tminus.xxl_dispatches WHERE id = ANY ($1::bigint[])`;

function outcomeOf(code: number): AttemptOutcome {
  if (code === SUCCESS) return 'succeeded';
  return code === TIMEOUT ? 'timedOut' : 'failed';
}

/** The record of what was sent to executors. It is written before anything is sent. */
@Injectable()
export class Dispatches {
  private readonly openings = new Batcher((plans: object[]) =>
    this.database.firing.query<Dispatch>(OPEN, [JSON.stringify(plans)]),
  );
  private readonly triggers = new Batcher((triggers: Result[]) =>
    this.record(RECORD_TRIGGERS, triggers),
  );

  constructor(private readonly database: Database) {}

  async open({ id, token, attempt }: ClaimedRun, plan: Plan): Promise<Dispatch[]> {
    const worker = plan.targets.flatMap(({ address }) => address ?? []).join(', ');
    const opened = await this.openings.add({ id, token, worker, ...plan });
    return opened.filter((each) => each.runId === id && each.attempt === attempt);
  }

  /** Makes what an earlier attempt left with executors this attempt's, if there is any. */
  async adopt({ id, token }: ClaimedRun): Promise<boolean> {
    return (await this.database.query(ADOPT, [id, token])).length > 0;
  }

  /** Whether a run that could not reach the address (or, with null, any) may wait once more. */
  async mayWaitFor(runId: string, address: string | null): Promise<boolean> {
    return (await this.database.query(MAY_WAIT_FOR, [runId, address])).length > 0;
  }

  latestShards(runId: string): Promise<{ index: number; total: number; isDone: boolean }[]> {
    return this.database.query(LATEST_SHARDS, [runId]);
  }

  async recordTrigger(id: string, trigger: Trigger): Promise<void> {
    await this.triggers.add({ id, ...trigger });
  }

  /** The first result of each dispatch stands. Gives the runs whose attempts may now be over. */
  async recordResults(results: readonly Result[]): Promise<string[]> {
    const firsts = new Map(results.toReversed().map((result) => [result.id, result]));
    const given = [...firsts.values()].map((each) => ({ outcome: outcomeOf(each.code), ...each }));
    const runs = await this.record<{ runId: string }>(RECORD_RESULTS, given);
    return runs.map(({ runId }) => runId);
  }

  private record<Row>(statement: string, given: readonly Result[]): Promise<Row[]> {
    return this.database.firing.query(statement, [
      given.map(({ id }) => id),
      JSON.stringify(given),
    ]);
  }
}
