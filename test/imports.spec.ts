import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import * as bullmq6 from 'bullmq';
import * as bullmq5 from 'bullmq5';
import { Redis } from 'ioredis';
import { importBullmq } from '../apps/cli/src/remote/imports/import-bullmq';
import { Api } from './support/api';
import { runCommand } from './support/command';
import { useEngine } from './support/engine';
import { recipeCode } from './support/recipes';
import { TestRedis } from './support/redis';

const HOUR = 3_600_000;
const folder = mkdtempSync(join(tmpdir(), 'tminus-imports-'));
const settings = { TMINUS_QUEUE_REDIS_URL: '' };
const queues = [];
let server: TestRedis;
let redis: Redis;

beforeAll(async () => {
  server = await TestRedis.start();
  redis = new Redis(server.url);
  settings.TMINUS_QUEUE_REDIS_URL = server.url;
});

// BullMQ goes by the real time, so the test clock starts there.
const engine = useEngine({ now: new Date(), settings, handlers: { runCommand: () => undefined } });

afterAll(async () => {
  await Promise.all(queues.map((queue) => queue.close()));
  redis.disconnect();
  await server.kill();
  rmSync(folder, { recursive: true });
});

const tagged = async (tag: string) => (await engine.api.get(`/jobs?tag=${tag}`)).items.reverse();
const iso = (time: number) => new Date(time).toISOString();

/** The last command of a recipe, with this in place of its argument. */
function commandOf(recipe: string, argument: string): string[] {
  const [, name, , ...flags] = recipeCode(recipe, 'sh')[0].trim().split('\n').at(-1).split(/ +/);
  return [name, argument, ...flags];
}

async function reportOf(...args: string[]) {
  const { items } = JSON.parse((await runCommand(engine.api, ...args, '--json')).output);
  return Object.fromEntries(items.map(({ source, result, detail }) => [source, detail ?? result]));
}

