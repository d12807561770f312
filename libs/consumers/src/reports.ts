import { ConflictException, Injectable } from '@nestjs/common';
import { InputError, isoTime, type Scope } from '#api';
import { type AttemptOutcome, DatabaseClock, type Run } from '#database';
import { stringifyJson } from '#json';
import { type AttemptEnd, Leases, retryDelayMs, RunHistory, type RunPolicy } from '#runs';
import { durationMs } from '#schedule';
import { Settings } from '#settings';
import { ConsumerPresence } from './consumer-presence';
import { ConsumerTimeouts, type OpenAttempt } from './consumer-timeouts';
import type {
  CompleteInput,
  FailInput,
  LeaseInput,
  LeaseView,
  ReportedRunView,
} from './consumer.dto';
import { readToken } from './token';

const MAX_RESULT_BYTES = 256 * 1024;

type Ending = Omit<AttemptEnd, 'id' | 'jobId' | 'token'>;

interface Report {
  id: string;
  token: string;
  scope: Scope;
}

/** What a consumer says about an attempt that it has claimed. */
@Injectable()
export class Reports {
  constructor(
    private readonly history: RunHistory,
    private readonly leases: Leases,
    private readonly timeouts: ConsumerTimeouts,
    private readonly presence: ConsumerPresence,
    private readonly clock: DatabaseClock,
    private readonly settings: Settings,
  ) {}

  async heartbeat(id: string, { token }: LeaseInput, scope: Scope): Promise<LeaseView> {
    const run = await this.history.find(id, scope);
    const attempt = await this.heldAttempt(run, token);
    const leaseExpiresAt = isoTime(this.clock.now() + this.settings.leaseMs);
    const [lease] = attempt ? await this.leases.renew([attempt]) : [];
    if (!lease) throw leaseLost(id, (await this.lookBack({ id, token, scope })).outcome);
    await this.presence.works(run.worker as string);
    return { leaseExpiresAt, cancelRequested: lease.cancelRequested };
  }

  complete(id: string, { token, result }: CompleteInput, scope: Scope): Promise<ReportedRunView> {
    const ending = { outcome: 'succeeded', result: resultText(result) } as const;
    return this.end({ id, token, scope }, ['succeeded'], () => ending);
  }

  fail(id: string, input: FailInput, scope: Scope): Promise<ReportedRunView> {
    const { token, error = 'The consumer reported a failure', final, retryAfter } = input;
    const retryAfterMs = retryAfter === undefined ? 0 : durationMs(retryAfter);
    return this.end({ id, token, scope }, ['failed', 'cancelled'], (run) => {
      if (run.cancelRequested) return { outcome: 'cancelled', error };
      const failure = { failures: run.failures + 1, retryAfterMs };
      const retryInMs = final ? undefined : retryDelayMs(failure, [policyOf(run)?.retry]);
      return { outcome: 'failed', error, retryInMs };
    });
  }

  /** If the attempt has ended with one of `repeats`, this report was made before and is harmless. */
  private async end(
    report: Report,
    repeats: readonly AttemptOutcome[],
    endingOf: (run: Run) => Ending,
  ): Promise<ReportedRunView> {
    const run = await this.history.find(report.id, report.scope);
    const attempt = await this.heldAttempt(run, report.token);
    const [ended] = attempt ? await this.leases.finish([{ ...attempt, ...endingOf(run) }]) : [];
    if (ended) return { id: String(run.id), state: ended.state };

    const { state, outcome } = await this.lookBack(report);
    if (outcome && repeats.includes(outcome)) return { id: String(run.id), state };
    throw leaseLost(report.id, outcome);
  }

  private async heldAttempt(run: Run, token: string): Promise<OpenAttempt | undefined> {
    const lease = readToken(token, run)?.lease;
    if (lease !== run.leaseToken || run.startedAt === null) return undefined;
    const attempt = {
      id: String(run.id),
      jobId: String(run.jobId),
      token: lease,
      policy: policyOf(run),
      failures: run.failures,
      startedAt: run.startedAt.getTime(),
    };
    return (await this.timeouts.endOverdue([attempt])) ? undefined : attempt;
  }

  /** Reads the run afresh, since whatever ended the attempt may have done so a moment ago. */
  private async lookBack(
    report: Report,
  ): Promise<{ state: Run['state']; outcome?: AttemptOutcome }> {
    const run = await this.history.find(report.id, report.scope);
    const { state } = run;
    const attempt = readToken(report.token, run)?.attempt;
    if (state === 'succeeded' && attempt === run.attempt) return { state, outcome: 'succeeded' };
    return { state, outcome: run.attempts.find(({ number }) => number === attempt)?.outcome };
  }
}

function policyOf(run: Run): RunPolicy | null {
  return run.policy as RunPolicy | null;
}

function resultText(result: unknown): string | undefined {
  if (result === undefined) return undefined;
  const text = stringifyJson(result);
  const bytes = Buffer.byteLength(text);
  if (bytes <= MAX_RESULT_BYTES) return text;
  throw new InputError('result', `has ${bytes} bytes; the limit is 256 KiB`);
}

function leaseLost(id: string, outcome: AttemptOutcome | undefined): ConflictException {
  const cause = outcome ? `; its attempt has ended with the outcome ${outcome}` : '';
  return new ConflictException(`token: holds no lease on run ${id}${cause}`);
}
