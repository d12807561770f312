import { Injectable } from '@nestjs/common';
import { callWithSchema, failureOf, overrunMs, resultText } from '#platform/handlers';
import { parseForHandler } from '#platform/json';
import { Middleware, stackOf } from '#platform/runtime';
import { durationMs } from '#schedule';
import { DEFAULT_TIMEOUT } from '../runs/policy';
import type { ClaimedRun } from '../sql/claim-due-runs';
import type { AttemptEnd } from '../sql/finish-attempts';
import { AttemptContext } from './attempt-context';
import { type Ending, endOf } from './ending';
import type { Handler, HandlerContext, HandlerOptions } from './handler';
import type { Interruption, OpenAttempt } from './lease-holder';
import { RunLogWriter } from './run-log-writer';

const DEFAULT_TIMEOUT_MS = durationMs(DEFAULT_TIMEOUT);
/** `setTimeout` fires at once for anything longer. */
const LONGEST_TIMER_MS = 2 ** 31 - 1;

const INTERRUPTIONS: Record<Interruption, string> = {
  cancelled: 'The run was cancelled',
  handedBack: 'The worker shut down before the handler had finished',
  lost: 'The lease on the run was lost',
};

/** One call of a handler, as middleware sees it. */
export interface HandlerCall {
  readonly run: ClaimedRun;
  /** What the handler gets. Middleware may add members. */
  readonly context: HandlerContext;
}

/** Makes attempts: calls of handlers, each through the middleware and with a log of its own. */
@Injectable()
export class Attempts {
  readonly middleware = new Middleware<HandlerCall, unknown>();

  constructor(private readonly logs: RunLogWriter) {}

  begin(run: ClaimedRun, handler: Handler): OpenAttempt {
    const attempt = new HandlerAttempt(run, handler.options, this.logs.open(run));
    this.onceLogsKeepUp(run.handler, () =>
      attempt.start((context) =>
        this.middleware.run({ run, context }, () =>
          callWithSchema(
            handler.options.schema,
            handler.call,
            parseForHandler(run.payload),
            context,
          ),
        ),
      ),
    );
    return attempt;
  }

  /** A handler cannot be made to wait while it logs, so it waits before it starts. */
  private onceLogsKeepUp(handler: string, start: () => Promise<void>): void {
    if (!this.logs.isBehind(handler)) void start();
    else void this.logs.flush().then(() => this.onceLogsKeepUp(handler, start));
  }
}

/**
 * Ends once, with whatever comes first: the handler's result, the timeout, or an interruption. A
 * handler that ignores its signal can keep it open only for a bounded time.
 */
class HandlerAttempt implements OpenAttempt {
  private resolve: ((end: AttemptEnd) => void) | undefined;
  readonly ended = new Promise<AttemptEnd>((resolve) => (this.resolve = resolve));
  private madeController: AbortController | undefined;
  private timer: NodeJS.Timeout | undefined;
  /** Set at the timeout. Whatever ends the attempt after that, this is how it ended. */
  private verdict: AttemptEnd | undefined;

  constructor(
    private readonly run: ClaimedRun,
    private readonly options: HandlerOptions,
    private readonly log: (message: string) => void,
  ) {}

  async start(call: (context: HandlerContext) => Promise<unknown>): Promise<void> {
    if (!this.resolve) return;
    try {
      const timeout = this.run.policy?.timeout ?? this.options.timeout;
      const timeoutMs = timeout === undefined ? DEFAULT_TIMEOUT_MS : durationMs(timeout);
      this.timeOutIn(timeoutMs, timeout ?? DEFAULT_TIMEOUT);
      const value = await call(
        new AttemptContext(this.run, () => this.controller.signal, this.log),
      );
      this.end({ outcome: 'succeeded', result: resultText(value, this.log) });
    } catch (error) {
      this.fail(error);
    }
  }

  interrupt(outcome: Interruption): void {
    if (!this.resolve) return;
    const error = INTERRUPTIONS[outcome];
    this.controller.abort(new DOMException(error, 'AbortError'));
    this.end({ outcome, error });
  }

  /** Most handlers never look at their signal, and making one costs more than the rest of an attempt. */
  private get controller(): AbortController {
    return (this.madeController ??= new AbortController());
  }

  private timeOutIn(ms: number, timeout: string): void {
    const onTimer = (): void => {
      if (ms > LONGEST_TIMER_MS) return this.timeOutIn(ms - LONGEST_TIMER_MS, timeout);
      const error = `The handler did not finish within its timeout of ${timeout}`;
      const end = endOf(this.run, { outcome: 'timedOut', error }, this.options.retry);
      const overrun = overrunMs(durationMs(timeout));
      const isLast = end.retryInMs === undefined;
      this.controller.abort(new DOMException(error, 'TimeoutError'));
      // The last attempt ends at once. If its job has been given more meanwhile, the retry waits instead.
      this.verdict = isLast
        ? endOf(this.run, { outcome: 'timedOut', error, retryAfterMs: overrun }, this.options.retry)
        : end;
      this.timer = setTimeout(() => this.end({ outcome: 'timedOut' }), isLast ? 0 : overrun);
    };
    this.timer = setTimeout(onTimer, Math.min(ms, LONGEST_TIMER_MS));
  }

  private fail(error: unknown): void {
    if (!this.resolve || this.verdict) return this.end({ outcome: 'failed' });
    this.log(stackOf(error));
    this.end({ outcome: 'failed', ...failureOf(error) });
  }

  private end(ending: Ending): void {
    clearTimeout(this.timer);
    this.resolve?.(this.verdict ?? endOf(this.run, ending, this.options.retry));
    this.resolve = this.timer = undefined;
  }
}
