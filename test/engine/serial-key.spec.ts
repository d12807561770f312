import fc from 'fast-check';
import { Client } from 'pg';
import { Database, sqlOverPg } from '#platform/database';
import { jobsIn } from '#sdk/transactions';
import { Parking } from '../../libs/engine/maintenance/parking';
import { claimDueRuns } from '../../libs/engine/sql/claim-due-runs';
import { findDueLines } from '../../libs/engine/sql/find-due-lines';
import { Leases } from '../../libs/engine/worker/leases';
import { useEngine } from '../support/engine';
import { eventually } from '../support/wait';

const active = new Set<string>();
const overlaps: string[] = [];

async function alone({ serialKey }) {
  if (active.has(serialKey)) overlaps.push(serialKey);
  active.add(serialKey);
  await engine.sql('SELECT');
  active.delete(serialKey);
}

const engine = useEngine({ handlers: { left: alone, right: alone } });

const post = (job) => engine.api.post('/jobs', { handler: 'ok', ...job });
const runOf = ({ runId }) => engine.api.get(`/runs/${runId}`);
const ago = (ms: number) => ({ at: Date.parse(engine.now) - ms });
const park = () => engine.get(Parking).runOnce();
const slowRetry = { handler: 'fail', payload: { times: 1 }, retry: { delay: '1m' } };

/** The jobs' places in the list, in the order in which their handlers were called. */
const orderOf = (jobs) =>
  engine.calls.map(({ run }) => jobs.findIndex(({ id }) => id === run.jobId)).filter((n) => n >= 0);

async function inOpenTransaction(work: (client: Client) => Promise<unknown>) {
  const client = new Client(engine.databaseUrl);
  await client.connect();
  try {
    await client.query('BEGIN');
    await work(client);
  } finally {
    await client.end();
  }
}

it('keeps a retry ahead of every other run, and names it to those that wait', async () => {
  const serialKey = 'retry';
  const first = await post({ ...slowRetry, serialKey });
  const second = await post({ serialKey, priority: 9 });
  await engine.advance();
  const overdue = await post({ serialKey, schedule: ago(1000) });
  const others = [await post({ serialKey, group: 'other' }), await post({ serialKey: 'another' })];
  await engine.advance();

  expect(await runOf(second)).toMatchObject({
    serialKey,
    waiting: { code: 'serialKey', runId: first.runId },
  });
  expect(orderOf(others)).toHaveLength(2);
  await engine.advance('2m');
  expect(orderOf([first, second, overdue])).toEqual([0, 0, 2, 1]);
});

it('does not wait for a run that is not due, and still lists it as upcoming', async () => {
  const jobs = [];
  for (const delay of ['30s', '20s', '0s'])
    jobs.push(await post({ serialKey: 'later', schedule: { delay } }));
  await engine.advance();

  const { items } = await engine.api.get('/upcoming?handler=ok');
  expect(items.map(({ jobId }) => jobId)).toEqual([jobs[1].id, jobs[0].id]);
  await engine.advance('30s');
  expect(jobs.map((job) => engine.timesOf(job))).toEqual(jobs.map((job) => [job.nextRunAt]));
});

it.each([
  ['is cancelled', (job) => engine.api.post(`/runs/${job.runId}/cancel`)],
  ['is stopped', (job) => engine.api.post(`/jobs/${job.id}/stop`)],
  ['is removed', (job) => engine.api.delete(`/jobs/${job.id}`)],
  ['is moved', (job) => engine.api.patch(`/jobs/${job.id}`, { schedule: { delay: '1y' } })],
  ['loses its key', (job) => engine.api.patch(`/jobs/${job.id}`, { serialKey: null })],
  ['is erased', (job) => engine.api.post('/erasures', { key: job.key })],
  ['expires', () => engine.advance('10s')],
])('lets the next run go when the one ahead %s', async (serialKey, act) => {
  const ahead = await post({ handler: 'nobody', key: serialKey, serialKey, expiresAfter: '10s' });
  const next = await post({ serialKey });
  await engine.advance();
  expect(engine.timesOf(next)).toEqual([]);

  await act(ahead);
  await engine.advance();
  expect(engine.timesOf(next)).toEqual([engine.now]);
});