describe('import-bullmq', () => {
  function queueOf(name: string, { Queue }: typeof bullmq5 | typeof bullmq6 = bullmq6) {
    queues.push(new Queue(name, { connection: { host: '127.0.0.1', port: server.port } }));
    return queues.at(-1);
  }
  const move = (queue, ...flags: string[]) =>
    reportOf('import-bullmq', server.url, '--queue', queue.name, ...flags);
  const dump = async () =>
    Promise.all((await redis.keys('*')).sort().map((key) => redis.dumpBuffer(key)));
  /** Far enough ahead that it is still delayed, however the clocks stand. */
  const later = () => Date.parse(engine.in('0s')) + 1000 * HOUR;

  it('follows the recipe: a delayed job goes back to its queue at its time, once', async () => {
    const queue = queueOf('orders');
    const options = { jobId: 'order-7', attempts: 5, backoff: 1000, removeOnComplete: true };
    const { timestamp } = await queue.add('expire', { orderId: 7 }, { ...options, delay: HOUR });
    const command = commandOf("Move BullMQ's delayed jobs and schedulers", server.url);
    const before = await dump();
    const snapshot = await Promise.all(
      ['delayed', 'order-7'].map(
        async (part) =>
          [`bull:orders:${part}`, await redis.dumpBuffer(`bull:orders:${part}`)] as const,
      ),
    );

    expect((await runCommand(engine.api, ...command.slice(0, -1))).output).toContain('1 created');
    expect([await dump(), await tagged('bullmq:orders')]).toEqual([before, []]);

    expect(await runCommand(engine.api, ...command)).toMatchObject({ failed: false });
    expect(await queue.getJob('order-7')).toBeUndefined();
    await engine.advanceTo(iso(timestamp + HOUR - 1));
    expect(await queue.count()).toBe(0);
    await engine.advance('1ms');
    expect(await queue.getWaiting()).toMatchObject([
      { name: 'expire', data: { orderId: 7 }, opts: { attempts: 5, backoff: { delay: 1000 } } },
    ]);

    // Even a Redis that is restored after the job has been purged does not make it run again.
    await engine.api.delete('/jobs/key:bullmq:orders:order-7');
    for (const [key, value] of snapshot) await redis.restore(key, 0, value);
    expect(await move(queue, '--apply')).toEqual({ 'orders job order-7': 'gone' });
    expect(await move(queue, '--apply')).toEqual({});
    await engine.advance('1h');
    expect(await queue.count()).toBe(1);
  });

  it.each([
    ['five', bullmq5],
    ['six', bullmq6],
  ])('moves the schedulers of BullMQ %s, and keeps their times', async (name, bullmq) => {
    const queue = queueOf(name, bullmq);
    const startDate = later();
    const upsert = (from: number, data = { a: 1 }) =>
      queue.upsertJobScheduler(
        'weekly',
        { pattern: '0 0 9 ? * 1', tz: 'Asia/Tokyo', startDate: from },
        { name: 'digest', data, opts: { priority: 2 } },
      );
    await upsert(startDate);
    await queue.upsertJobScheduler('period', { every: 90 * HOUR, startDate });
    const { next } = await queue.getJobScheduler('weekly');
    const { next: nextPeriod } = await queue.getJobScheduler('period');

    expect(Object.values(await move(queue, '--apply'))).toEqual(['created', 'created']);
    expect([await queue.getJobSchedulersCount(), await queue.count()]).toEqual([0, 0]);
    await upsert(startDate + 500 * HOUR);
    expect(Object.values(await move(queue, '--apply'))).toEqual(['unchanged']);
    const jobs = (await tagged(`bullmq:${name}`)).sort((a, b) => a.key.localeCompare(b.key));
    expect(jobs).toMatchObject([
      { kind: 'recurring', nextRunAt: iso(nextPeriod), schedule: { every: '324000s' } },
      {
        key: `bullmq:${name}:scheduler:weekly`,
        nextRunAt: iso(next),
        payload: { queue: name, name: 'digest', data: { a: 1 }, options: { priority: 2 } },
      },
    ]);
    await upsert(startDate, { a: 2 });
    expect(Object.values(await move(queue, '--apply'))).toEqual(['updated']);
  });

  it.each([
    ['legacy', undefined],
    ['keyed', 'report:user:42'],
  ])("moves BullMQ 5's repeatable jobs, to a handler too: %s", async (name, key) => {
    const queue = queueOf(name, bullmq5);
    const repeat = { pattern: '0 9 1 1 *', tz: 'UTC', startDate: later(), key };
    await queue.add('yearly', { a: 1 }, { repeat, attempts: 2 });
    await move(queue, '--apply', '--handler', 'ok');

    expect([await queue.getRepeatableJobs(), await queue.count()]).toEqual([[], 0]);
    expect(await tagged(`bullmq:${name}`)).toMatchObject([
      { handler: 'ok', payload: { a: 1 }, retry: { attempts: 2 }, cron: '0 9 1 1 *' },
    ]);
  });

  it('leaves BullMQ the occurrences that are waiting or overdue, and repeats neither', async () => {
    const queue = queueOf('behind');
    await queue.upsertJobScheduler('waiting', { every: 500 * HOUR });
    await queue.upsertJobScheduler('overdue', { every: 500 * HOUR, startDate: Date.now() + HOUR });
    const schedulers = await queue.getJobSchedulers(0, -1, true);
    await engine.advanceTo(iso(Math.max(schedulers[1].next, Date.parse(engine.now))));
    await move(queue, '--apply');

    expect([await queue.getJobSchedulersCount(), await queue.count()]).toEqual([0, 2]);
    expect((await tagged('bullmq:behind')).map(({ nextRunAt }) => nextRunAt)).toEqual(
      schedulers.map(({ next }) => iso(next + 500 * HOUR)),
    );
  });

  it('reports what it cannot take, and leaves that as it is', async () => {
    const queue = queueOf('odd');
    const [delay, startDate] = [2000 * HOUR, later()];
    const parent = await queue.add('a', {}, { jobId: 'parent', delay, backoff: { type: 'own' } });
    await queue.add(
      'a',
      {},
      { jobId: 'child', delay, parent: { id: parent.id, queue: 'bull:odd' } },
    );
    await queue.add('a', {}, { jobId: 'own', delay, backoff: { type: 'own' } });
    await queue.add('a', {}, { jobId: 'once', delay, deduplication: { id: 'x' } });
    await queue.add('a', 'x'.repeat(300_000), { jobId: 'large', delay });
    await queue.add('a', {}, { jobId: 'taken', delay });
    await queue.add('a', {}, { jobId: 'fine', delay });
    await queue.upsertJobScheduler('fast', { every: 100, startDate });
    await queue.upsertJobScheduler('few', { every: HOUR, limit: 3, startDate });
    await queue.upsertJobScheduler('zone', { pattern: '0 9 * * *', startDate });
    await engine.api.post('/jobs', {
      key: 'bullmq:odd:taken',
      handler: 'ok',
      schedule: { manual: true },
    });
    const count = await queue.getDelayedCount();

    expect(await move(queue, '--apply', '--time-zone', '+05:07')).toMatchObject({
      'odd job child': 'it is part of a flow',
      'odd job own': 'its back-off is your own code',
      'odd job once': expect.stringContaining('deduplication'),
      'odd job large': 'its data is over 256 KiB',
      'odd job taken': expect.stringContaining('belongs to job'),
      'odd job fine': 'created',
      'odd scheduler fast': expect.stringContaining('minimum of 1s'),
      'odd scheduler few': expect.stringContaining('limit'),
      'odd scheduler zone': expect.stringContaining('check --time-zone'),
    });
    expect([await queue.getDelayedCount(), await queue.getJobSchedulersCount()]).toEqual([
      count - 1,
      3,
    ]);
  });

  it.each(['request', 'response'])('finishes a move whose %s was lost', async (lost) => {
    const queue = queueOf(lost);
    await queue.add('a', {}, { delay: 2000 * HOUR });
    await queue.upsertJobScheduler('s', { every: 2000 * HOUR, startDate: later() });
    const take = async (input) => {
      if (input.dryRun) return engine.client.imports.take(input);
      if (lost === 'response') await engine.client.imports.take(input);
      throw new Error('No answer');
    };
    const options = { apply: true, prefix: 'bull', queue: [lost] };

    await expect(importBullmq({ imports: { take } } as never, redis, options)).rejects.toThrow(
      'repeat',
    );
    expect(await queue.getDelayedCount()).toBe(0);
    for (const other of [{ group: 'other' }, { handler: 'ok' }, { timeZone: 'Asia/Tokyo' }]) {
      await expect(importBullmq(engine.client, redis, { ...options, ...other })).rejects.toThrow(
        'repeat it first, with no --group',
      );
    }
    await Promise.all([1, 2].map(() => importBullmq(engine.client, redis, options)));
    expect(await tagged(`bullmq:${lost}`)).toMatchObject([
      { state: 'active' },
      { state: 'active' },
    ]);
    expect(await redis.keys(`bull:${lost}:*[0-9]`)).toEqual([]);
  });

  it('after a cut, gives BullMQ back a refused scheduler whole, and no job that was removed', async () => {
    const queue = queueOf('cut');
    await queue.add('a', {}, { jobId: 'paid', delay: 2000 * HOUR });
    await queue.upsertJobScheduler('s', { every: 2000 * HOUR, startDate: later() });
    const delayed = await redis.zrange('bull:cut:delayed', '0', '-1');
    const take = (input) =>
      input.dryRun ? engine.client.imports.take(input) : Promise.reject(new Error('No answer'));
    const options = { apply: true, prefix: 'bull', queue: ['cut'], handler: 'ok' };
    await expect(importBullmq({ imports: { take } } as never, redis, options)).rejects.toThrow(
      '2 jobs',
    );
    await queue.remove('paid');
    const key = 'bullmq:cut:scheduler:s';
    await engine.api.post('/jobs', { key, handler: 'ok', schedule: { manual: true } });

    expect(await move(queue, '--apply', '--handler', 'ok')).toEqual({
      'cut job paid': 'it was removed meanwhile',
      'cut scheduler s': expect.stringContaining('belongs to job'),
    });
    expect(await redis.zrange('bull:cut:delayed', '0', '-1')).toEqual(
      delayed.filter((id) => id !== 'paid'),
    );
    expect(await redis.keys('bull:cut:tminus-held:*')).toEqual([]);
  });

  it('finishes the jobs that it holds when it is told to stop', async () => {
    const queue = queueOf('stop');
    await queue.addBulk(Array(51).fill({ name: 'a', data: {}, opts: { delay: 2000 * HOUR } }));
    const stopping = new AbortController();
    const take = (input) => {
      if (!input.dryRun) stopping.abort();
      return engine.client.imports.take(input);
    };
    const options = { apply: true, prefix: 'bull', queue: ['stop'] };

    await expect(
      importBullmq({ imports: { take } } as never, redis, options, stopping.signal),
    ).rejects.toThrow('Stopped');
    expect(await tagged('bullmq:stop')).toHaveLength(50);
    expect(await queue.getDelayedCount()).toBe(1);
  });

  it('moves nothing out of a Redis to which tminus would not hand jobs back', async () => {
    const connection = { host: '127.0.0.1', port: server.port, db: 1 };
    const queue = new bullmq6.Queue('elsewhere', { connection });
    queues.push(queue);
    await queue.add('a', {}, { delay: 2000 * HOUR });
    const url = `redis://127.0.0.1:${server.port}/1`;

    expect(await runCommand(engine.api, 'import-bullmq', url, '--apply')).toEqual({
      output: expect.stringMatching(/"elsewhere"; set its TMINUS_QUEUE_REDIS_URL/),
      failed: true,
    });
    expect(await queue.getDelayedCount()).toBe(1);
  });

  it('moves nothing into a group whose executors would not hand jobs back', async () => {
    const queue = queueOf('java');
    await queue.add('a', {}, { delay: 2000 * HOUR });
    await engine.api.put('/groups/java', { destination: 'executors' });
    const options = { apply: true, prefix: 'bull', queue: ['java'], group: 'java' };

    await expect(importBullmq(engine.client, redis, options)).rejects.toThrow('goes to executors');
    expect(await queue.getDelayedCount()).toBe(1);
  });

  it('tells a tenant nothing about queues that it may not use', async () => {
    await engine.api.put('/groups/tenant', {});
    const key = { name: 'tenant', role: 'service', groups: ['tenant'] };
    const tenant = new Api(engine.api.url, (await engine.api.post('/api-keys', key)).key);
    const ask = (queue: string) =>
      tenant.post('/imports', {
        group: 'tenant',
        handBack: { prefix: 'bull', queues: [queue] },
        items: [],
      });

    await expect(ask('absent')).resolves.toMatchObject({ items: [] });
    await engine.api.put('/groups/tenant', { allow: { queues: ['own'] } });
    await expect(ask('absent')).resolves.toMatchObject({ items: [] });
    await expect(ask('own')).rejects.toThrow('cannot hand jobs back');
  });

  it('says that it leaves out the jitter of a back-off', async () => {
    const backoff = { type: 'fixed', delay: 1000, jitter: 0.5 };
    await queueOf('jitter').add('a', {}, { delay: 2000 * HOUR, backoff });
    const { items } = await importBullmq(engine.client, redis, {
      prefix: 'bull',
      queue: ['jitter'],
    });

    expect(items).toMatchObject([{ notes: ['backoff.jitter is left out'] }]);
  });

  it('refuses a prefix under which tminus would not hand jobs back', async () => {
    await redis.hset('app:mail:meta', 'version', 'bullmq:5');

    expect(await runCommand(engine.api, 'import-bullmq', server.url, '--prefix', 'app')).toEqual({
      output: expect.stringContaining('TMINUS_QUEUE_PREFIX to "app"'),
      failed: true,
    });
  });
});

