import { ageRuns, eventually, useTminus } from './support';

const cluster = useTminus({ env: { TMINUS_TIME_ZONE: 'Asia/Shanghai' } });
const create = (job: object) => cluster.api.post('/jobs', { handler: 'work', ...job });
const exists = async (path: string) => (await cluster.api.send('GET', path)).status === 200;

async function clean(payload?: object) {
  const run = await cluster.api.post('/jobs/key:clearJobHandler/trigger', { payload });
  return (await cluster.api.runIn('succeeded', run.id)).result;
}

async function letPass(interval: string) {
  // At 03:00 its own run would purge what the test is about to count.
  await cluster.api.post('/jobs/key:clearJobHandler/stop');
  await cluster.sql(
    'UPDATE tminus.jobs SET finished_at = finished_at - $1::interval, created_at = created_at - $1::interval',
    [interval],
  );
  await ageRuns(cluster, interval);
}

it('is a job like any other, at 03:00 in the configured zone', async () => {
  const job = await cluster.api.get('/jobs/key:clearJobHandler');

  expect(job).toMatchObject({ state: 'active', cron: '0 0 3 * * ?', timeZone: 'Asia/Shanghai' });
  expect(job.nextRunAt).toMatch(/T19:00:00.000Z$/);
});

it('purges what is complete and old, and nothing else', async () => {
  const done = await create({ payload: { log: ['done'] } });
  const failed = await create({ payload: { failUntil: 1, final: true } });
  const retriggered = await create({});
  const kept = {
    future: await create({ schedule: { delay: '60d' } }),
    unserved: await create({ handler: 'nobody' }),
    running: await create({ payload: { sleepMs: 600_000 } }),
    stopped: await create({ start: false }),
    manual: await create({ schedule: { manual: true } }),
    retriggered,
  };
  await cluster.api.runIn('succeeded', done.runId);
  await cluster.api.runIn('succeeded', retriggered.runId);
  await cluster.api.runIn('failed', failed.runId);
  await cluster.api.post(`/jobs/${retriggered.id}/trigger`, { payload: { sleepMs: 600_000 } });

  await letPass('23 hours');
  expect(await clean()).toMatchObject({ jobs: 0, runs: 0 });

  await letPass('2 hours');
  expect(await clean()).toMatchObject({ jobs: 1, runs: 0 });
  expect(await exists(`/jobs/${done.id}`)).toBe(false);
  expect(await exists(`/jobs/${failed.id}`)).toBe(true);
  expect(await cluster.api.logOf(done.runId)).toEqual(['done']);

  await letPass('30 days');
  expect(await clean()).toMatchObject({ jobs: 1 });
  expect([await exists(`/jobs/${failed.id}`), await exists(`/runs/${done.runId}`)]).toEqual([
    false,
    false,
  ]);
  expect(await cluster.sql('SELECT FROM tminus.run_logs WHERE run_id = $1', [done.runId])).toEqual(
    [],
  );
  for (const job of Object.values(kept)) expect(await exists(`/jobs/${job.id}`)).toBe(true);
  for (const job of [kept.future, kept.unserved, kept.running])
    expect(await exists(`/runs/${job.runId}`)).toBe(true);
});

it('purges a recurring job whose cron has run out', async () => {
  const job = await create({ schedule: { cron: '0 0 9 * * ? 2100' } });
  await cluster.sql(
    `UPDATE tminus.jobs SET state = 'finished', plan_at = NULL, finished_at = 'epoch' WHERE id = $1`,
    [job.id],
  );
  await cluster.api.post(`/runs/${job.runId}/cancel`);

  await clean();

  expect(await exists(`/jobs/${job.id}`)).toBe(false);
});

it('takes the age of jobs from a trigger, and works through many batches', async () => {
  const jobs = Array(700).fill({ handler: 'work' });
  for (const { items } of [
    await cluster.api.post('/jobs/bulk', { jobs }),
    await cluster.api.post('/jobs/bulk', { jobs }),
  ]) {
    await eventually(async () => {
      const open = await cluster.sql(
        "SELECT FROM tminus.jobs WHERE state = 'active' AND id = ANY ($1)",
        [items.map(({ id }) => id)],
      );
      return open.length === 0;
    });
  }

  expect(await clean({ olderThan: '0s' })).toMatchObject({ jobs: 1400, runs: 0 });
});

it("keeps a finished job that is another's child, or whose triggered run can be retried", async () => {
  const [child, triggered] = [await create({}), await create({})];
  await create({ schedule: { manual: true }, children: [child.id] });
  const payload = { failUntil: 1, final: true };
  const run = await cluster.api.post(`/jobs/${triggered.id}/trigger`, { payload });
  await cluster.api.runIn('failed', run.id);
  for (const { runId } of [child, triggered]) await cluster.api.runIn('succeeded', runId);
  await letPass('25 hours');

  await clean();

  for (const { id } of [child, triggered]) expect(await exists(`/jobs/${id}`)).toBe(true);
});

it('refuses a payload that it could not use', async () => {
  const answer = await cluster.api.send('POST', '/jobs/key:clearJobHandler/trigger', {
    payload: { olderThan: 0 },
  });

  expect(answer.body.detail).toContain('payload.olderThan: "0" has no unit');
});

it("follows a new zone, and keeps an operator's stop", async () => {
  await cluster.api.post('/jobs/key:clearJobHandler/stop');

  await cluster.host('admin', { TMINUS_TIME_ZONE: undefined });

  const { items } = await cluster.api.get('/jobs?handler=clearJobHandler');
  expect(items).toMatchObject([{ state: 'stopped', timeZone: 'UTC' }]);
});
