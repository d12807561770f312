import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { eventually, useCluster } from './support';

const cluster = useCluster({ redis: true });
const create = (job: object) => cluster.api.post('/jobs', { handler: 'work', ...job });
const outcomesOf = (run) => run.attempts.map(({ outcome }) => outcome);

function handlerFile(name: string, source: string) {
  const path = join(cluster.folder, name);
  writeFileSync(path, source);
  return path;
}

beforeAll(() => Promise.all([cluster.host('admin'), cluster.host('worker')]));

it('starts runs with one due time in the order of their creation', async () => {
  await cluster.api.put('/limits/other', { concurrency: 1 });
  const keys = ['c', 'a', 'e', 'b', 'd'].map((letter) => `tie-${letter}`);
  const jobs = keys.map((key) => ({ key, handler: 'other' }));

  const { items } = await cluster.api.post('/jobs/bulk', { jobs });
  await Promise.all(items.map(({ runId }) => cluster.api.runIn('succeeded', runId)));
  await cluster.api.delete('/limits/other');

  expect(cluster.recorded().flatMap(({ key }) => (keys.includes(key) ? key : []))).toEqual(keys);
});

describe('failures', () => {
  it('are tried three times by default, under one id, with a growing wait', async () => {
    const job = await create({ payload: { failUntil: 99 } });

    const run = await cluster.api.runIn('failed', job.runId);

    expect(run.error).toBe('Failure 3');
    expect(run.attempts).toMatchObject(
      [1, 2, 3].map((number) => ({ number, outcome: 'failed', error: `Failure ${number}` })),
    );
    const [first, second, third] = cluster.recorded(job);
    expect([second.id, third.id, third.dueAt]).toEqual([run.id, run.id, first.dueAt]);
    expect(second.at - first.at).toBeGreaterThanOrEqual(1000);
    expect(third.at - second.at).toBeGreaterThanOrEqual(2000);
  });

  it('say why the run waits', async () => {
    const job = await create({ payload: { failUntil: 1 }, retry: { delay: '1h' } });

    await eventually(async () => {
      expect((await cluster.api.get(`/runs/${job.runId}`)).waiting).toMatchObject({
        code: 'backOff',
      });
    });
  });

  it('end the run when the handler calls them final, until a person retries it', async () => {
    const job = await create({ payload: { failUntil: 1, final: true } });
    expect(await cluster.api.runIn('failed', job.runId)).toMatchObject({ attempt: 1 });

    await cluster.api.post(`/runs/${job.runId}/retry`);

    expect(outcomesOf(await cluster.api.runIn('succeeded', job.runId))).toEqual([
      'failed',
      'succeeded',
    ]);
    expect(await cluster.api.get(`/jobs/${job.id}`)).toMatchObject({ state: 'finished' });
    expect((await cluster.api.send('POST', `/runs/${job.runId}/retry`)).status).toBe(409);
  });

  it('cannot be retried once the job has moved on', async () => {
    const job = await create({ payload: { failUntil: 1, final: true } });
    await cluster.api.runIn('failed', job.runId);
    await cluster.api.patch(`/jobs/${job.id}`, { schedule: { delay: '1h' } });

    const answer = await cluster.api.send('POST', `/runs/${job.runId}/retry`);

    expect(answer.body).toMatchObject({ status: 409, detail: expect.stringContaining('moved') });
  });

  it.each([
    ['a\0b\ud83d', 'a\ufffdb\ufffd'],
    [{ code: 7 }, '{ code: 7 }'],
    [null, 'null'],
  ])('are recorded when the handler throws %j', async (throws, error) => {
    const job = await create({ payload: { throws }, retry: { attempts: 1 } });

    expect(await cluster.api.runIn('failed', job.runId)).toMatchObject({ error });
  });
});

describe('timeouts', () => {
  it('abort the signal', async () => {
    const job = await create({
      payload: { sleepMs: 60_000 },
      timeout: '200ms',
      retry: { attempts: 1 },
    });

    expect(outcomesOf(await cluster.api.runIn('failed', job.runId))).toEqual(['timedOut']);
    expect(cluster.recorded(job, 'TimeoutError')).toHaveLength(1);
  });

  it('use up the attempts of a handler that ignores the signal', async () => {
    const job = await create({ payload: { hang: true }, timeout: '100ms', retry: { delay: '0s' } });

    expect(outcomesOf(await cluster.api.runIn('failed', job.runId))).toEqual(
      Array(3).fill('timedOut'),
    );
  });

  it('hold the retry back while the handler that timed out is still at work', async () => {
    const job = await create({
      payload: { deafMs: 700 },
      timeout: '500ms',
      retry: { attempts: 2, delay: '0s' },
    });

    expect(outcomesOf(await cluster.api.runIn('failed', job.runId))).toEqual([
      'timedOut',
      'timedOut',
    ]);
    expect(cluster.recorded(job)[1].at).toBeGreaterThanOrEqual(cluster.recorded(job, 'end')[0].at);
  });

  it('may be longer than a timer can count', async () => {
    const job = await create({ payload: { sleepMs: 100 }, timeout: '30d' });

    expect(await cluster.api.runIn('succeeded', job.runId)).toMatchObject({ attempt: 1 });
  });
});