it('keeps the order through a pause of one handler', async () => {
  await engine.api.post('/pause', { handler: 'left' });
  const job = { serialKey: 'paused', payload: {} };
  const jobs = [await post({ ...job, handler: 'left' }), await post(job)];
  await engine.advance();
  jobs.push(await post({ ...job, handler: 'left', schedule: ago(1) }));
  await engine.api.post('/resume', { handler: 'left' });
  await engine.advance();
  expect(orderOf(jobs)).toEqual([2, 0, 1]);
});

it("gives a recurring job's retry its turn before a run that was triggered meanwhile", async () => {
  const job = await post({ ...slowRetry, serialKey: 'recurring', schedule: { every: '1h' } });
  await engine.advance('1h');
  const triggered = await engine.api.post(`/jobs/${job.id}/trigger`, { payload: { times: 0 } });
  await engine.advance('2m');
  await engine.api.delete(`/jobs/${job.id}`);

  const calls = engine.calls.filter(({ run }) => run.jobId === job.id);
  expect(calls.map(({ run }) => run.id)).toEqual([job.runId, job.runId, triggered.id]);
});

it('passes the turn on after a lost lease only when that run has ended', async () => {
  const job = { handler: 'lost', serialKey: 'lost' };
  const [first] = [await post(job), await post(job)];
  const claim = async () =>
    (await engine.client.consumers.claim({ handlers: ['lost'], max: 5, wait: '30s' })).map(
      ({ id }) => id,
    );
  expect(await claim()).toEqual([first.runId]);

  const [held] = await engine.sql(
    `UPDATE tminus.runs SET lease_expires_at = now() - interval '1 s' WHERE id = $1
     RETURNING id::text, job_id::text AS "jobId", lease_token AS token`,
    [first.runId],
  );
  await engine.get(Leases).finish([{ ...held, outcome: 'lost', retryInMs: 0 }]);
  expect(await claim()).toEqual([first.runId]);
  await engine.sql("DELETE FROM tminus.runs WHERE handler = 'lost'");
});

it('is not held up by a create in an open transaction', async () => {
  const job = { handler: 'ok', serialKey: 'open' };
  await inOpenTransaction(async (client) => {
    const inside = await jobsIn(client).create(job);
    const outside = await post(job);
    await engine.advance();
    await client.query('COMMIT');
    await engine.advance();
    expect(orderOf([inside, outside])).toEqual([1, 0]);
  });
});

it('refuses the second of two claims that each take another run for the first', async () => {
  const { firing } = engine.get(Database);
  const job = { handler: 'raced', serialKey: 'raced' };
  const claim = async (sql) => {
    const lines = await findDueLines(firing, ['raced'], 0);
    return (
      await claimDueRuns(
        sql,
        { queue: 'raced', lines, worker: 'test' },
        { token: crypto.randomUUID(), leaseMs: 60_000 },
      )
    ).runs;
  };
  await post(job);
  await inOpenTransaction(async (client) => {
    await eventually(async () => (await claim(sqlOverPg(client))).length === 1);
    await post({ ...job, schedule: ago(1) });
    await park();
    await inOpenTransaction(async (other) => {
      await other.query('COMMIT');
      const second = claim(sqlOverPg(other));
      const blocked = 'SELECT FROM pg_stat_activity WHERE $1 = ANY (pg_blocking_pids(pid))';
      await Promise.race([
        second,
        eventually(async () => (await engine.sql(blocked, [client['processID']])).length > 0),
      ]);
      await client.query('COMMIT');
      expect(await second).toEqual([]);
    });
  });
  await engine.sql("DELETE FROM tminus.runs WHERE handler = 'raced'");
});

it('runs one at a time while earlier and earlier jobs are created at once', async () => {
  const jobs = await Promise.all(
    Array.from({ length: 40 }, (_, n) => {
      const serialKey = `crowd-${n % 2}`;
      const handler = n % 3 ? 'left' : 'right';
      return post({ handler, serialKey, payload: { serialKey }, schedule: ago(n) });
    }),
  );
  await engine.advance();
  expect(orderOf(jobs)).toHaveLength(40);
  expect(overlaps).toEqual([]);
});

it('keeps the runs that wait out of the way of claims', async () => {
  const jobs = Array(50).fill({ handler: 'backlog', serialKey: 'backlog' });
  const due = async () => (await findDueLines(engine.get(Database), ['backlog'], 0))[0].count;
  await engine.client.jobs.createMany(jobs);
  await eventually(async () => (await due()) === 1);

  await engine.client.jobs.createMany(jobs);
  expect(await due()).toBe(1);
});

