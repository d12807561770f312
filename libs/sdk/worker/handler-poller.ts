import { setTimeout as sleep } from 'node:timers/promises';
import type { Handler } from '#engine';
import { assertSchema } from '#platform/handlers';
import { describeError, StartupError, withDeadline } from '#platform/runtime';
import { type CallOptions, type ClaimedRun, type Consumer, TminusError } from '#sdk/client';
import type { AdminLink } from './admin-link';
import { ClaimedAttempt } from './claimed-attempt';

const MAX_CLAIM = 100;
/** Below the read timeouts of common proxies. */
const WAIT = '25s';
const REFUSED_PAUSE_MS = 5000;
const LEAVE_MS = 2000;

/** Claims one handler's runs while it has free slots. A slow handler never takes another's. */
export class HandlerPoller {
  private readonly consumer: Consumer;
  private readonly attempts = new Map<ClaimedAttempt, Promise<void>>();
  private polling = Promise.resolve();
  private poll = new AbortController();
  private onChange: (() => void) | undefined;
  private isStopping = false;

  constructor(
    private readonly link: AdminLink,
    private readonly handler: Handler,
    private readonly slots: number,
    name: string,
  ) {
    const { schema, ...defaults } = handler.options;
    try {
      assertSchema(schema);
    } catch (error) {
      throw this.declaredWrongly(error);
    }
    this.consumer = {
      ...defaults,
      name,
      handlers: [handler.name],
      max: Math.min(slots, MAX_CLAIM),
      overrun: true,
    };
    link.keeper.add(this.consumer);
  }

  /** The admin checks the handler's name and options. */
  async join(options: CallOptions): Promise<void> {
    await this.link.client.consumers.join(this.consumer, options).catch((error: unknown) => {
      const isOurs = error instanceof TminusError && error.status === 400 && error.field !== 'name';
      throw isOurs ? this.declaredWrongly(error) : error;
    });
  }

  start(): void {
    this.polling = this.pollUntilStopped();
  }

  /** Starts no further handler, and resolves once every attempt has ended. */
  async drain(): Promise<void> {
    this.isStopping = true;
    this.onChange?.();
    // A poll that is cut off may lose runs that were on their way, so the admin is asked to end it.
    await this.leave();
    await withDeadline(this.polling, LEAVE_MS / 2, 'The last claim').catch(() => this.poll.abort());
    await this.polling;
    await Promise.all(this.attempts.values());
  }

  handBack(): void {
    for (const attempt of this.attempts.keys()) attempt.handBack();
  }

  abandon(): void {
    for (const attempt of this.attempts.keys()) attempt.abandon();
  }

  /** If this fails, the worker stays listed for one lease period. */
  async leave(): Promise<void> {
    const signal = AbortSignal.timeout(LEAVE_MS);
    await this.link.client.consumers.leave(this.consumer, { signal }).catch(() => undefined);
  }

  private async pollUntilStopped(): Promise<void> {
    while (!this.isStopping) {
      const free = this.slots - this.attempts.size;
      if (free === 0) await new Promise<void>((resolve) => (this.onChange = resolve));
      else for (const run of await this.claim(Math.min(free, MAX_CLAIM))) this.begin(run);
    }
  }

  private async claim(max: number): Promise<ClaimedRun[]> {
    const { link } = this;
    const { signal } = (this.poll = new AbortController());
    const claim = { ...this.consumer, max, wait: WAIT };
    try {
      return await link.persist(
        async (options) => (this.isStopping ? [] : link.client.consumers.claim(claim, options)),
        signal,
      );
    } catch (error) {
      if (signal.aborted) return [];
      link.warn('The worker cannot claim runs', error);
      return sleep(REFUSED_PAUSE_MS, [], { signal }).catch(() => []);
    }
  }

  private begin(run: ClaimedRun): void {
    const attempt = new ClaimedAttempt(this.link, run, this.handler);
    if (this.isStopping) attempt.handBack();
    else this.link.keeper.watch(run.leaseMs);
    const performed = attempt.perform().then(() => {
      this.attempts.delete(attempt);
      this.onChange?.();
    });
    this.attempts.set(attempt, performed);
  }

  private declaredWrongly(error: unknown): StartupError {
    const { name } = this.handler;
    return new StartupError(`The handler "${name}" is declared wrongly: ${describeError(error)}`);
  }
}
