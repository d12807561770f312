import type { Type } from '@nestjs/common';
import { Clock, type TestClock } from '#platform/database';
import { durationMs } from '#schedule';
import { TminusClient } from '#sdk/client';
import type { TestTminusOptions } from '#sdk/testing';
import { type StartedTminus, startTminus } from '../../libs/sdk/testing/start-tminus';
import { Api } from './api';
import { copyDatabase, dropDatabase, query, queryOften } from './database';

const HANDLERS = {
  ok: () => undefined,
  /** Fails the first `times` attempts, or all. */
  fail: (payload, run) => {
    if (run.attempt <= (payload?.times ?? Infinity)) throw new Error('It went wrong');
  },
};

/** A copy of a migrated database, with its clock set before tminus first starts on it. */
async function databaseAt(now: TestTminusOptions['now']) {
  const url = await copyDatabase('on_test_clock');
  if (now !== undefined) await query(url, 'UPDATE tminus.test_clock SET now = $1', [new Date(now)]);
  return { url, remove: () => dropDatabase(url) };
}

/** An admin and a worker in the test's own process, on the test clock and the suite's PostgreSQL. */
export class TestEngine {
  api: Api;
  client: TminusClient;
  databaseUrl: string;
  /** Every call of a handler, in order, with the time on the clock. */
  calls: { handler: string; at: string; payload; run }[];
  private started: StartedTminus;

  async open({ handlers, ...options }: TestTminusOptions = {}): Promise<this> {
    this.calls = [];
    const recording = Object.entries({ ...HANDLERS, ...handlers }).map(([handler, call]) => {
      const record = (payload, run) => {
        this.calls.push({ handler, at: this.now, payload, run });
        return call(payload, run);
      };
      return [handler, Object.assign(record, call)];
    });
    this.started = await startTminus(await databaseAt(options.now), {
      handlers: Object.fromEntries(recording),
      ...options,
    });
    const { url, apiKey, databaseUrl } = this.started;
    this.api = new Api(url, apiKey);
    this.client = new TminusClient({ url, apiKey });
    this.databaseUrl = databaseUrl;
    return this;
  }

  get now(): string {
    return this.in('0s');
  }

  /** The time that the clock will show after `duration`. */
  in(duration: string): string {
    return new Date(this.get(Clock).now() + durationMs(duration)).toISOString();
  }

  /** Any provider of the admin or the worker. */
  get<T>(provider: Type<T>): T {
    return this.started.app.get(provider);
  }

  sql(text: string, values?: unknown[]) {
    return queryOften(this.databaseUrl, text, values);
  }

  /** With no duration, it only waits until all that is due has been done. */
  advance(by = '0s') {
    return this.api.post('/test-clock/advance', { by });
  }

  advanceTo(to: string) {
    return this.api.post('/test-clock/advance', { to });
  }

  /** Moves the clock with nothing done on the way and nothing waited for, as in an outage. */
  jump(by: string): Promise<void> {
    return (this.get(Clock) as TestClock).moveTo(Date.parse(this.in(by)));
  }

  /** When the job's handler was called. */
  timesOf(job: { id: string }): string[] {
    return this.calls.filter(({ run }) => run.jobId === job.id).map(({ at }) => at);
  }

  async close(): Promise<void> {
    await this.started?.close();
  }
}

/** An engine for all the tests of one `describe` or file, or a new one for each. */
export function useEngine(
  options: TestTminusOptions = {},
  per: 'all' | 'each' = 'all',
): TestEngine {
  const engine = new TestEngine();
  (per === 'all' ? beforeAll : beforeEach)(() => engine.open(options));
  (per === 'all' ? afterAll : afterEach)(() => engine.close());
  return engine;
}