describe('import-crontab', () => {
  function fileOf(name: string, ...lines: string[]): string {
    writeFileSync(join(folder, name), lines.join('\n'));
    return join(folder, name);
  }
  const take = (name: string, ...lines: string[]) =>
    reportOf('import-crontab', fileOf(name, ...lines), '--time-zone', 'UTC', '--apply');

  it('follows the recipe: each line fires with its command as text', async () => {
    const [text] = recipeCode('Take over a crontab', 'crontab');
    const command = commandOf('Take over a crontab', fileOf('recipe', text));

    expect((await runCommand(engine.api, ...command.slice(0, -1))).output).toContain('dry run');
    expect(await tagged('crontab:recipe')).toEqual([]);
    await runCommand(engine.api, ...command);
    const [job] = await tagged('crontab:recipe');
    await engine.advanceTo(job.nextRunAt);
    expect((await runCommand(engine.api, ...command)).output).toContain('1 unchanged');
    await engine.advance('1h');

    expect(job).toMatchObject({ cron: '30 4 * * *', timeZone: 'Europe/Berlin' });
    expect(engine.calls.filter(({ handler }) => handler === 'runCommand')).toMatchObject([
      { at: job.nextRunAt, payload: { command: 'backup > "/backups/$(date +%F).tar"' } },
    ]);
  });

  it('takes the good lines among bad ones, and fails', async () => {
    const lines = [
      '0 25 * * * a',
      '@hourly b',
      '@reboot c',
      '@hourly b',
      'CRON_TZ=Mars',
      '@daily d',
    ];

    expect(await take('mixed', ...lines)).toEqual({
      'line 1': expect.stringContaining('hour'),
      'line 2': 'created',
      'line 3': expect.stringContaining('@reboot'),
      'line 4': 'it repeats line 2',
      'line 6': expect.stringContaining('Mars'),
    });
    expect(await runCommand(engine.api, 'import-crontab', fileOf('zone', '@daily e'))).toEqual({
      output: expect.stringMatching(/line 1: refused: .*zone/),
      failed: true,
    });
  });

  it('takes a line again under other variables, and keeps the two apart', async () => {
    const [shop, blog] = ['shop', 'blog'].map((name) => `DB=${name}\n@daily dump`);

    expect(await take('twins', shop, blog, blog)).toEqual({
      'line 2': 'created',
      'line 4': 'created',
      'line 6': 'it repeats line 4',
    });
    expect(Object.values(await take('twins', blog, shop))).toEqual(['unchanged', 'unchanged']);
    expect(Object.values(await take('twins', blog))).toEqual(['unchanged']);
  });

  it('doubles nothing when lines move or change, and undoes nothing that was done here', async () => {
    await take('edits', '0 1 * * * sync', '0 2 * * * sync', '0 3 * * * purge', '0 4 * * * warm');
    const [, second, purge, warm] = await tagged('crontab:edits');
    await engine.api.post(`/jobs/${second.id}/stop`);
    await engine.api.delete(`/jobs/${purge.id}`);
    await engine.api.patch(`/jobs/${warm.id}`, { priority: 5 });

    for (const minute of [30, 0]) {
      const lines = [
        '0 4 * * * warm',
        '0 3 * * * purge',
        `${minute} 2 * * * sync`,
        '0  1 * * * sync',
      ];
      expect(Object.values(await take('edits', ...lines))).toEqual([
        'unchanged',
        'gone',
        'updated',
        'unchanged',
      ]);
      expect(await tagged('crontab:edits')).toMatchObject([
        { cron: '0 1 * * *', state: 'active' },
        { cron: '0 4 * * *', priority: 5 },
        { cron: `${minute} 2 * * *`, state: 'stopped' },
      ]);
    }
    expect(await take('moved', '0 1 * * * sync')).toEqual({ 'line 1': 'updated' });
  });
});

