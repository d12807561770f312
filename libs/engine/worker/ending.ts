import type { AttemptOutcome } from '#platform/database';
import { retryDelayMs, type RetryPolicy } from '../runs/policy';
import type { ClaimedRun } from '../sql/claim-due-runs';
import type { AttemptEnd } from '../sql/finish-attempts';

/** How an attempt ended, in the words of whoever made it. */
export interface Ending {
  outcome: AttemptOutcome;
  /** JSON text. */
  result?: string;
  error?: string;
  /** A failure that no retry could mend. */
  final?: boolean;
  /** The least wait before the next attempt. */
  retryAfterMs?: number;
}

export type HeldRun = Pick<ClaimedRun, 'id' | 'jobId' | 'token' | 'policy' | 'failures'>;

/** Decides what follows an attempt, whoever made it. The job's retry rules come before the handler's. */
export function endOf(run: HeldRun, ending: Ending, handlersRetry?: RetryPolicy): AttemptEnd {
  const { id, jobId, token, policy, failures } = run;
  const { outcome, result, error, final, retryAfterMs } = ending;
  const isSerial = policy?.serialKey !== undefined;
  const end = { id, jobId, token, outcome, result, error, isSerial };
  if (final || outcome === 'succeeded' || outcome === 'cancelled') return end;
  // An attempt that was handed back or lost is not the run's failure.
  if (outcome === 'handedBack' || outcome === 'lost') return { ...end, retryInMs: 0 };
  const failure = { failures: failures + 1, retryAfterMs };
  const retryUnder = (jobsRetry?: RetryPolicy): number | undefined =>
    retryDelayMs(failure, [jobsRetry, handlersRetry]);
  const hasQuietHours = policy?.quiet !== undefined;
  return { ...end, retryInMs: retryUnder(policy?.retry), retryUnder, hasQuietHours };
}

/** Undoes a claim. The run uses no attempt, and is pending again after that time. */
export function notBegun(
  { id, jobId, token }: Pick<HeldRun, 'id' | 'jobId' | 'token'>,
  retryInMs = 0,
): AttemptEnd {
  return { id, jobId, token, outcome: null, retryInMs };
}
