import { Injectable, type OnApplicationBootstrap, type OnModuleDestroy } from '@nestjs/common';
import { Database, DatabaseClock } from '#database';
import { type AttemptEnd, DEFAULT_TIMEOUT, Leases, retryDelayMs, type RunPolicy } from '#runs';
import { Routine } from '#runtime';
import { durationMs } from '#schedule';
import { NAME_PREFIX } from './consumer';

const CHECK_INTERVAL_MS = 1000;

/** A timeout is stored as it was written, so only the default one can be judged here. */
const FIND_CANDIDATES = `
  SELECT id::text, job_id::text AS "jobId", lease_token AS token, policy, failures,
    tminus.to_ms(started_at) AS "startedAt"
  FROM tminus.runs
  WHERE state = 'running' AND lease_expires_at IS NOT NULL AND starts_with(worker, '${NAME_PREFIX}')
    AND (policy ->> 'timeout' IS NOT NULL
      OR started_at < statement_timestamp() - interval '${durationMs(DEFAULT_TIMEOUT)} ms')`;

export interface OpenAttempt {
  id: string;
  jobId: string;
  token: string;
  policy: RunPolicy | null;
  failures: number;
  startedAt: number;
}

export function deadlineOf({
  startedAt,
  policy,
}: Pick<OpenAttempt, 'startedAt' | 'policy'>): number {
  return startedAt + durationMs(policy?.timeout ?? DEFAULT_TIMEOUT);
}

/** Ends consumers' attempts at their timeouts, as a worker does for its own. */
@Injectable()
export class ConsumerTimeouts implements OnApplicationBootstrap, OnModuleDestroy {
  private readonly routine = new Routine(ConsumerTimeouts.name, () => this.runOnce());

  constructor(
    private readonly database: Database,
    private readonly clock: DatabaseClock,
    private readonly leases: Leases,
  ) {}

  onApplicationBootstrap(): void {
    this.routine.every(CHECK_INTERVAL_MS);
  }

  onModuleDestroy(): void {
    void this.routine.stop();
  }

  async runOnce(): Promise<void> {
    await this.endOverdue(await this.database.firing.query<OpenAttempt>(FIND_CANDIDATES));
  }

  /** Says whether any of them was overdue. */
  async endOverdue(attempts: readonly OpenAttempt[]): Promise<boolean> {
    const now = this.clock.now();
    const overdue = attempts.filter((attempt) => deadlineOf(attempt) <= now);
    if (overdue.length > 0) await this.leases.finish(overdue.map(timeOut));
    return overdue.length > 0;
  }
}

function timeOut({ id, jobId, token, policy, failures }: OpenAttempt): AttemptEnd {
  return {
    id,
    jobId,
    token,
    outcome: 'timedOut',
    error: `The consumer did not finish within its timeout of ${policy?.timeout ?? DEFAULT_TIMEOUT}`,
    retryInMs: retryDelayMs({ failures: failures + 1 }, [policy?.retry]),
  };
}
