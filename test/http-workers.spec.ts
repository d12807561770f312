import { once } from 'node:events';
import { Injectable, Module } from '@nestjs/common';
import { NestFactory } from '@nestjs/core';
import * as v from 'valibot';
import { z } from 'zod';
import { JobHandler, TminusClient, TminusModule } from '#sdk/nest';
import { defineHandler, FinalError, RetryAfterError, startWorker } from '#sdk/worker';
import { useEngine } from './support/engine';
import { runRecipe } from './support/recipes';
import { eventually } from './support/wait';

const echo = (schema) => Object.assign((payload) => payload, { options: { schema } });
const zodOrder = z.object({ lines: z.array(z.object({ count: z.number().default(1) })) });
const valibotOrder = v.objectAsync({
  lines: v.array(v.object({ count: v.optional(v.number(), 1) })),
});

const engine = useEngine({
  handlers: {
    zod: echo(zodOrder),
    valibot: echo(valibotOrder),
    defined: defineHandler({ schema: zodOrder }, (order) => order),
    optional: echo(z.string().default('none')),
  },
});

const stops = [];
afterEach(() => Promise.all(stops.splice(0).map((stop) => stop())));

const connection = () => ({ url: engine.api.url, apiKey: engine.api.key });
let keys = 0;
const keyOf = async (role: string) =>
  (await engine.api.post('/api-keys', { name: `key-${++keys}`, role })).key;

async function start(handlers, options = {}) {
  const worker = await startWorker({ ...connection(), handlers, ...options });
  stops.push(worker.stop);
  return worker;
}

/** Creates a job, lets a minute pass, and gives its run. */
async function runOf(handler: string, job = {}) {
  const { runId } = await engine.client.jobs.create({ handler, ...job });
  await engine.advance('1m');
  return engine.client.runs.get(runId);
}

/** A handler that goes on until it is let go, and the runs that it has been given. */
function held() {
  const runs = [];
  let letGo;
  const gate = new Promise((resolve) => (letGo = resolve));
  const handler = (_payload, run) => (runs.push(run), gate);
  return { handler, runs, letGo, started: (count = 1) => eventually(() => runs.length >= count) };
}

