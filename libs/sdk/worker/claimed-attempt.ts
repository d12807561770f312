import { format } from 'node:util';
import type { Handler } from '#engine';
import type { RunContext } from '#features/reminders';
import {
  callWithSchema,
  failureOf,
  MAX_LINE_LENGTH,
  overrunMs,
  resultText,
} from '#platform/handlers';
import { parseExact, storable } from '#platform/json';
import { stackOf } from '#platform/runtime';
import { activeTracer, inAttemptSpan, readTrace } from '#platform/tracing';
import { type CallOptions, type ClaimedRun, TminusError } from '#sdk/client';
import { type AdminLink, isLeaseLost } from './admin-link';
import { LogSender } from './log-sender';

/** A heartbeat is also how a cancellation arrives, so they are sent more often than a lease needs. */
const HEARTBEAT_MS = 2000;
/** `setTimeout` fires at once for anything longer. The admin ends such an attempt by itself. */
const LONGEST_TIMER_MS = 2 ** 31 - 1;

/** Tells the admin how the attempt ended. */
type Report = (options: CallOptions) => Promise<unknown>;

/** One call of a handler, with its lease and its log. It ends with its result or its interruption. */
export class ClaimedAttempt {
  private readonly work = new AbortController();
  private readonly calls = new AbortController();
  private readonly log: LogSender;
  private end: ((report: Report | undefined) => void) | undefined;
  private readonly ended = new Promise<Report | undefined>((resolve) => (this.end = resolve));
  private beating: Promise<void> | undefined;
  private timer: NodeJS.Timeout | undefined;
  /** Set at the timeout. Whatever ends the attempt after that, this is its report. */
  private verdict: Report | undefined;

  constructor(
    private readonly link: AdminLink,
    private readonly run: ClaimedRun,
    private readonly handler: Handler,
  ) {
    this.log = new LogSender(link, run, this.calls.signal);
  }

  /** Resolves once the end has been reported, or never can be. */
  async perform(): Promise<void> {
    const { id, leaseMs, timeoutMs } = this.run;
    const heartbeats = setInterval(
      () => void (this.beating ??= this.beat()),
      Math.min(leaseMs / 3, HEARTBEAT_MS),
    );
    this.timer = setTimeout(() => this.timeOut(), Math.min(timeoutMs, LONGEST_TIMER_MS));
    if (this.end) void this.callHandler();
    const report = await this.ended;
    clearTimeout(this.timer);
    try {
      // Whoever sees that a run has ended can read its whole log.
      await this.log.close();
      if (report) await this.link.persist(report, this.calls.signal);
    } catch (error) {
      this.link.warn(`The end of run ${id} was not recorded`, error);
    }
    clearInterval(heartbeats);
    await this.beating;
  }

  handBack(): void {
    this.interrupt('The worker shut down before the handler had finished', (options) =>
      this.link.client.consumers.release(this.run, options),
    );
  }

  /** Stops waiting for the admin. The run is taken over when its lease expires. */
  abandon(): void {
    this.calls.abort(new Error('The worker has stopped'));
  }

  private async callHandler(): Promise<void> {
    const { run, handler } = this;
    const { signal } = this.work;
    const call = async (): Promise<unknown> =>
      await callWithSchema(handler.options.schema, handler.call, run.payload, this.context());
    const tracer = activeTracer();
    const creation = readTrace(run.traceparent, run.tracestate);
    try {
      const value = await (tracer
        ? inAttemptSpan(tracer, { ...run, creation, signal }, call)
        : call());
      if (this.end) this.finish(this.verdict ?? this.success(value));
    } catch (error) {
      if (this.end) this.finish(this.verdict ?? this.failure(error));
    }
  }

  private context(): RunContext {
    const { id, jobId, key, group, dueAt, attempt, event } = this.run;
    const log = (...parts: unknown[]): void => this.log.add(format(...parts));
    const { signal } = this.work;
    return { id, jobId, key, group, dueAt: new Date(dueAt), attempt, event, signal, log };
  }

  private success(value: unknown): Report {
    const { consumers } = this.link.client;
    const text = resultText(value, (message) => this.log.add(message));
    const result = text === undefined ? undefined : parseExact(text);
    return (options) =>
      consumers.complete(this.run, { result }, options).catch(async (error: unknown) => {
        if (!(error instanceof TminusError && [400, 413].includes(error.status))) throw error;
        const lines = [`The result was not stored: ${error.detail}`];
        await consumers.log(this.run, { lines }, options);
        return consumers.complete(this.run, {}, options);
      });
  }

  private failure(thrown: unknown): Report {
    this.log.add(stackOf(thrown));
    const { error, final, retryAfterMs } = failureOf(thrown);
    const retryAfter = `${Math.ceil(retryAfterMs)}ms`;
    const report = { error: storable(error, MAX_LINE_LENGTH), final, retryAfter };
    return (options) => this.link.client.consumers.fail(this.run, report, options);
  }

  private async beat(): Promise<void> {
    const { consumers } = this.link.client;
    try {
      // One that hangs must leave time for the next.
      const timeout = AbortSignal.timeout(Math.ceil(this.run.leaseMs / 3));
      const signal = AbortSignal.any([this.calls.signal, timeout]);
      const { cancelRequested } = await consumers.heartbeat(this.run, { signal });
      const error = 'The run was cancelled';
      if (cancelRequested)
        this.interrupt(error, (options) => consumers.fail(this.run, { error }, options));
    } catch (error) {
      if (isLeaseLost(error)) this.interrupt('The lease on the run was lost');
      else if (!this.calls.signal.aborted) this.link.warn('A heartbeat has failed', error);
    }
    this.beating = undefined;
  }

  /** The lease is kept until the handler has returned. If no retry follows, the admin ends it sooner. */
  private timeOut(): void {
    const { run } = this;
    if (run.timeoutMs > LONGEST_TIMER_MS) return;
    this.verdict = (options) => this.link.client.consumers.fail(run, { timedOut: true }, options);
    this.timer = setTimeout(() => this.finish(this.verdict), overrunMs(run.timeoutMs));
    const cause = 'The handler did not finish within its timeout';
    this.work.abort(new DOMException(cause, 'TimeoutError'));
  }

  private interrupt(cause: string, report?: Report): void {
    if (!this.end) return;
    this.work.abort(new DOMException(cause, 'AbortError'));
    this.finish(report && (this.verdict ?? report));
  }

  private finish(report: Report | undefined): void {
    this.end?.(report);
    this.end = undefined;
  }
}
