import { Worker } from 'node:worker_threads';
import { apiBase, type ClientOptions, type Consumer } from '#sdk/client';

/** It is text, so that a user's bundler needs no second file and cannot rewrite it. */
const THREAD = `
  const { url, headers, bodies, pulse, intervalMs } = require('node:worker_threads').workerData;
  let before = -1;
  setInterval(() => {
    const now = Atomics.load(pulse, 0);
    for (const body of now === before ? bodies : []) {
      const signal = AbortSignal.timeout(2 * intervalMs);
      fetch(url, { method: 'POST', headers, body, signal, redirect: 'error' })
        .then((response) => response.arrayBuffer())
        .catch(() => undefined);
    }
    before = now;
  }, intervalMs);`;

/** A thread that sends a worker's heartbeats while a handler blocks its event loop. */
export class LeaseKeeper {
  private readonly consumers: Consumer[] = [];
  private thread: Worker | undefined;
  private timer: NodeJS.Timeout | undefined;

  constructor(
    private readonly options: ClientOptions,
    private readonly onError: (error: unknown) => void,
  ) {}

  add(consumer: Consumer): void {
    this.consumers.push(consumer);
  }

  /** Only a claim tells how long leases are, so each calls this. */
  watch(leaseMs: number): void {
    // A function cannot be given to a thread, and no request may go around the user's own.
    if (this.thread || this.options.fetch) return;
    const { url, apiKey } = this.options;
    const headers = new Headers(this.options.headers);
    if (apiKey) headers.set('authorization', `Bearer ${apiKey.trim()}`);
    headers.set('content-type', 'application/json');
    const workerData = {
      url: new URL('consumers/heartbeat', apiBase(String(url))).href,
      headers: [...headers],
      bodies: this.consumers.map((consumer) => JSON.stringify(consumer)),
      pulse: new Int32Array(new SharedArrayBuffer(4)),
      intervalMs: Math.ceil(leaseMs / 6),
    };
    const beat = (): number => Atomics.add(workerData.pulse, 0, 1);
    this.timer = setInterval(beat, workerData.intervalMs / 2).unref();
    // Without the app's own flags, which may preload its tracing or its compiler.
    this.thread = new Worker(THREAD, { eval: true, workerData, execArgv: [] });
    this.thread.on('error', this.onError).unref();
  }

  async stop(): Promise<void> {
    clearInterval(this.timer);
    await this.thread?.terminate();
  }
}