describe("a consumer's calls", () => {
  async function claimed(handler: string, consumer = {}, job = {}) {
    await engine.client.jobs.create({ handler, ...job });
    const claim = { handlers: [handler], wait: '30s', ...consumer };
    const [run] = await engine.client.consumers.claim(claim);
    await engine.client.consumers.leave({ handlers: [handler], ...consumer });
    return run;
  }

  it('store each log line once, and none after the attempt', async () => {
    const { consumers } = engine.client;
    const run = await claimed('logs');
    await consumers.log(run, { lines: ['a', ''], offset: 0 });
    expect(await consumers.log(run, { lines: ['a', '', 'nul\0'], offset: 0 })).toEqual({
      lines: 3,
      isFull: false,
    });
    await Promise.all(['x', 'y', 'z'].map((line) => consumers.log(run, { lines: [line] })));
    await expect(consumers.log(run, { lines: [{}] as never })).rejects.toMatchObject({
      field: 'lines',
    });
    await consumers.complete(run);
    await expect(consumers.log(run, { lines: ['late'] })).rejects.toMatchObject({ status: 409 });

    const log = await engine.api.logOf(run.id);
    expect([...log.slice(0, 3), ...log.slice(3).sort()]).toEqual(['a', '', 'nul\ufffd', ...'xyz']);
  });

  it('put log lines in their place when calls overtake each other', async () => {
    const { consumers } = engine.client;
    const run = await claimed('overtakes');
    await consumers.log(run, { lines: ['c', 'd'], offset: 2 });
    await consumers.log(run, { lines: ['c', 'd'], offset: 2 });
    await consumers.log(run, { lines: ['e'] });
    expect(await consumers.log(run, { lines: ['a', 'b', 'c'], offset: 0 })).toEqual({
      lines: 5,
      isFull: false,
    });
    expect(await engine.api.logOf(run.id)).toEqual([...'abcde']);
    expect(await consumers.log(run, { lines: ['far'], offset: 1_000_000 })).toEqual({
      lines: 6,
      isFull: true,
    });
    await consumers.complete(run);
  });

  it('keep a log within its limit over several calls', async () => {
    const { consumers } = engine.client;
    const run = await claimed('floods');
    const lines = Array(100).fill('x'.repeat(16_000));
    await consumers.log(run, { lines });
    expect(await consumers.log(run, { lines })).toEqual({ lines: 126, isFull: true });
    expect(await consumers.log(run, { lines: ['more'] })).toEqual({ lines: 126, isFull: true });
    await consumers.complete(run);
  });

  it("use the consumer's timeout and retries where the job sets none", async () => {
    const { consumers } = engine.client;
    const defaults = { timeout: '1h', retry: { attempts: 1 } };
    const strict = await claimed('strict', defaults, { timeout: '1m' });
    expect(strict.timeoutMs).toBe(60_000);
    expect(await consumers.fail(strict)).toMatchObject({ state: 'failed' });

    const patient = await claimed('patient', defaults);
    await engine.jump('59m');
    await consumers.heartbeat(patient);
    await engine.jump('1m');
    expect(await engine.api.runIn('failed', patient.id)).toMatchObject({
      attempts: [{ outcome: 'timedOut', error: expect.stringContaining('timeout of 1h') }],
    });
  });

  it('hold back the retry of a timed-out attempt with `overrun`, for a bounded time', async () => {
    const { consumers } = engine.client;
    const consumer = { timeout: '1m', overrun: true };
    const [stops, endless] = [await claimed('stops', consumer), await claimed('goesOn', consumer)];
    const last = await claimed('last', consumer, { retry: { attempts: 1 } });
    const timedOut = { attempts: [{ outcome: 'timedOut' }] };

    await engine.jump('5m 59s');
    for (const run of [stops, endless]) await consumers.heartbeat(run);
    await expect(consumers.heartbeat(last)).rejects.toMatchObject({ status: 409 });
    await expect(consumers.complete(stops)).rejects.toMatchObject({ status: 409 });
    expect(await engine.api.runIn('pending', stops.id)).toMatchObject(timedOut);

    await engine.jump('1s');
    expect(await engine.api.runIn('pending', endless.id)).toMatchObject(timedOut);
    for (const { id } of [stops, endless]) await engine.client.runs.cancel(id);
  });

  it("renew all of a consumer's leases, and no other's", async () => {
    const runs = [await claimed('mine'), await claimed('theirs')];
    const ids = runs.map(({ id }) => id);
    const LEASES = 'SELECT lease_expires_at AS at FROM tminus.runs WHERE id = ANY ($1) ORDER BY id';
    const before = await engine.sql(LEASES, [ids]);

    await engine.client.consumers.heartbeatAll({ handlers: ['mine'] });

    const after = await engine.sql(LEASES, [ids]);
    expect(after.map(({ at }, index) => at > before[index].at)).toEqual([true, false]);
    for (const run of runs) await engine.client.consumers.complete(run);
  });

  it("are refused to a key of another group, even with the run's token", async () => {
    const run = await claimed('private');
    await engine.client.groups.put('other', {});
    const { key } = await engine.api.post('/api-keys', {
      name: 'other',
      role: 'worker',
      groups: ['other'],
    });
    const { consumers } = new TminusClient({ url: engine.api.url, apiKey: key });

    await expect(consumers.log(run, { lines: ['x'] })).rejects.toMatchObject({ status: 404 });
    await expect(consumers.release(run)).rejects.toMatchObject({ status: 404 });
    expect(await engine.client.consumers.complete(run)).toMatchObject({ state: 'succeeded' });
  });

  it('hand a run back with no retry used', async () => {
    const run = await claimed('returned', {}, { retry: { attempts: 1 } });
    for (let times = 0; times < 2; times++) {
      expect(await engine.client.consumers.release(run)).toMatchObject({ state: 'pending' });
    }
  });
});

