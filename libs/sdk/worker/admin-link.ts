import { setTimeout as sleep } from 'node:timers/promises';
import { describeError } from '#platform/runtime';
import {
  type CallOptions,
  type ClientOptions,
  TminusClient,
  TminusConnectionError,
  TminusError,
} from '#sdk/client';
import { LeaseKeeper } from './lease-keeper';

const FIRST_PAUSE_MS = 100;
const LONGEST_PAUSE_MS = 3000;
const QUIET_MS = 60_000;

export interface WorkerLogger {
  warn(message: string): void;
}

/** Whether the same call may succeed later. */
export function isOutage(error: unknown): boolean {
  if (error instanceof TminusError) return error.status >= 500 || [408, 429].includes(error.status);
  return error instanceof TminusConnectionError;
}

export function isLeaseLost(error: unknown): boolean {
  return error instanceof TminusError && error.status === 409;
}

/** A worker's calls to the admin, which outlast its outages. */
export class AdminLink {
  readonly client: TminusClient;
  readonly keeper: LeaseKeeper;
  private lastWarning = { message: '', at: 0 };

  constructor(
    options: ClientOptions,
    private readonly logger: WorkerLogger,
  ) {
    this.client = new TminusClient({ ...options, retries: 0 });
    this.keeper = new LeaseKeeper(options, (error) =>
      this.warn('A blocked event loop will lose its leases', error),
    );
  }

  /** Repeats the call until it succeeds, is refused or is aborted. */
  async persist<T>(call: (options: CallOptions) => Promise<T>, signal: AbortSignal): Promise<T> {
    for (let pauseMs = FIRST_PAUSE_MS; ; pauseMs = Math.min(pauseMs * 2, LONGEST_PAUSE_MS)) {
      try {
        return await call({ signal });
      } catch (error) {
        if (!isOutage(error)) throw error;
        this.warn('The worker will try again', error);
      }
      await sleep(pauseMs * (1 + Math.random() / 4), undefined, { signal });
    }
  }

  /** In an outage every call fails alike, which is said once a minute. */
  warn(consequence: string, error: unknown): void {
    const [message, at] = [`${consequence}: ${describeError(error)}`, performance.now()];
    if (message === this.lastWarning.message && at - this.lastWarning.at < QUIET_MS) return;
    this.lastWarning = { message, at };
    this.logger.warn(message);
  }
}
