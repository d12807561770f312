import { execFile } from 'node:child_process';
import { promisify } from 'node:util';
import { PrismaPg } from '@prisma/adapter-pg';
import { Pool } from 'pg';
import { PrismaClient } from '#platform/database';
import { jobsIn, TminusError } from '#sdk/transactions';
import { eventually, useTminus } from './support';
import { NODE_FLAGS } from './support/node-flags.cjs';

// With the sweep off, a run starts only if the commit has armed its timer.
const cluster = useTminus({ env: { TMINUS_SWEEP_INTERVAL: '0s' } });
const later = { handler: 'work', schedule: { delay: '1h' } };
const statusOf = async (key: string) => (await cluster.api.send('GET', `/jobs/key:${key}`)).status;

let pool: Pool;
let prisma: PrismaClient;
beforeAll(() => {
  pool = new Pool({ connectionString: cluster.databaseUrl });
  prisma = new PrismaClient({ adapter: new PrismaPg(pool) });
});
afterAll(() => pool.end());

async function inPg(work) {
  const client = await pool.connect();
  try {
    await client.query('BEGIN');
    const result = await work(client);
    await client.query('COMMIT');
    return result;
  } catch (error) {
    await client.query('ROLLBACK');
    throw error;
  } finally {
    client.release();
  }
}
const inPrisma = (work) => prisma.$transaction(work, { maxWait: 30_000, timeout: 60_000 });

describe.each([
  ['pg', inPg, () => pool],
  ['prisma', inPrisma, () => prisma],
])('inside a %s transaction', (name, transact, outside) => {
  const committed = (work) => transact((client) => work(jobsIn(client)));
  const rolledBack = (work) =>
    expect(
      committed(async (jobs) => {
        await work(jobs);
        throw new Error('Changed my mind');
      }),
    ).rejects.toThrow('Changed my mind');

  it('runs a job once the transaction has committed, with its Date and big integer', async () => {
    const at = new Date();
    const job = await committed(async (jobs) => {
      const payload = { id: 1810000000000000123n };
      const made = await jobs.create({ handler: 'work', key: name, payload, schedule: { at } });
      expect(await statusOf(name)).toBe(404);
      return made;
    });
    expect(job).toMatchObject({ result: 'created', nextRunAt: at.toISOString() });
    await cluster.api.runIn('succeeded', job.runId);
    expect(cluster.recorded(job)).toMatchObject([{ payload: '{ id: 1810000000000000123n }' }]);
  });

  it('never runs a job that was rolled back', async () => {
    const key = `${name}-undone`;
    await rolledBack((jobs) => jobs.create({ handler: 'work', key }));
    const sentinel = await committed((jobs) => jobs.create({ handler: 'work' }));
    await eventually(() => cluster.recorded(sentinel).length > 0);
    expect(await statusOf(key)).toBe(404);
    expect(cluster.recorded().filter((entry) => entry.key === key)).toEqual([]);
  });

  it.each(['stop', 'remove'])('can %s a job, unless it is rolled back', async (action) => {
    const address = { key: action, group: name };
    const { runId } = await cluster.api.post('/jobs', { ...later, ...address });

    await rolledBack((jobs) => jobs[action](address));
    expect(await cluster.api.get(`/runs/${runId}`)).toMatchObject({ state: 'pending' });

    expect(await committed((jobs) => jobs[action](address))).toMatchObject({
      outcome: 'cancelled',
    });
    expect(await cluster.api.get(`/runs/${runId}`)).toMatchObject({ state: 'cancelled' });
    expect(await committed((jobs) => jobs[action]({ key: 'unknown' }))).toBeNull();
    expect(await committed((jobs) => jobs[action](999_999))).toBeNull();
  });

  it('moves a job whose key exists, as the API does', async () => {
    const job = { ...later, key: `${name}-moved` };
    const { id } = await cluster.api.post('/jobs', job);
    expect(await committed((jobs) => jobs.create(job))).toMatchObject({ id, result: 'unchanged' });
    const moved = await committed((jobs) => jobs.create({ ...job, schedule: { delay: '100ms' } }));
    expect(await cluster.api.runIn('succeeded', moved.runId)).toMatchObject({ jobId: id });
  });

  it('stores none of a refused batch, and leaves the transaction usable', async () => {
    await committed(async (jobs) => {
      const batch = [
        { ...later, key: `${name}-sound` },
        { handler: 'work', schedule: { at: '2001-01-01T00:00Z' } },
      ];
      const error = await jobs.createMany(batch).catch((e) => e);
      expect(error).toBeInstanceOf(TminusError);
      expect(error).toMatchObject({ status: 400, field: 'jobs[1].schedule.at' });
      await jobs.createMany([{ ...later, key: `${name}-after` }]);
    });
    expect([await statusOf(`${name}-sound`), await statusOf(`${name}-after`)]).toEqual([404, 200]);
  });

  it('refuses a client that is in no transaction', () =>
    expect(jobsIn(outside()).create(later)).rejects.toThrow('needs an open transaction'));
});

it("keeps a webhook's header values out of search", async () => {
  const payload = { url: 'https://hooks.invalid/findme', headers: { 'x-token': 'hush-hush' } };
  await inPg((client) =>
    jobsIn(client).create({ handler: 'httpJobHandler', payload, start: false }),
  );
  expect((await cluster.api.get('/jobs?search=findme')).items).toHaveLength(1);
  expect((await cluster.api.get('/jobs?search=hush-hush')).items).toEqual([]);
});

it("keeps a webhook's secret when a job is posted again as it was read", async () => {
  const payload = { url: 'https://hooks.invalid/', headers: { 'x-token': 'hush-hush' } };
  const job = { handler: 'httpJobHandler', key: 'masked', payload, start: false };
  await inPg((client) => jobsIn(client).create(job));
  const shown = { ...job, payload: (await cluster.api.get('/jobs/key:masked')).payload };

  expect(await inPg((client) => jobsIn(client).create(shown))).toMatchObject({
    result: 'unchanged',
  });
  await expect(inPg((client) => jobsIn(client).create({ ...shown, key: 'copy' }))).rejects.toThrow(
    'hidden value',
  );
});

it('starts no timer and no connection when it is loaded', async () => {
  const script = "require('tminus/transactions'); console.log(process.getActiveResourcesInfo())";
  const { stdout } = await promisify(execFile)(process.execPath, [...NODE_FLAGS, '-e', script]);
  expect(stdout).toMatch(/^\[/);
  expect(stdout).not.toMatch(/Timeout|TCP|Connect/);
});

it('refuses an invalid Date', async () => {
  const job = { handler: 'work', schedule: { every: '1h', until: new Date('never') } };

  await expect(inPg((tx) => jobsIn(tx).create(job))).rejects.toThrow(
    'schedule.until: "Invalid Date"',
  );
});
