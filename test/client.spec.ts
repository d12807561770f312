import { once } from 'node:events';
import { createServer, type RequestListener } from 'node:http';
import type { AddressInfo } from 'node:net';
import { inspect } from 'node:util';
import { TminusClient, TminusConnectionError, TminusError } from '#sdk/client';
import { API_KEY, useTminus } from './support';

const cluster = useTminus();
const connect = (options = {}) =>
  new TminusClient({ url: cluster.api.url, apiKey: API_KEY, ...options });
const later = { handler: 'work', schedule: { delay: '1h' } };

async function collect<T>(items: AsyncIterable<T>): Promise<T[]> {
  const all = [];
  for await (const item of items) all.push(item);
  return all;
}

async function withServer(listener: RequestListener, use: (url: string) => Promise<void>) {
  const server = createServer(listener).listen(0, '127.0.0.1');
  await once(server, 'listening');
  try {
    await use(`http://127.0.0.1:${(server.address() as AddressInfo).port}`);
  } finally {
    server.close().closeAllConnections();
  }
}

describe('jobs and runs', () => {
  it('takes Dates, and carries big integers both ways', async () => {
    const { jobs, runs } = connect();
    const at = new Date(Date.now() + 200);
    const payload = { id: 1810000000000000123n, log: ['one', 'two'], sleepMs: 600 };

    const job = await jobs.create({ handler: 'work', payload, schedule: { at } });

    expect(job).toMatchObject({ nextRunAt: at.toISOString(), payload });
    const lines = await collect(runs.follow(job.runId));
    expect(lines.map(({ message }) => message)).toEqual(['one', 'two']);
    expect(await runs.ended(job.runId)).toMatchObject({ state: 'succeeded', result: payload });
    const found = await runs.list({ from: at, to: new Date(+at + 1), state: 'succeeded' });
    expect(found.items).toMatchObject([{ id: job.runId }]);
  });

  it.each(['123', 'a/b?c#d', '会议 7', '..', '100%'])('reaches the key %s', async (key) => {
    const { jobs, runs } = connect();
    const name = { key, group: 'keys' };
    const { id } = await jobs.create({ ...later, ...name });

    expect(await jobs.stop(name)).toMatchObject({ id, state: 'stopped' });
    expect(await jobs.start(name)).toMatchObject({ id, state: 'active' });
    const run = await jobs.trigger(name, { payload: 7 });
    expect(await runs.ended(run.id)).toMatchObject({ jobId: id, result: 7 });
    expect(await jobs.remove(name)).toMatchObject({ id, outcome: 'cancelled' });
  });

  it('walks through every page', async () => {
    const { jobs } = connect();
    const made = await jobs.createMany(Array(5).fill({ ...later, group: 'paged' }));
    const listed = await collect(jobs.all({ group: 'paged', limit: 2, state: ['active'] }));
    expect(listed.map(({ id }) => id)).toEqual(made.map(({ id }) => id).reverse());
  });

  it('changes a job only at the version that was read', async () => {
    const { jobs } = connect();
    const job = await jobs.create(later);
    const change = (priority) => jobs.change(job, { priority }, { ifVersion: job.version });
    expect(await change(1)).toMatchObject({ priority: 1 });
    await expect(change(2)).rejects.toMatchObject({ status: 412 });
  });
});

