import { eventually, withKey } from '../support';
import { runCommand } from '../support/command';
import { useEngine } from '../support/engine';
import { ScriptedExecutor, XXL_SETTINGS, XxlClient } from '../xxl-job/support';

let isBroken = true;
const engine = useEngine({
  settings: XXL_SETTINGS,
  handlers: {
    cancelOrder({ error }) {
      if (error && isBroken) throw new Error(error);
    },
  },
});
beforeEach(() => (isBroken = true));

const order = (group: string, error?: string, fields?: object) => ({
  handler: 'cancelOrder',
  group,
  payload: { error },
  retry: { attempts: 1 },
  ...fields,
});

/** Gives the jobs once they have run, as far as they are due. */
async function run(...jobs: object[]) {
  const { items } = await engine.api.post('/jobs/bulk', { jobs });
  await engine.advance();
  return items;
}

const archived = () =>
  eventually(
    async () =>
      (await engine.sql('SELECT FROM tminus.runs WHERE finished_at IS NOT NULL')).length === 0,
  );

async function purge() {
  await engine.api.post('/jobs/key:clearJobHandler/trigger', { payload: { olderThan: '0s' } });
  await engine.advance();
}

async function cli(...args: string[]) {
  const { output, failed } = await runCommand(engine.api, ...args);
  if (failed) throw new Error(output);
  return output;
}

describe('all matching runs', () => {
  it('retries those that failed, from the history, and none that succeeded', async () => {
    const jobs = await run(
      ...Array.from({ length: 25 }, (_, n) => order('sale', n < 20 ? `No order ${n}` : undefined)),
    );
    await archived();
    isBroken = false;

    expect(await cli('runs', 'failures', '--group', 'sale')).toMatch(
      /^RUNS .*\n20 +failed +cancelOrder .*\n$/,
    );
    expect(await cli('runs', 'retry-all', '--group', 'sale')).toContain('Found 20 runs');
    await expect(cli('runs', 'retry-all', '--group', '')).rejects.toThrow(
      '--group must not be blank',
    );
    expect(
      await cli('runs', 'retry-all', '--group', 'sale', '--state', 'failed,succeeded', '--yes'),
    ).toBe('Retried 20 of 25 runs\n');
    await engine.advance();

    expect(jobs.map((job) => engine.timesOf(job).length)).toEqual(
      jobs.map((_, n) => (n < 20 ? 2 : 1)),
    );
    expect(await cli('runs', 'count', '--group', 'sale', '--state', 'succeeded')).toBe('25\n');
    expect((await engine.api.get('/audit?target=run:' + jobs[0].runId)).items).toMatchObject([
      { action: 'run.retry', group: 'sale' },
    ]);
  });

  it('retries only what was counted, and skips what a single retry refuses', async () => {
    const [counted, removed] = await run(
      order('late', 'Down'),
      order('late', 'Down'),
      order('late', 'Down', { schedule: { delay: '1m' } }),
    );
    await run(order('late', 'Down'));
    await engine.api.delete(`/jobs/${removed.id}`);
    const filter = { group: 'late', state: 'failed' } as const;
    const { count, cursor, countedAt } = await engine.client.runMatches.count(filter);
    await engine.advance('1m');
    await run(order('late', 'Down'));

    const page = await engine.client.runMatches.apply(
      'retry',
      { ...filter, cursor },
      { countedAt },
    );

    expect(count).toBe(3);
    expect(page).toEqual({
      done: [expect.any(String), counted.runId],
      skipped: 2,
      nextCursor: null,
    });
  });

  it('cancels what waits, but not a run that was retried after the count', async () => {
    const [failed, waiting] = await run(
      order('undo', 'Down'),
      order('undo', undefined, { key: 'wanted-7', schedule: { delay: '1d' } }),
    );
    await engine.client.pauses.pause({ group: 'undo' });
    const filter = { group: 'undo', state: 'pending' } as const;
    const { cursor, countedAt } = await engine.client.runMatches.count(filter);
    await engine.advance('1s');
    await engine.client.runs.retry(failed.runId);

    expect(await engine.client.runMatches.count({ search: 'wanted 7' })).toMatchObject({
      count: 1,
    });
    expect(
      await engine.client.runMatches.apply('cancel', { ...filter, cursor }, { countedAt }),
    ).toMatchObject({ done: [waiting.runId], skipped: 1 });
    expect(await engine.client.jobs.get(waiting.id)).toMatchObject({ endedAs: 'cancelled' });
  });

  it('retries a cancelled occurrence once, and not if it has another run', async () => {
    const [job] = await run(order('twins', undefined, { schedule: { every: '300d' } }));
    await engine.api.post(`/runs/${job.runId}/cancel`);
    await engine.advance();
    const filter = { jobId: job.id, state: 'cancelled' } as const;

    expect(await engine.client.runMatches.apply('retry', { jobId: job.id })).toMatchObject({
      done: [],
    });
    expect(await engine.client.runMatches.apply('retry', filter)).toMatchObject({
      done: [job.runId],
    });
    await engine.client.jobs.stop(job.id);
    await engine.client.jobs.start(job.id);
    expect(await engine.client.runMatches.apply('retry', filter)).toMatchObject({ done: [] });
    await expect(engine.client.runs.retry(job.runId)).rejects.toMatchObject({
      code: 'conflict',
      params: { obstacle: expect.stringMatching(/^(jobMoved|anotherRun)$/) },
    });
  });

  it('keeps to the groups of its caller, and refuses an empty filter value', async () => {
    const [ours] = await run(order('ours', 'Down'), order('theirs', 'Down', { key: 'their-key' }));
    const api = await withKey(engine.api, 'operator', ['ours']);

    expect(await api.get('/run-matches')).toMatchObject({ count: 1 });
    expect(await api.get('/failures')).toMatchObject({ total: 1 });
    expect(await api.get('/search?q=their-key')).toMatchObject({ jobs: [], runs: [] });
    expect(await api.post('/run-matches', { action: 'retry', filter: {} })).toMatchObject({
      done: [ours.runId],
    });
    const refusal = await api.send('POST', '/run-matches', {
      action: 'retry',
      filter: { tag: '' },
    });
    expect(refusal.status).toBe(400);
  });
});