describe('a schema', () => {
  it.each(['zod', 'valibot', 'defined', 'overHttp'])(
    'is applied by the handler %s',
    async (name) => {
      if (name === 'overHttp') await start({ overHttp: echo(zodOrder) });

      expect(await runOf(name, { payload: { lines: [{}] } })).toMatchObject({
        result: { lines: [{ count: 1 }] },
      });
      expect(await runOf(name, { payload: { lines: [{}, { count: 'two' }] } })).toMatchObject({
        state: 'failed',
        attempt: 1,
        error: expect.stringMatching(/^payload\.lines\[1\]\.count: .*number/),
      });
    },
  );

  it('checks payloads as its recipe says', async () => {
    const handlers = {};
    const scope = { tminus: engine.client, exports: handlers };
    await runRecipe('Check payloads when compiling and when running', scope);
    await start(handlers);

    const { error } = await runOf('refund', { payload: { orderId: 7, cents: -1 } });

    expect(error).toMatch(/^payload\.cents/);
    const { items } = await engine.client.runs.list({ handler: 'refund', state: 'succeeded' });
    expect(items).toMatchObject([{ result: { euros: 12.5 } }]);
  });

  it('that is optional takes a job with no payload', async () => {
    expect(await runOf('optional')).toMatchObject({ result: 'none' });
  });
});