describe('failures', () => {
  it('throws a refusal as a typed error, after one try', async () => {
    const counted = vi.fn(fetch);
    const { schedules } = connect({ fetch: counted });
    const error = await schedules.preview({ schedule: { delay: 'soon' } }).catch((e) => e);
    expect(error).toBeInstanceOf(TminusError);
    expect(error).toMatchObject({ status: 400, field: 'schedule.delay', message: error.detail });
    expect(counted).toHaveBeenCalledTimes(1);
  });

  it.each([
    ['at', {}],
    ['until', { every: '1h' }],
  ])('refuses an invalid Date as %s, and stores nothing', async (field, rest) => {
    const schedule = { ...rest, [field]: new Date('nonsense') };
    const job = { handler: 'work', group: 'invalid', schedule };
    await expect(connect().jobs.create(job)).rejects.toMatchObject({
      status: 400,
      detail: expect.stringContaining(`schedule.${field}: "Invalid Date"`),
    });
    expect((await connect().jobs.list({ group: 'invalid' })).items).toEqual([]);
  });

  it('makes one job although the first two answers are lost', async () => {
    let tries = 0;
    const lossyProxy: RequestListener = async (request, response) => {
      const body = Buffer.concat(await collect(request));
      const key = request.headers['idempotency-key'] as string;
      const answer = await cluster.api.send('POST', '/jobs', body, { 'idempotency-key': key });
      tries++;
      if (tries === 1) response.destroy();
      else if (tries === 2) response.writeHead(502).end('Bad gateway');
      else response.writeHead(201, { 'content-type': 'application/json' }).end(answer.text);
    };
    await withServer(lossyProxy, async (url) => {
      const { id } = await connect({ url }).jobs.create({ ...later, group: 'lossy' });
      expect(tries).toBe(3);
      expect((await connect().jobs.list({ group: 'lossy' })).items).toMatchObject([{ id }]);
    });
  });

  it('gives up on a silent server, and stops when it is aborted', () =>
    withServer(
      () => undefined,
      async (url) => {
        const impatient = connect({ url, timeoutMs: 50, retries: 1 });
        await expect(impatient.jobs.list()).rejects.toBeInstanceOf(TminusConnectionError);
        const signal = AbortSignal.timeout(50);
        const error = await connect({ url })
          .jobs.list({}, { signal })
          .catch((e) => e);
        expect(error).toBe(signal.reason);
      },
    ));

  it('does not take a redirect for success', () =>
    withServer(
      (request, response) =>
        response.writeHead(301, { location: cluster.api.url + request.url }).end(),
      (url) => expect(connect({ url }).jobs.create(later)).rejects.toMatchObject({ status: 301 }),
    ));
});

describe('options', () => {
  it.each(['/', '/api/v1', '/api/v1/'])('accepts a URL that ends in %s', async (ending) => {
    const { jobs } = connect({ url: cluster.api.url + ending, apiKey: `${API_KEY}\n` });
    expect((await jobs.list({ key: 'none' })).items).toEqual([]);
  });

  it('works with headers in place of a key', async () => {
    await expect(connect({ apiKey: undefined }).jobs.list()).rejects.toMatchObject({ status: 401 });
    const { jobs } = connect({
      apiKey: undefined,
      headers: { authorization: `Bearer ${API_KEY}` },
    });
    expect((await jobs.list({ key: 'none' })).items).toEqual([]);
  });

  it('names a wrong option, and never shows the key', () => {
    expect(() => connect({ url: 'tminus:1' })).toThrow(/^url: must start with http/);
    expect(() => connect({ apiKey: 'sec\nret' })).toThrow(/^apiKey: must be [\w ]+$/);
    expect(inspect(connect(), { depth: null, showHidden: true })).not.toContain(API_KEY);
  });
});

it('has a method for every route under /api/v1', async () => {
  const called = [];
  const recordingFetch = async (url: URL, { method }) => {
    called.push(`${method} ${url.pathname}`);
    return Response.json({ items: [] });
  };
  const resources = Object.entries(connect({ fetch: recordingFetch }));
  for (const [, resource] of resources.filter(([name]) => name !== 'transport')) {
    const names = Object.getOwnPropertyNames(Object.getPrototypeOf(resource));
    // The private methods, `onJob` and the like, are reached through the public ones.
    const methods = names.filter((name) => !/^(constructor$|on[A-Z])/.test(name));
    for (const name of methods) await resource[name]('x', {});
  }

  const { paths } = await (await fetch(`${cluster.api.url}/docs-json`)).json();
  const routes = Object.entries(paths)
    .filter(([path]) => path.startsWith('/api/v1/'))
    .flatMap(([path, item]) => Object.keys(item).map((verb) => `${verb.toUpperCase()} ${path}`));
  const isCalled = (route: string) =>
    called.some((call) => new RegExp(`^${route.replace(/{\w+}/g, '[^/]+')}$`).test(call));
  expect(routes).toContain('POST /api/v1/jobs');
  expect(routes.filter((route) => !isCalled(route))).toEqual([]);
});