describe('cancelling', () => {
  it('aborts a running run in another process, and does not retry it', async () => {
    const job = await create({ payload: { sleepMs: 60_000, log: ['begun'] } });
    await eventually(async () => expect(await cluster.api.logOf(job.runId)).toEqual(['begun']));

    await cluster.api.post(`/runs/${job.runId}/cancel`);

    expect(outcomesOf(await cluster.api.runIn('cancelled', job.runId))).toEqual(['cancelled']);
    expect(cluster.recorded(job, 'AbortError')).toHaveLength(1);
    expect(await cluster.api.get(`/jobs/${job.id}`)).toMatchObject({ state: 'finished' });
  });

  it("skips a recurring job's coming occurrence only", async () => {
    const job = await create({ schedule: { every: '1h' } });

    expect(await cluster.api.post(`/runs/${job.runId}/cancel`)).toMatchObject({
      state: 'cancelled',
    });

    await eventually(async () => {
      const { nextRunAt } = await cluster.api.get(`/jobs/${job.id}`);
      expect(Date.parse(nextRunAt) - Date.parse(job.nextRunAt)).toBe(3_600_000);
    });
  });
});

describe('logs', () => {
  it('are paged, and cut off at their limit', async () => {
    const job = await create({
      payload: { log: Array.from({ length: 10_005 }, (_, line) => line) },
    });
    await cluster.api.runIn('succeeded', job.runId);

    const lines = [];
    for (let cursor = '0'; cursor !== null;) {
      const page = await cluster.api.get(`/runs/${job.runId}/logs?cursor=${cursor}`);
      lines.push(...page.items.map(({ message }) => message));
      cursor = page.nextCursor;
    }

    expect(lines.slice(0, -1)).toEqual(Array.from({ length: 10_000 }, (_, line) => `${line}`));
    expect(lines.at(-1)).toContain('The rest is dropped');
  });
});

describe('handler files', () => {
  it('starts waiting runs by priority, then due time, once a worker has their handler', async () => {
    const now = Date.now();
    const { items } = await cluster.api.post('/jobs/bulk', {
      jobs: [
        { priority: 0, at: now - 1000 },
        { priority: -5, at: now - 9000 },
        { priority: 5, at: now - 500 },
        { priority: 0, at: now - 2000 },
        { priority: 9, at: now + 3_600_000 },
      ].map(({ priority, at }) => ({ handler: 'count', priority, schedule: { at } })),
    });
    const file = handlerFile('count.mjs', 'let calls = 0; export const count = () => ++calls;');

    const worker = await cluster.worker({ TMINUS_CONCURRENCY: '1' }, file);

    const runs = await Promise.all(
      items.slice(0, 4).map(({ runId }) => cluster.api.runIn('succeeded', runId)),
    );
    expect(runs.map(({ result }) => result)).toEqual([3, 4, 1, 2]);
    expect(await worker.stop()).toBe(0);
  });

  it("lets a user's handler take the place of a built-in one, even while it is away", async () => {
    const builtIn = await create({ handler: 'msgJobHandler', payload: { text: 'Hello' } });
    await cluster.api.runIn('succeeded', builtIn.runId);
    expect((await cluster.api.logOf(builtIn.runId)).join()).toContain('Hello');

    const own = await cluster.worker(
      {},
      handlerFile('own.cjs', "exports.msgJobHandler = () => 'own';"),
    );
    // Only the first worker serves this, so it has been awake since the new one announced itself.
    await cluster.api.runIn('succeeded', (await create({})).runId);
    const at = Date.now() + 1000;
    const { items } = await cluster.api.post('/jobs/bulk', {
      jobs: Array.from({ length: 10 }, (_, index) => ({
        handler: 'msgJobHandler',
        schedule: { at: at + index * 50 },
      })),
    });

    for (const { runId } of items)
      expect((await cluster.api.runIn('succeeded', runId)).result).toBe('own');

    expect((await cluster.api.send('DELETE', '/overrides/msgJobHandler')).status).toBe(409);
    await own.stop();
    const meanwhile = await create({ handler: 'msgJobHandler' });
    await cluster.api.runIn('succeeded', (await create({ schedule: { delay: '1s' } })).runId);
    expect(await cluster.api.get(`/runs/${meanwhile.runId}`)).toMatchObject({
      state: 'pending',
      waiting: { detail: expect.stringContaining('DELETE /overrides/msgJobHandler') },
    });

    await cluster.api.delete('/overrides/msgJobHandler');
    await cluster.api.runIn('succeeded', meanwhile.runId);
  });

  it('forgets the handlers of `tminus up` when it is started again without them', async () => {
    const first = await cluster.up(
      {},
      handlerFile('mine.cjs', "exports.msgJobHandler = () => 'mine';"),
    );
    await first.stop('SIGKILL');
    await cluster.host('up');

    const job = await create({ handler: 'msgJobHandler' });

    expect((await cluster.api.runIn('succeeded', job.runId)).result).not.toBe('mine');
  });

  it.each([
    ['empty.mjs', 'export const x = 1;', 'exports no named function'],
    ['broken.mjs', 'export function (', 'cannot load'],
    [
      'options.mjs',
      "export function f() {}; f.options = { timeout: '5' };",
      'timeout: "5" has no unit',
    ],
  ])('refuses %s in one line', async (name, source, cause) => {
    const worker = cluster.spawn(['worker', '--handlers', handlerFile(name, source)]);

    expect(await worker.exited).toBe(1);
    expect(worker.output.trim().split('\n')).toEqual([expect.stringContaining(cause)]);
  });
});