describe('a worker with only a URL and a key', () => {
  it('gives a handler its run, and stores its log and result before the clock goes on', async () => {
    const dueAt = new Date(engine.in('30s'));
    const calls = [];
    const greet = async (payload, run) => {
      calls.push({ ...run, now: (await engine.client.testClock.get()).now });
      for (let line = 0; line < 1100; line++) run.log('line %d', line);
      return payload;
    };
    await start({ greet, VERSION: 1 }, { apiKey: await keyOf('worker') });

    const payload = { id: 1810000000000000123n };
    const run = await runOf('greet', { key: 'li', payload, schedule: { delay: '30s' } });

    expect(run).toMatchObject({ state: 'succeeded', result: payload });
    const facts = { id: run.id, key: 'li', group: 'default', attempt: 1, event: null, dueAt };
    expect(calls).toMatchObject([{ ...facts, now: dueAt.toISOString() }]);
    const log = [];
    for await (const { message } of engine.client.runs.allLogs(run.id)) log.push(message);
    expect(log).toEqual(Array.from({ length: 1100 }, (_, line) => `line ${line}`));
  });

  it('runs as its recipe says', async () => {
    const env = { TMINUS_URL: engine.api.url, TMINUS_API_KEY: await keyOf('worker') };
    const scope = {
      process: { env, once: (_signal, stop) => stops.push(stop) },
      mailInvoice: vi.fn(),
    };
    await runRecipe('Run handlers with only a URL and a key', scope);

    const run = await runOf('sendInvoice', { payload: { orderId: 7 }, schedule: { delay: '1m' } });

    expect(scope.mailInvoice.mock.calls).toEqual([[7, { signal: expect.any(AbortSignal) }]]);
    expect(await engine.api.logOf(run.id)).toEqual(['Sending the invoice for order 7']);
  });

  it("follows the handler's retries, and what its errors ask for", async () => {
    const errors = [
      new Error('Away'),
      new RetryAfterError('Busy', 3_600_000),
      'Odd',
      new FinalError('Gone'),
    ];
    const moody = (_payload, run) => Promise.reject(errors[run.attempt - 1]);
    await start({ moody: Object.assign(moody, { options: { retry: { attempts: 9 } } }) });

    const { id, attempt } = await runOf('moody');
    await engine.advance('2h');

    expect(attempt).toBe(2);
    expect(await engine.client.runs.get(id)).toMatchObject({
      state: 'failed',
      attempts: ['Away', 'Busy', 'Odd', 'Gone'].map((error) => ({ error })),
    });
    expect((await engine.api.logOf(id))[0]).toMatch(/^Error: Away\n +at /);
  });

  it.each([
    ['large', () => 'x'.repeat(300_000)],
    [
      'deep',
      () =>
        Array(200)
          .fill(0)
          .reduce((inner) => [inner], []),
    ],
  ])('does not repeat work whose result is too %s', async (name, handler) => {
    await start({ [name]: handler });
    const run = await runOf(name);
    expect(run).toMatchObject({ state: 'succeeded', attempt: 1, result: null });
    expect(await engine.api.logOf(run.id)).toEqual([expect.stringContaining('was not stored')]);
  });

  it('aborts a handler at its timeout', async () => {
    const { handler, runs } = held();
    await start({ hangs: Object.assign(handler, { options: { timeout: '20ms' } }) });

    const run = await runOf('hangs', { retry: { attempts: 1 } });

    expect(run).toMatchObject({ state: 'failed', attempts: [{ outcome: 'timedOut' }] });
    expect(runs[0].signal.reason.name).toBe('TimeoutError');
  });

  it('keeps a retry waiting until a handler that has timed out returns', async () => {
    const { handler, runs, letGo } = held();
    await start({ deaf: Object.assign(handler, { options: { timeout: '1s' } }) });
    const { runId } = await engine.client.jobs.create({ handler: 'deaf', retry: { delay: '1h' } });
    await eventually(() => runs[0].signal.aborted);
    const LEASE = 'SELECT lease_expires_at AS at FROM tminus.runs WHERE id = $1';
    const [{ at }] = await engine.sql(LEASE, [runId]);
    await eventually(async () => (await engine.sql(LEASE, [runId]))[0].at > at);

    letGo();

    expect(await engine.api.runIn('pending', runId)).toMatchObject({
      attempts: [{ outcome: 'timedOut' }],
    });
    await engine.client.runs.cancel(runId);
  });

  it('learns by its heartbeats of a cancellation, and of a lost lease', async () => {
    const { handler, runs, started } = held();
    await start({ long: handler });
    const job = { handler: 'long', retry: { attempts: 1 } };
    const [cancelled] = await engine.client.jobs.createMany([job, { ...job, timeout: '10m' }]);
    await started(2);
    const aborts = runs.map(({ signal }) => once(signal, 'abort'));

    await engine.client.runs.cancel(cancelled.runId);
    await engine.jump('10m');
    await Promise.all(aborts);

    expect(runs.map(({ signal }) => signal.reason.message).sort()).toEqual([
      'The lease on the run was lost',
      'The run was cancelled',
    ]);
    await engine.api.runIn('cancelled', cancelled.runId);
  });

  it('keeps to its slots, finishes what it has when it stops, and takes no more', async () => {
    const { handler, runs, started, letGo } = held();
    const worker = await start({ slow: handler, quick: () => 'done' }, { concurrency: 2 });
    await engine.client.jobs.createMany(Array(3).fill({ handler: 'slow' }));
    await started(2);
    await engine.api.runIn(
      'succeeded',
      (await engine.client.jobs.create({ handler: 'quick' })).runId,
    );

    const stopped = worker.stop();
    letGo();
    await stopped;

    const { items } = await engine.client.runs.list({ handler: 'slow' });
    expect(items.map(({ state }) => state).sort()).toEqual(['pending', 'succeeded', 'succeeded']);
    expect(runs).toHaveLength(2);
    const listed = `SELECT FROM tminus.workers WHERE 'slow' = ANY (handlers) AND alive_until > now()`;
    // Sooner than the 30 seconds after which a silent worker is taken off the list anyway.
    await eventually(async () => (await engine.sql(listed)).length === 0, 20_000);
  });

  it('hands back what outlasts the grace period', async () => {
    const { handler, runs, started } = held();
    const worker = await start({ endless: handler }, { shutdownGraceMs: 0 });
    const { runId } = await engine.client.jobs.create({
      handler: 'endless',
      retry: { attempts: 1 },
    });
    await started();

    await worker.stop();

    expect(runs[0].signal.aborted).toBe(true);
    expect(await engine.api.runIn('pending', runId)).toMatchObject({
      attempts: [{ outcome: 'handedBack' }],
    });
  });

  it('does its work once when the first answer to each kind of call is lost', async () => {
    const lost = new Set(['claim', 'heartbeat']);
    const lossy = async (url, request) => {
      const response = await fetch(url, request);
      const kind = url.pathname.split('/').pop();
      if (lost.has(kind)) return response;
      lost.add(kind);
      throw new Error('The connection was reset');
    };
    const logger = { warn: vi.fn() };
    const steady = vi.fn((_payload, run) => run.log('Once'));
    await start({ steady }, { fetch: lossy, logger });

    const { runId } = await engine.client.jobs.create({ handler: 'steady' });
    await engine.api.runIn('succeeded', runId);
    await eventually(() => lost.has('complete'));

    expect(steady).toHaveBeenCalledTimes(1);
    expect(await engine.api.logOf(runId)).toEqual(['Once']);
    expect(logger.warn).toHaveBeenCalledWith(expect.stringContaining('The connection was reset'));
  });

  it.each([
    [{ timeout: 'long' }, {}, /"x" is declared wrongly: timeout/],
    [{ timout: '1m' }, {}, /"x" is declared wrongly: timout/],
    [{ schema: {} }, {}, /"x" is declared wrongly: schema/],
    [{}, { concurrency: 0 }, /concurrency/],
    [{}, { handlers: {} }, /at least one function/],
    [{}, { apiKey: 'not-the-key' }, /key/i],
  ])('refuses to start with the options %j and the settings %j', async (options, more, message) => {
    const x = Object.assign(() => undefined, { options });
    await expect(start({ x }, more)).rejects.toThrow(message);
  });
});

