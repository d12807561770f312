import { eventually, useCluster } from './support';

// With the sweep off, a run that a limit held back starts only if something wakes its queue.
const cluster = useCluster({ env: { TMINUS_SWEEP_INTERVAL: '0s', TMINUS_CONCURRENCY: '5' } });

beforeAll(() => Promise.all([cluster.host('up'), cluster.host('worker')]));

async function createMany(count: number, job: object) {
  const { items } = await cluster.api.post('/jobs/bulk', {
    jobs: Array(count).fill({ handler: 'work', ...job }),
  });
  return items;
}

const succeeded = (jobs) =>
  Promise.all(jobs.map(({ runId }) => cluster.api.runIn('succeeded', runId)));

it('holds a concurrency limit across workers, and uses all of it', async () => {
  await cluster.api.put('/limits/work', { concurrency: 3 });

  const { gate, release } = cluster.newGate();
  const jobs = await createMany(12, { payload: { sleepMs: 200, gate } });
  await eventually(() => cluster.recorded().length >= 3);
  release();
  await succeeded(jobs);

  // The handlers' own times lie within their leases, whichever process is held up.
  const countUpTo = (time: number, event: string) =>
    cluster.recorded(undefined, event).filter(({ at }) => at <= time).length;
  const running = cluster.recorded().map(({ at }) => countUpTo(at, 'start') - countUpTo(at, 'end'));
  expect(Math.max(...running)).toBe(3);
});

it('holds a rate limit in every window', async () => {
  await cluster.api.put('/limits/work', { rate: { count: 4, per: '700ms' } });

  const runs = await succeeded(await createMany(14, {}));

  const starts = runs.map((run) => Date.parse(run.startedAt)).sort((a, b) => a - b);
  const gaps = starts.slice(4).map((start, index) => start - starts[index]);
  expect(Math.min(...gaps)).toBeGreaterThanOrEqual(699);
});

it('pauses a handler at 0, says so, and goes on when the limit is lifted', async () => {
  await cluster.api.put('/limits/work', { concurrency: 0 });
  const [paused] = await createMany(1, {});
  await succeeded(await createMany(1, { handler: 'other' }));

  expect((await cluster.api.get(`/runs/${paused.runId}`)).waiting).toMatchObject({ code: 'limit' });
  expect((await cluster.api.get('/limits')).items).toEqual([
    { handler: 'work', concurrency: 0, rate: null, version: expect.any(Number) },
  ]);

  await cluster.api.delete('/limits/work');
  await succeeded([paused]);
});

it('spreads a flood over every worker, and starves no other handler with it', async () => {
  await createMany(200, { payload: { hang: true } });
  await eventually(async () => (await cluster.api.get('/runs?state=running')).items.length === 10);

  await succeeded(await createMany(3, { handler: 'other' }));
});

it.each([
  [{}, 'needs concurrency or rate'],
  [{ rate: { count: 5 } }, 'rate.per: is required'],
  [{ concurrency: -1 }, 'concurrency: must be a whole number'],
])('refuses %j', async (body, detail) => {
  expect((await cluster.api.send('PUT', '/limits/work', body)).body.detail).toContain(detail);
});
