import { ConflictException, Injectable } from '@nestjs/common';
import { type Ending, endOf, Leases, RunLogWriter, RunQueries } from '#engine';
import { type AttemptOutcome, Clock, type Run } from '#platform/database';
import { MAX_RESULT_BYTES } from '#platform/handlers';
import { type Caller, InputError, isoTime, type Scope } from '#platform/http';
import { stringifyJson } from '#platform/json';
import { Settings } from '#platform/settings';
import { durationMs } from '#schedule';
import { consumerOf } from './consumer';
import { ConsumerPresence } from './consumer-presence';
import { timeoutError } from './consumer-timeouts';
import type {
  CompleteInput,
  ConsumerInput,
  ConsumerView,
  FailInput,
  LeaseInput,
  LeaseView,
  LogInput,
  LogView,
  ReportedRunView,
} from './consumer.dto';
import { type HeldAttempt, HeldAttempts, type Report } from './held-attempts';
import { readToken } from './token';

/** What a consumer says about an attempt that it has claimed. */
@Injectable()
export class Reports {
  constructor(
    private readonly queries: RunQueries,
    private readonly leases: Leases,
    private readonly logs: RunLogWriter,
    private readonly held: HeldAttempts,
    private readonly presence: ConsumerPresence,
    private readonly clock: Clock,
    private readonly settings: Settings,
  ) {}

  async heartbeat(id: string, { token }: LeaseInput, scope: Scope): Promise<LeaseView> {
    const report = { id, token, scope };
    const attempt = await this.held.find(report);
    const leaseExpiresAt = isoTime(this.clock.realNow() + this.settings.leaseMs);
    const [lease] = attempt ? await this.leases.renew([attempt]) : [];
    if (!attempt || !lease) throw leaseLost(id, (await this.rereadAttempt(report)).outcome);
    await this.presence.works(attempt.worker);
    return { leaseExpiresAt, cancelRequested: lease.cancelRequested };
  }

  /** Renews every lease of the consumer, even those of a claim whose answer it has not read yet. */
  async heartbeatAll(input: ConsumerInput, caller: Caller): Promise<ConsumerView> {
    const consumer = consumerOf(input, caller);
    await this.leases.renew(await this.held.allOf(consumer));
    await this.presence.works(consumer.name);
    return { name: consumer.name };
  }

  async log(id: string, { token, lines, offset }: LogInput, scope: Scope): Promise<LogView> {
    const report = { id, token, scope };
    const attempt = await this.held.find(report);
    if (!attempt) throw leaseLost(id, (await this.rereadAttempt(report)).outcome);
    const size = await this.logs.append(attempt, lines, offset);
    return { lines: size.lines, isFull: size.isFull };
  }

  complete(id: string, { token, result }: CompleteInput, scope: Scope): Promise<ReportedRunView> {
    const ending = { outcome: 'succeeded', result: resultText(result) } as const;
    return this.end({ id, token, scope }, ['succeeded'], () => ending);
  }

  fail(id: string, input: FailInput, scope: Scope): Promise<ReportedRunView> {
    const { token, error, final, retryAfter, timedOut } = input;
    const failure = timedOut ? 'timedOut' : 'failed';
    const retryAfterMs = retryAfter === undefined ? 0 : durationMs(retryAfter);
    return this.end({ id, token, scope }, [failure, 'cancelled'], (attempt) => ({
      outcome: attempt.cancelRequested ? 'cancelled' : failure,
      error: error ?? (timedOut ? timeoutError(attempt) : 'The consumer reported a failure'),
      final,
      retryAfterMs,
    }));
  }

  release(id: string, { token }: LeaseInput, scope: Scope): Promise<ReportedRunView> {
    const error = 'The consumer handed the run back before it had finished';
    return this.end({ id, token, scope }, ['handedBack'], () => ({ outcome: 'handedBack', error }));
  }

  /** If the attempt has ended with one of `repeats`, this report was made before and is harmless. */
  private async end(
    report: Report,
    repeats: readonly AttemptOutcome[],
    endingOf: (attempt: HeldAttempt) => Ending,
  ): Promise<ReportedRunView> {
    const { id } = report;
    const attempt = await this.held.find(report, true);
    const end = attempt && endOf(attempt, endingOf(attempt), attempt.defaults?.retry);
    const [ended] = end ? await this.leases.finish([end]) : [];
    if (ended) return { id, state: ended.state };

    const { state, outcome } = await this.rereadAttempt(report);
    if (outcome && repeats.includes(outcome)) return { id, state };
    throw leaseLost(id, outcome);
  }

  /** Reads the run afresh, since whatever ended the attempt may have done so a moment ago. */
  private async rereadAttempt(
    report: Report,
  ): Promise<{ state: Run['state']; outcome?: AttemptOutcome }> {
    const run = await this.queries.find(report.id, report.scope);
    const { state } = run;
    const attempt = readToken(report.token, report.id)?.attempt;
    if (state === 'succeeded' && attempt === run.attempt) return { state, outcome: 'succeeded' };
    return { state, outcome: run.attempts.find(({ number }) => number === attempt)?.outcome };
  }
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
