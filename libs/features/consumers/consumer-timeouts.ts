import { Injectable } from '@nestjs/common';
import { type AttemptEnd, Bookmark, DEFAULT_TIMEOUT, endOf, type HeldRun, Leases } from '#engine';
import { Clock, Database } from '#platform/database';
import { overrunMs } from '#platform/handlers';
import { Duty } from '#platform/runtime';
import { durationMs } from '#schedule';
import { type Defaults, NAME_PREFIX } from './consumer';

/** The attempts that consumers are making, each with its consumer's defaults. */
export const CONSUMERS_ATTEMPTS = `
  SELECT id::text, job_id::text AS "jobId", group_id AS "groupId", lease_token AS token, policy,
    failures, attempt, worker, cancel_requested AS "cancelRequested",
    tminus.to_ms(run.started_at) AS "startedAt", tminus.to_ms(lease_expires_at) AS at, defaults
  FROM tminus.runs_view run LEFT JOIN tminus.workers consumer ON consumer.name = run.worker
  WHERE state = 'running' AND lease_expires_at IS NOT NULL AND starts_with(worker, '${NAME_PREFIX}')`;

/** A timeout is stored as it was written, so only the default one can be judged here. */
const FIND_CANDIDATES = `${CONSUMERS_ATTEMPTS} AND lease_expires_at >= tminus.from_ms($1::float8)
    AND (coalesce(policy ->> 'timeout', defaults ->> 'timeout') IS NOT NULL
      OR run.started_at < tminus.now() - interval '${durationMs(DEFAULT_TIMEOUT)} ms')
  ORDER BY lease_expires_at`;

export type ConsumersAttempt = HeldRun & { startedAt: number; defaults: Defaults | null };

function timeoutOf({ policy, defaults }: ConsumersAttempt): string {
  return policy?.timeout ?? defaults?.timeout ?? DEFAULT_TIMEOUT;
}

export function deadlineOf(attempt: ConsumersAttempt): number {
  return attempt.startedAt + durationMs(timeoutOf(attempt));
}

/** A consumer may ask for time to stop work that has timed out, so that no retry runs beside it. */
function lastMomentOf(attempt: ConsumersAttempt): number {
  const mayOverrun = attempt.defaults?.overrun && timeOut(attempt).retryInMs !== undefined;
  return deadlineOf(attempt) + (mayOverrun ? overrunMs(durationMs(timeoutOf(attempt))) : 0);
}

/** Ends consumers' attempts at their timeouts, as a worker does for its own. */
@Injectable()
export class ConsumerTimeouts {
  private readonly bookmark: Bookmark;

  constructor(
    private readonly database: Database,
    private readonly clock: Clock,
    private readonly leases: Leases,
  ) {
    this.bookmark = new Bookmark(clock);
  }

  /** An advance never moves a test clock during an attempt, so no step of it can bring a timeout. */
  @Duty(1000, { isHousekeeping: true })
  async runOnce(): Promise<void> {
    const candidates = await this.bookmark.look((since) =>
      this.database.firing.query<ConsumersAttempt & { at: number }>(FIND_CANDIDATES, [since]),
    );
    const overdue = candidates.filter((attempt) => lastMomentOf(attempt) <= this.clock.now());
    // One whose job is locked is left for the next look, so that it holds up no other.
    await this.leases.tryFinish(overdue.map(timeOut));
  }

  /** Says whether it was overdue. Work that `hasStopped` needs no time beyond its timeout. */
  async endIfOverdue(attempt: ConsumersAttempt, hasStopped: boolean): Promise<boolean> {
    const isOverdue = (hasStopped ? deadlineOf : lastMomentOf)(attempt) <= this.clock.now();
    if (isOverdue) await this.leases.finish([timeOut(attempt)]);
    return isOverdue;
  }
}

export function timeoutError(attempt: ConsumersAttempt): string {
  return `The consumer did not finish within its timeout of ${timeoutOf(attempt)}`;
}

function timeOut(attempt: ConsumersAttempt): AttemptEnd {
  const error = timeoutError(attempt);
  return endOf(attempt, { outcome: 'timedOut', error }, attempt.defaults?.retry);
}