it.each([
  ['has no key', undefined, undefined],
  ['gets another key', 'before', 'after'],
])('follows the source of a recurring job that %s', async (origin, first, second) => {
  const tag = `source:${first}`;
  const take = async (key: string, every: string) => {
    const job = { key, handler: 'ok', tags: [tag], schedule: { every } };
    return (await engine.client.imports.take({ items: [{ origin, job }] })).items[0].result;
  };
  await take(first, '1h');
  await engine.client.jobs.stop((await tagged(tag))[0]);

  expect([await take(second, '2h'), await take(second, '2h')]).toEqual(['updated', 'unchanged']);
  expect(await tagged(tag)).toMatchObject([{ schedule: { every: '2h' }, state: 'stopped' }]);
});

it('takes the same job with its members in another order as unchanged', async () => {
  const take = async (job: string) =>
    (await engine.api.post('/imports', `{"items":[{"origin":"order","job":{${job}}}]}`)).items[0];
  const rest = '"handler":"ok","schedule":{"every":"1h"}';
  await take(`${rest},"payload":[{"a":1.10,"b":null}]`);

  expect((await take(`"payload":[{"b":null,"a":1.10}],${rest}`)).result).toBe('unchanged');
  expect((await take(`"payload":[{"b":null,"a":1.11}],${rest}`)).result).toBe('updated');
});