it('gives one row for each cause, which then finds its runs', async () => {
  const causes = [
    [
      'Order 7 is gone',
      'Order 404 is gone',
      'Order ORD-815 is gone\n  at a',
      'Order 1,200.50 is gone',
    ],
    ['订单815不存在', '订单12不存在'],
    ['No user ann@example.com', 'No user bo.b@example.org'],
    ['Lock a81bc81b-dead-4e5d-abff-90865d1e13b1 at 2027-03-01T00:00:00Z', 'Lock 9 at 10:15'],
    ['HTTP 502 for /orders/1', 'HTTP 502 for /orders/22'],
    ['HTTP 404 for /orders/1'],
    ['Order 7 is locked'],
  ];
  await run(...causes.flat().map((error) => order('causes', error)));

  const { items, total } = await engine.client.runMatches.failures({ group: 'causes' });
  const found = [];
  for (const { cause, count } of items) {
    const runs = await engine.client.runs.list({ group: 'causes', cause });
    expect(runs.items).toHaveLength(count);
    found.push(runs.items.map(({ error }) => error).reverse());
  }
  expect(total).toBe(causes.flat().length);
  expect(found.sort()).toEqual(causes.toSorted());
});

it('says how a one-shot ended, and filters by it', async () => {
  const [failed] = await run(
    order('ends', 'Down'),
    order('ends'),
    order('ends', '', { start: false }),
  );

  const { items } = await engine.client.jobs.list({ group: 'ends' });

  expect(items.map(({ endedAs }) => endedAs)).toEqual([undefined, 'succeeded', 'failed']);
  expect(await cli('jobs', 'list', '--group', 'ends', '--ended-as', 'failed')).toMatch(
    new RegExp(`^ID .*\\n${failed.id} +finished \\(failed\\) .*\\n$`),
  );
  await engine.advance('1m');
  expect(await cli('jobs', 'start', items[0].id)).toContain('it fires at once');
});

it("finds a purged job's run, with its zone, by words, by an id and by its handler", async () => {
  const schedule = { at: engine.now, timeZone: 'Europe/Paris' };
  const [job] = await run(order('found', undefined, { key: 'cancel-order-4711', schedule }));
  const startTime = engine.in('300d');
  await engine.api.put('/events/order-4712', { startTime, reminders: [] });
  await engine.api.put('/articles/a', { title: 'Order 4712', content: 'x', publishAt: startTime });
  await purge();
  const find = (q: string) => engine.client.search.find({ q });

  expect(await find('4711')).toMatchObject({
    jobs: [],
    runs: [{ id: job.runId, timeZone: 'Europe/Paris' }],
  });
  for (const q of [
    'order 4711',
    `#${job.runId}`,
    `run:${job.runId}`,
    `job ${job.id}`,
    'CANCELORDER',
  ]) {
    expect([q, (await find(q)).runs[0].id]).toEqual([q, job.runId]);
  }
  expect(await find('4712 ORDER')).toMatchObject({
    events: [{ key: 'order-4712' }],
    articles: [{ key: 'a' }],
  });
  expect(await find('%%')).toEqual({ jobs: [], runs: [], events: [], articles: [], handler: null });
  expect(await cli('search', 'order', '4711')).toMatch(/^Runs\n.*\n.*cancel-order-4711\n$/);
});

describe("the overview's counts", () => {
  const outcomesOf = async (group: string) =>
    (await engine.client.overview.get({ group })).outcomes;

  it('count a failure however soon it is retried', async () => {
    const [soon, later] = await run(order('counts', 'Down'), order('counts', 'Down'));
    isBroken = false;
    await engine.client.runs.retry(soon.runId);
    await archived();
    await engine.client.runs.retry(later.runId);
    await engine.advance();

    expect(await outcomesOf('counts')).toMatchObject({ failed: 2, succeeded: 2 });
  });

  it('count each missed occurrence', async () => {
    const [job] = await run(order('gaps', '', { schedule: { every: '2m' }, misfire: 'skip' }));
    await engine.jump('123m30s');
    await engine.advance();
    await engine.client.jobs.stop(job.id);

    expect(await outcomesOf('gaps')).toMatchObject({ missed: 61 });
  });
});

