import { Injectable } from '@nestjs/common';
import { type Ending, endOf, type HeldRun, Leases } from '#engine';
import { type AttemptOutcome, Database } from '#platform/database';
import { Batcher } from '#platform/runtime';
import { Dispatches, IS_ORPHANED, type Result } from './dispatches';

const BATCH_SIZE = 250;

/** An attempt has the first of these that any of its shards has. */
const WORST_FIRST: AttemptOutcome[] = [
  'cancelled',
  'failed',
  'timedOut',
  'handedBack',
  'succeeded',
];

const IS_CURRENT = 'dispatch.lease_token IS NOT NULL AND dispatch.run_id = ANY ($1::bigint[])';

/** A retry repeats only some shards of a broadcast, so the others' messages are in earlier attempts. */
const SHARD_MESSAGES = `
  SELECT json_agg(handle_msg ORDER BY shard_index) FILTER (WHERE shard_total = total)
  FROM (
    SELECT DISTINCT ON (shard_index) shard_index, shard_total, handle_msg,
      first_value(shard_total) OVER (ORDER BY id DESC) AS total
    FROM tminus.xxl_dispatches WHERE run_id = run.id ORDER BY shard_index, id DESC
  ) latest`;

const FIND_COMPLETE = `
  SELECT run.id::text, run.job_id::text AS "jobId", run.lease_token AS token, run.failures,
    run.policy,
    json_agg(json_build_object(
      'index', shard_index, 'outcome', dispatch.outcome,
      'msg', CASE handle_code WHEN 0 THEN trigger_msg ELSE handle_msg END, 'code', handle_code
    ) ORDER BY shard_index) AS shards,
    CASE WHEN count(shard_index) > 0 THEN (${SHARD_MESSAGES}) END AS "shardMessages"
  FROM tminus.xxl_dispatches dispatch
  JOIN tminus.runs_view run ON run.id = dispatch.run_id AND run.lease_token = dispatch.lease_token
  WHERE ${IS_CURRENT}
  GROUP BY run.id, 2, 3, 4, 5 HAVING bool_and(dispatch.outcome IS NOT NULL)`;

/** An orphan stays current for the run's next attempt to adopt. */
const RETIRE = `
  UPDATE tminus.xxl_dispatches SET lease_token = NULL WHERE id = ANY (ARRAY(
    SELECT dispatch.id FROM tminus.xxl_dispatches dispatch JOIN tminus.runs_view run ON run.id = dispatch.run_id
    WHERE ${IS_CURRENT} AND run.lease_token IS DISTINCT FROM dispatch.lease_token
      AND run.attempt >= dispatch.attempt AND (run.finished_at IS NOT NULL OR NOT ${IS_ORPHANED})
    FOR NO KEY UPDATE OF dispatch SKIP LOCKED
  ))`;

interface Shard {
  index: number | null;
  outcome: AttemptOutcome;
  msg: string | null;
  code: number;
}

type CompleteAttempt = HeldRun & { shards: Shard[]; shardMessages: (string | null)[] | null };

function faultOf({ index, msg, code }: Shard): string {
  const fault = msg ?? `The executor reported code ${code}`;
  return index === null ? fault : `Shard ${index}: ${fault}`;
}

function endingOf({ shards, shardMessages }: CompleteAttempt): Ending {
  const outcome = WORST_FIRST.find((each) => shards.some((shard) => shard.outcome === each));
  if (outcome === 'succeeded') {
    return { outcome, result: JSON.stringify(shardMessages ?? shards[0]?.msg) };
  }
  const faults = shards.filter((shard) => shard.outcome !== 'succeeded').map(faultOf);
  return { outcome: outcome ?? 'failed', error: faults.join('\n') };
}

/**
 * Ends the attempts whose dispatches all have an outcome. Everything that it needs is stored, so
 * any admin can do it, and one that crashes half-way leaves the rest to the next.
 */
@Injectable()
export class Settlement {
  private readonly reports = new Batcher(async (lists: (readonly Result[])[]) => {
    const results = lists.flat();
    while (results.length > 0) {
      await this.settle(await this.dispatches.recordResults(results.splice(0, BATCH_SIZE)));
    }
  });

  constructor(
    private readonly database: Database,
    private readonly dispatches: Dispatches,
    private readonly leases: Leases,
  ) {}

  async report(results: readonly Result[]): Promise<void> {
    if (results.length > 0) await this.reports.add(results);
  }

  async settle(runIds: readonly string[]): Promise<void> {
    const complete = await this.database.firing.query<CompleteAttempt>(FIND_COMPLETE, [runIds]);
    if (complete.length > 0) {
      const ends = complete.map((run) => endOf(run, endingOf(run)));
      const { blocked } = await this.leases.tryFinish(ends);
      // A locked job must not hold up other results. If it stays locked, the watchdog comes back.
      if (blocked.length > 0) this.leases.finish(blocked).catch(() => undefined);
    }
    await this.database.firing.query(RETIRE, [runIds]);
  }
}
