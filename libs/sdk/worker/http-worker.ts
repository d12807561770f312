import { hostname } from 'node:os';
import type { Handler } from '#engine';
import { StartupError, withDeadline } from '#platform/runtime';
import { addressIn, type CallOptions, type ClientOptions, type TminusClient } from '#sdk/client';
import { AdminLink, isOutage, type WorkerLogger } from './admin-link';
import { HandlerPoller } from './handler-poller';
import { type Handlers, handlersIn } from './handlers';

const LAST_REPORTS_MS = 5000;
const JOIN_MS = 10_000;
const LONGEST_GRACE_MS = 2 ** 31 - 1;

/** `url` and `apiKey` default to `TMINUS_URL` and `TMINUS_API_KEY`. */
export interface WorkerSettings extends Partial<ClientOptions> {
  /** Runs at once for each handler; `TMINUS_CONCURRENCY`, or else 100, by default. */
  concurrency?: number | undefined;
  /** How long attempts may go on after `stop`; 20 seconds by default. */
  shutdownGraceMs?: number | undefined;
  /** In the history and among the workers; the host's name and the process's id by default. */
  name?: string | undefined;
  /** Is told when the admin cannot be reached; `console` by default. */
  logger?: WorkerLogger | undefined;
}

export interface WorkerOptions extends WorkerSettings {
  handlers: Handlers;
}

export interface TminusWorker {
  /** Stops claiming, lets attempts finish within the grace period, and hands back the rest. */
  stop(): Promise<void>;
}

/** What has to be stored before the first claim. */
type Preparation = (client: TminusClient, options: CallOptions) => Promise<void>;

/**
 * Runs handlers over the claim API, with no database. It rejects if the admin refuses the key or a
 * handler. If the admin cannot be reached, it resolves and keeps trying.
 */
export async function startWorker({ handlers, ...settings }: WorkerOptions): Promise<TminusWorker> {
  return await new HttpWorker(handlersIn(handlers), settings).start();
}

export class HttpWorker implements TminusWorker {
  private readonly link: AdminLink;
  private readonly pollers: HandlerPoller[];
  private readonly graceMs: number;
  private readonly joining = new AbortController();
  private stopped: Promise<void> | undefined;

  constructor(handlers: readonly Handler[], settings: WorkerSettings) {
    const { env, pid } = process;
    const {
      url = addressIn(env),
      apiKey = env.TMINUS_API_KEY,
      concurrency = Number(env.TMINUS_CONCURRENCY?.trim() || 100),
      shutdownGraceMs = 20_000,
      name = `${hostname().replace(/[^\w.-]/g, '_')}-${pid}`,
      logger = { warn: (message: string) => console.warn(`tminus: ${message}`) },
    } = settings;
    assertDistinct(handlers);
    if (!Number.isInteger(concurrency) || concurrency < 1) {
      throw new StartupError('concurrency: must be a whole number, and at least 1');
    }
    if (!(shutdownGraceMs >= 0)) {
      throw new StartupError('shutdownGraceMs: must be a number of milliseconds, and at least 0');
    }
    this.graceMs = Math.min(shutdownGraceMs, LONGEST_GRACE_MS);
    this.link = new AdminLink({ ...settings, url, apiKey }, logger);
    this.pollers = handlers.map((each) => new HandlerPoller(this.link, each, concurrency, name));
  }

  async start(prepare?: Preparation): Promise<this> {
    const { link, pollers } = this;
    const join = async (options: CallOptions): Promise<void> => {
      for (const poller of pollers) await poller.join(options);
      await prepare?.(link.client, options);
    };
    const poll = (): void => pollers.forEach((poller) => poller.start());

    const signal = AbortSignal.timeout(JOIN_MS);
    try {
      await join({ signal });
      poll();
    } catch (error) {
      if (!isOutage(error) && !signal.aborted) {
        await this.stop();
        throw error;
      }
      void link
        .persist(join, this.joining.signal)
        .catch((refusal: unknown) => this.stopped ?? link.warn('The worker was refused', refusal))
        .then(poll);
    }
    return this;
  }

  /** A property, so that it can be given to `process.once` as it is. */
  readonly stop = (): Promise<void> => (this.stopped ??= this.shutDown());

  private async shutDown(): Promise<void> {
    const { pollers } = this;
    this.joining.abort();
    const drained = Promise.all(pollers.map((poller) => poller.drain()));
    await withDeadline(drained, this.graceMs, 'Finishing').catch(() => undefined);
    for (const poller of pollers) poller.handBack();
    await withDeadline(drained, LAST_REPORTS_MS, 'Reporting').catch(() => undefined);
    for (const poller of pollers) poller.abandon();
    await drained;
    await this.link.keeper.stop();
    // A heartbeat has listed the worker again.
    await Promise.all(pollers.map((poller) => poller.leave()));
  }
}

function assertDistinct(handlers: readonly Handler[]): void {
  const names = handlers.map(({ name }) => name);
  if (names.length === 0) throw new StartupError('handlers: must hold at least one function');
  const twice = names.find((name, index) => names.indexOf(name) < index);
  if (twice !== undefined) throw new StartupError(`Two handlers are named "${twice}"`);
}