describe('a Nest app with only a URL and a key', () => {
  async function startApp(declared, options = {}) {
    @Injectable()
    class Reports {
      private readonly title = 'Sales';

      @JobHandler('report', declared)
      write(payload) {
        return `${this.title} ${payload}`;
      }
    }
    @Module({
      imports: [TminusModule.forRoot({ ...connection(), ...options })],
      providers: [Reports],
    })
    class App {}
    const app = await NestFactory.createApplicationContext(App, {
      logger: false,
      abortOnError: false,
    });
    stops.push(() => app.close());
    return app;
  }
  const declaredJobs = async () => (await engine.client.jobs.list({ handler: 'report' })).items;

  it('runs the cron that it declares, and removes the one that it has dropped', async () => {
    const schema = z.number().transform((number) => number * 2);
    const app = await startApp(
      { cron: '0 9 * * *', payload: 21, schema },
      { timeZone: 'Asia/Shanghai' },
    );
    await engine.advance('24h');
    await app.close();

    expect(await engine.api.runsOf((await declaredJobs())[0])).toMatchObject([
      { result: 'Sales 42', dueAt: expect.stringContaining('T01:00:00') },
      { state: 'pending' },
    ]);
    await startApp({});
    expect(await declaredJobs()).toEqual([]);
  });

  it('needs more than the role worker only to declare a schedule', async () => {
    const apiKey = await keyOf('worker');
    await expect(startApp({ every: '1h' }, { apiKey })).rejects.toThrow(/role service/);
    await expect(startApp({ cron: '0 9 * * *' })).rejects.toThrow(/declared wrongly: .*time zone/);

    await startApp({}, { apiKey });
    expect(await runOf('report', { payload: 7 })).toMatchObject({ result: 'Sales 7' });
  });
});