it('says when the only worker of a handler was last heard from', async () => {
  const [{ seenAt }] = await engine.sql(`
    INSERT INTO tminus.workers (name, handlers, own_handlers, concurrency, seen_at, silent_at, alive_until)
    VALUES ('killed', '{ship}', '{}', 1, now() - interval '9s', now() - interval '2s', now() + interval '1h')
    RETURNING seen_at AS "seenAt"`);
  const lastSeenAt = seenAt.toISOString();
  const job = await engine.api.post('/jobs', { handler: 'ship' });

  await eventually(async () => {
    const { waiting } = await engine.client.runs.get(job.runId);
    expect(waiting).toMatchObject({ code: 'silentWorker', lastSeenAt });
  });
  expect((await engine.client.overview.workers()).items).toContainEqual(
    expect.objectContaining({ name: 'killed', isSilent: true, lastSeenAt }),
  );
  await engine.client.jobs.remove(job.id);
});

it('changes one limit or one setting of a channel, and keeps the others', async () => {
  await cli('limits', 'set', 'sms', '--rate', '10/s', '--group-concurrency', '2');
  expect(await cli('limits', 'set', 'sms', '--concurrency', '0')).toMatch(/sms +0 +10\/1s +2 +-/);
  expect(await cli('limits', 'set', 'sms', '--rate', 'none')).toMatch(/sms +0 +- +2 +-/);
  await cli('limits', 'remove', 'sms');
  expect(await cli('limits', 'list')).toBe('No handler has limits.\n');

  await cli(
    'channels',
    'put',
    'mail',
    '--type',
    'email',
    '--host',
    '127.0.0.1',
    '--from',
    'a@example.com',
  );
  expect(await cli('channels', 'put', 'mail', '--rate', '5/1m')).toMatch(
    /From +a@example.com.*Rate +5\/1m/s,
  );
  const event = [
    '--start-time',
    engine.in('300d'),
    '--before',
    '1h',
    '--recipient',
    'b@example.com',
  ];
  await cli('events', 'put', 'call', ...event, '--channel', 'mail');
  expect((await engine.client.events.get('call')).reminders).toMatchObject([
    { payload: { channel: 'mail' } },
  ]);
});

describe('a job of xxl-job', () => {
  const LOG = ['<br>----- start<br>----- Param:', 'one <b>', 'two'];
  let executor: ScriptedExecutor;
  let number: number;
  beforeAll(async () => {
    executor = await new ScriptedExecutor(engine as never, 'billing').listen();
    executor.on.log = ({ fromLineNum }) => ({
      code: 200,
      content: { toLineNum: LOG.length, logContent: `${LOG.slice(fromLineNum - 1).join('\n')}\n` },
    });
    await executor.register();
    const xxl = await new XxlClient(engine as never).logIn();
    const { number: jobGroup } = await engine.api.get('/groups/billing');
    number = await xxl.fire({ jobGroup, glueType: 'GLUE_SHELL', glueSource: 'echo one' });
  });
  afterAll(() => executor.close());

  it('is shown and found by its own id, with glue for admins only', async () => {
    const { items } = await engine.client.jobs.list({ xxlJobId: number });
    const viewer = await withKey(engine.api, 'viewer');

    expect(items).toMatchObject([{ xxlJobId: number, group: 'billing' }]);
    expect(items[0].id).not.toBe(String(number));
    expect((await engine.client.search.find({ q: `xxl-job ${number}` })).jobs).toEqual(items);
    expect(await cli('jobs', 'show', `xxl:${number}`)).toMatch(/SERIAL_EXECUTION.*echo one/s);
    expect(await viewer.get(`/xxl-jobs/${number}`)).toMatchObject({ glueSource: null });
  });

  it("has the executor's log, or says once that it cannot be read", async () => {
    const [{ id }] = (await engine.client.runs.list({ group: 'billing' })).items;
    await engine.client.runs.ended(id);
    const logs = (query?: object) => engine.client.runs.logs(id, query);

    await eventually(async () => expect((await logs()).items[0].message).toMatch(/^Sending it to/));
    const first = await logs({ limit: 3 });
    const second = await logs({ cursor: first.nextCursor });

    expect([...first.items.slice(1), ...second.items]).toMatchObject(
      ['----- start\n----- Param:', 'one <b>', 'two'].map((message) => ({
        message,
        attempt: 1,
        executor: executor.address,
      })),
    );
    expect(await logs({ cursor: second.items[0].id })).toEqual({ items: [], nextCursor: null });

    executor.on.log = () => ({ code: 500, msg: 'No disk' });
    const { items } = await logs({ cursor: first.items[0].id });
    expect(items).toMatchObject([{ message: "The executor's log could not be read: No disk" }]);
    expect((await logs({ cursor: items[0].id })).items).toEqual([]);
  });
});
