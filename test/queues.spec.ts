import { Queue, Worker } from 'bullmq';
import * as bullmq5 from 'bullmq5';
import { archived, eventually, useTminus } from './support';

const tminus = useTminus({ redis: true });

const connection = () => ({ host: '127.0.0.1', port: tminus.redis.port });
const create = (payload: unknown, fields = {}) =>
  tminus.api.post('/jobs', { handler: 'queueJobHandler', payload, ...fields });

async function withQueue<T>(name: string, use: (queue: Queue) => Promise<T>, options = {}) {
  const queue = new Queue(name, { connection: connection(), ...options });
  try {
    await queue.waitUntilReady();
    return await use(queue);
  } finally {
    await queue.close();
  }
}

it('hands the data to the user’s own worker at the due time', async () => {
  const taken = [];
  const worker = new Worker('orders', async (job) => taken.push(job), { connection: connection() });
  try {
    const job = await tminus.api.post(
      '/jobs',
      `{"handler": "queueJobHandler", "schedule": {"delay": "1s"}, "payload": {
        "queue": "orders", "name": "expire", "data": {"id": 1810000000000000123, "n": 7},
        "options": {"attempts": 4, "backoff": {"type": "fixed", "delay": 500}}}}`,
    );
    const run = await tminus.api.runIn('succeeded', job.runId);
    await eventually(() => taken.length > 0);

    expect(run.result).toEqual({ queue: 'orders', jobId: expect.stringMatching(`-${run.id}$`) });
    expect(taken).toMatchObject([
      {
        id: run.result.jobId,
        name: 'expire',
        data: { id: '1810000000000000123', n: 7 },
        opts: { attempts: 4, backoff: { type: 'fixed', delay: 500 } },
      },
    ]);
    expect(taken[0].timestamp).toBeGreaterThanOrEqual(Date.parse(run.dueAt));
  } finally {
    await worker.close();
  }
});

it("gives a reminder's event as the data if the payload has none", async () => {
  const reminders = [{ after: '1s', handler: 'queueJobHandler', payload: { queue: 'reminders' } }];
  await tminus.api.put('/events/launch', {
    title: 'Launch',
    startTime: Date.now() + 500,
    reminders,
  });

  await withQueue('reminders', (queue) =>
    eventually(async () => {
      expect(await queue.getWaiting()).toMatchObject([{ data: { event: { title: 'Launch' } } }]);
    }),
  );
});

it('adds one job however often its run is attempted', async () => {
  const { runId } = await create({ queue: 'once' });
  await tminus.api.runIn('succeeded', runId);
  // As if the worker had failed after the hand-over.
  await archived(tminus);
  await tminus.sql("UPDATE tminus.run_history SET state = 'failed' WHERE id = $1", [runId]);
  await tminus.api.post(`/runs/${runId}/retry`);

  expect(await tminus.api.runIn('succeeded', runId)).toMatchObject({ attempt: 2 });
  expect(await withQueue('once', (queue) => queue.getWaitingCount())).toBe(1);
});

it.each([
  [5, bullmq5],
  [6, { Queue, Worker }],
])('loses nothing that it adds to a paused queue of BullMQ %i', async (version, bullmq) => {
  const name = `paused-${version}`;
  const taken = [];
  const options = { connection: connection() };
  const queue = new bullmq.Queue(name, options);
  const worker = new bullmq.Worker(name, async (job) => taken.push(job.data), options);
  const handOver = async (data: string, options = {}) =>
    tminus.api.runIn('succeeded', (await create({ queue: name, data, options })).runId);
  try {
    await queue.pause();
    await handOver('first');
    await queue.add('own', 'own');
    await handOver('second');
    await handOver('with priority', { priority: 1 });
    expect(taken).toEqual([]);

    await queue.resume();
    await handOver('after');

    await eventually(() =>
      expect(taken.toSorted()).toEqual(['after', 'first', 'own', 'second', 'with priority']),
    );
  } finally {
    await Promise.all([worker.close(), queue.close()]);
  }
});

it('leaves the queue’s own settings alone', async () => {
  const streams = { events: { maxLen: 77 } };
  const maxLength = () => tminus.redis.command('HGET', 'bull:tuned:meta', 'opts.maxLenEvents');
  await withQueue('tuned', () => eventually(() => maxLength() === '77'), { streams });

  await tminus.api.runIn('succeeded', (await create({ queue: 'tuned' })).runId);

  expect(maxLength()).toBe('77');
});

it('hands over a burst, each job once', async () => {
  const jobs = Array.from({ length: 200 }, (_, data) => ({
    handler: 'queueJobHandler',
    payload: { queue: 'burst', data },
  }));
  await tminus.api.post('/jobs/bulk', { jobs });

  const waiting = await withQueue('burst', async (queue) => {
    await eventually(async () => (await queue.getWaitingCount()) >= jobs.length);
    return queue.getWaiting();
  });
  expect(waiting.map(({ data }) => data).sort((a, b) => a - b)).toEqual([...jobs.keys()]);
});

it('outlasts a Redis outage, and adds nothing for a job that was removed during it', async () => {
  await tminus.redis.kill();
  const retry = { attempts: 1000, delay: '200ms', maxDelay: '200ms' };
  const kept = await create({ queue: 'outage', data: 'kept' }, { retry });
  const removed = await create({ queue: 'outage', data: 'removed' }, { retry });
  for (const { runId } of [kept, removed]) {
    await eventually(async () => {
      const { error } = await tminus.api.get(`/runs/${runId}`);
      expect(error).toMatch(/^The queue's Redis cannot be used: .*ECONNREFUSED/);
    });
  }
  await tminus.api.delete(`/jobs/${removed.id}`);
  await tminus.api.runIn('cancelled', removed.runId);

  await tminus.redis.start();
  await tminus.api.runIn('succeeded', kept.runId);

  expect(await withQueue('outage', (queue) => queue.getWaiting())).toMatchObject([
    { data: 'kept' },
  ]);
});

it.each([
  [undefined, 'payload.queue: is required'],
  [{ queue: 'a:b' }, 'payload.queue: must not contain a colon'],
  [{ queue: 'a', orderId: 7 }, 'payload.orderId: is not a known field'],
  [{ queue: 'a', options: { jobId: 'mine' } }, 'payload.options.jobId: is not a known field'],
])('refuses the payload %j', (payload, detail) => expect(create(payload)).rejects.toThrow(detail));

it('refuses a job when it knows no Redis', async () => {
  await tminus.host('admin', { REDIS_URL: undefined });

  await expect(create({ queue: 'orders' })).rejects.toThrow('set TMINUS_QUEUE_REDIS_URL');
});