it('erases a job whose serial key names the recipient', async () => {
  const job = await post({ handler: 'nobody', serialKey: 'user:ann@example.com' });
  const erased = await engine.api.post('/erasures', { recipient: 'ann@example.com' });
  expect(erased).toMatchObject({ jobs: 1, runs: 1 });
  const [{ row }] = await engine.sql(
    'SELECT run::text AS row FROM tminus.runs_view run WHERE id = $1',
    [job.runId],
  );
  expect(row).not.toContain('ann@');
});

describe('after any steps', () => {
  const serialKey = fc.constantFrom('a', 'a', 'b');
  const step = fc.record({
    action: fc.constantFrom(
      ...['create', 'create', 'create', 'claim', 'claim', 'complete', 'fail', 'giveUp'],
      ...['cancel', 'retry', 'stop', 'start', 'rekey', 'trigger', 'wait'],
    ),
    serialKey,
    handler: fc.constantFrom('one', 'two'),
    offset: fc.integer({ min: -3, max: 2 }),
    pick: fc.nat(),
  });
  const rank = ({ state, attempt }) => (state === 'running' ? 0 : attempt > 0 ? 1 : 2);
  const byTurn = (a, b) => rank(a) - rank(b) || a.dueAt.localeCompare(b.dueAt) || a.id - b.id;
  let rounds = 0;

  async function play(steps) {
    const group = `round-${++rounds}`;
    const handlers = ['one', 'two'].map((name) => `${name}-${group}`);
    const held = [];
    const runs = async () => (await engine.api.get(`/runs?group=${group}&limit=1000`)).items;
    const report = async (index: number, verb: string, body = {}) => {
      for (const { id, token } of held.splice(index % (held.length || 1), 1)) {
        await engine.api.post(`/runs/${id}/${verb}`, { token, ...body });
      }
    };

    /** Claims must give exactly the first run of each key, if that one is ready. */
    async function claim() {
      const open = (await runs()).filter(({ finishedAt }) => !finishedAt).sort(byTurn);
      const ready = open
        .filter((run) => run === open.find(({ serialKey }) => serialKey === run.serialKey))
        .filter(({ state, availableAt }) => state === 'pending' && availableAt <= engine.now);
      const claimed = [];
      await eventually(async () => {
        await park();
        claimed.push(...(await engine.client.consumers.claim({ handlers, max: 10 })));
        return claimed.length >= ready.length;
      });
      expect(claimed.map(({ id }) => id).sort()).toEqual(ready.map(({ id }) => id).sort());
      held.push(...claimed);
      return open;
    }

    const jobs = [];
    for (const { action, serialKey, handler, offset, pick } of steps) {
      const job = jobs[pick % jobs.length];
      const send = (method, path, body?) => engine.api.send(method, path, body);
      if (action === 'create' || !job) {
        const retry = { delay: '2s', maxDelay: '2s' };
        const schedule = ago(-offset * 1000);
        jobs.push(
          await post({ group, handler: `${handler}-${group}`, serialKey, schedule, retry }),
        );
      } else if (action === 'claim') await claim();
      else if (action === 'complete') await report(pick, 'complete');
      else if (action === 'fail') await report(pick, 'fail', { error: 'No' });
      else if (action === 'giveUp') await report(pick, 'fail', { error: 'No', final: true });
      else if (action === 'wait') await engine.jump('1s');
      else if (action === 'rekey') await send('PATCH', `/jobs/${job.id}`, { serialKey });
      else if (action === 'cancel' || action === 'retry')
        await send('POST', `/runs/${job.runId}/${action}`);
      else await send('POST', `/jobs/${job.id}/${action}`);
    }

    await engine.jump('3s');
    do while (held.length > 0) await report(0, 'complete');
    while ((await claim()).length > 0);
  }

  it('gives out only the first run of each key, and in the end all of them', () => {
    const steps = fc.array(step, { minLength: 30, maxLength: 30 });
    return fc.assert(fc.asyncProperty(steps, play), {
      seed: 15,
      numRuns: 4,
      endOnFailure: true,
    });
  });
});
