import { execFile } from 'node:child_process';
import { promisify } from 'node:util';
import { TminusClient } from '#sdk/client';
import { API_KEY, eventually, newSqlGate, sleep, useCluster, useTminus } from './support';

const clientOf = ({ url }, apiKey = API_KEY) => new TminusClient({ url, apiKey, retries: 0 });

async function whenListed(cluster, handler: string) {
  const listed = "SELECT FROM tminus.workers WHERE $1 = ANY (handlers) AND name LIKE 'consumer:%'";
  await eventually(async () => (await cluster.sql(listed, [handler])).length > 0);
}

describe('consumers, with no sweep', () => {
  const cluster = useTminus({ env: { TMINUS_SWEEP_INTERVAL: '0s' } });
  let tminus: TminusClient;
  beforeAll(() => void (tminus = clientOf(cluster.api)));

  const poll = (handler: string, more = {}) =>
    tminus.consumers.claim({ handlers: [handler], wait: '30s', ...more });
  async function claimed(handler: string, job = {}) {
    await tminus.jobs.create({ handler, ...job });
    return (await poll(handler))[0];
  }

  it('completes a run with curl alone', async () => {
    const curl = async (path: string, body: string) => {
      const args = ['-sf', '--noproxy', '*', '-H', `Authorization: Bearer ${API_KEY}`, '-d', body];
      return (await promisify(execFile)('curl', [...args, `${cluster.api.url}/api/v1${path}`]))
        .stdout;
    };
    const polling = curl('/runs/claim', '{"handlers":["invoice"],"wait":"30s"}');
    await whenListed(cluster, 'invoice');
    const payload = '{"id":1810000000000000123,"price":1.50}';
    await curl(
      '/jobs',
      `{"handler":"invoice","key":"7","payload":${payload},"schedule":{"delay":"1s"}}`,
    );

    const answer = await polling;
    const [run] = JSON.parse(answer).items;
    expect(answer).toContain(payload);
    expect(run).toMatchObject({ key: '7', handler: 'invoice', attempt: 1, event: null });
    expect(Date.now()).toBeGreaterThanOrEqual(Date.parse(run.dueAt));
    await curl(`/runs/${run.id}/heartbeat`, `{"token":"${run.token}"}`);
    await curl(`/runs/${run.id}/complete`, `{"token":"${run.token}","result":"sent"}`);

    expect(await tminus.runs.get(run.id)).toMatchObject({ state: 'succeeded', result: 'sent' });
    expect(await tminus.jobs.get({ key: '7' })).toMatchObject({ state: 'finished' });
  });

  it('gives nothing once the wait has run out', async () => {
    await tminus.jobs.create({ handler: 'distant', schedule: { delay: '1h' } });
    expect(await poll('distant', { wait: '200ms' })).toEqual([]);
    expect(await poll('distant', { wait: undefined })).toEqual([]);
  });

  it('claims by priority across handlers', async () => {
    const priorities = { a: [9, 1, 5], b: [7, 8, 0], c: [2] };
    await tminus.jobs.createMany(
      Object.entries(priorities).flatMap(([handler, all]) =>
        all.map((priority) => ({ handler, priority, payload: priority })),
      ),
    );
    const claim = async (max: number) =>
      (await tminus.consumers.claim({ handlers: ['c', 'b', 'a'], max })).map((run) => run.payload);
    expect([await claim(3), await claim(1), await claim(9)]).toEqual([[9, 8, 7], [5], [2, 1, 0]]);
  });

  it('shares one instant among waiting consumers, each run once', async () => {
    const polls = Array.from({ length: 10 }, () => poll('burst', { max: 2 }));
    await whenListed(cluster, 'burst');
    const job = { handler: 'burst', schedule: { at: Date.now() + 500 } };
    const jobs = await tminus.jobs.createMany(Array(20).fill(job));
    const ids = (await Promise.all(polls)).flat().map(({ id }) => id);
    expect(ids.sort()).toEqual(jobs.map(({ runId }) => runId).sort());
  });

  it('retries a failure by the rules of the job, under the same id', async () => {
    const first = await claimed('flaky', { retry: { attempts: 2, delay: '300ms' } });
    const failure = { error: 'a\0b' };
    expect(await tminus.consumers.fail(first, failure)).toEqual({ id: first.id, state: 'pending' });

    const [second] = await poll('flaky');
    expect(second).toMatchObject({ id: first.id, attempt: 2 });
    expect(await tminus.consumers.fail(first, failure)).toMatchObject({ state: 'running' });
    await expect(tminus.consumers.complete(first)).rejects.toMatchObject({ status: 409 });
    expect(await tminus.consumers.fail(second)).toMatchObject({ state: 'failed' });
    expect((await tminus.runs.get(first.id)).attempts).toMatchObject([
      { outcome: 'failed', error: 'a\ufffdb' },
      { outcome: 'failed' },
    ]);
  });

  it('holds back the next run of a job until the one before has ended', async () => {
    const job = await tminus.jobs.create({ handler: 'serial', schedule: { every: '1h' } });
    const triggered = [await tminus.jobs.trigger(job), await tminus.jobs.trigger(job)];
    const first = await poll('serial', { max: 2 });
    expect(first).toMatchObject([{ id: triggered[0].id }]);
    const waiting = poll('serial');
    await tminus.consumers.complete(first[0]);
    expect(await waiting).toMatchObject([{ id: triggered[1].id }]);
  });

  it('keeps a worker key to its groups', async () => {
    const job = { handler: 'scoped' };
    const [ours] = await tminus.jobs.createMany([{ ...job, group: 'ours' }, job]);
    const { key } = await cluster.api.post('/api-keys', {
      name: 'billing',
      role: 'worker',
      groups: ['ours'],
    });
    const { consumers } = clientOf(cluster.api, key);

    const runs = await consumers.claim({ handlers: ['scoped', 'unused'], max: 5 });
    expect(runs).toMatchObject([{ id: ours.runId }]);
    expect(await consumers.complete(runs[0])).toMatchObject({ state: 'succeeded' });
    await expect(consumers.complete((await poll('scoped'))[0])).rejects.toMatchObject({
      status: 404,
    });
    const builtIn = consumers.claim({ handlers: ['httpJobHandler'] });
    await expect(builtIn).rejects.toMatchObject({
      status: 403,
      detail: expect.stringContaining('built-in'),
    });
  });

  it('gives nothing to a poll whose key has been revoked meanwhile', async () => {
    const { id, key } = await tminus.apiKeys.create({ name: 'leaked', role: 'worker' });
    const { consumers, session } = clientOf(cluster.api, key);
    const polling = consumers.claim({ handlers: ['secret'], wait: '60s' }).catch((error) => error);
    await whenListed(cluster, 'secret');
    await tminus.apiKeys.revoke(id);
    await eventually(() => expect(session.get()).rejects.toMatchObject({ status: 401 }));

    expect(await claimed('secret')).toMatchObject({ attempt: 1 });
    expect(await polling).toMatchObject({ status: 401 });
  });

  it('hands back what it claims for a consumer that hangs up during the claim', async () => {
    const { runId } = await tminus.jobs.create({ handler: 'torn', retry: { attempts: 1 } });
    const hangUp = new AbortController();
    const gate = await newSqlGate(cluster);
    await gate.holdUpdates('runs', "NEW.handler = 'torn'");
    const gone = tminus.consumers.claim({ handlers: ['torn'] }, { signal: hangUp.signal });
    await gate.reachedBy(1);

    hangUp.abort();
    await expect(gone).rejects.toThrow();
    await tminus.jobs.list();
    await gate.release();

    await eventually(async () =>
      expect(await tminus.runs.get(runId)).toMatchObject({
        state: 'pending',
        attempts: [{ outcome: 'handedBack' }],
      }),
    );
    expect(await poll('torn')).toMatchObject([{ id: runId, attempt: 2 }]);
  });

  it('renews the lease at a heartbeat', async () => {
    const run = await claimed('long');
    await sleep(20);
    await tminus.consumers.heartbeat(run);
    const [lease] = await cluster.sql(
      'SELECT lease_expires_at AS until FROM tminus.runs WHERE id = $1',
      [run.id],
    );
    expect(lease.until.getTime()).toBeGreaterThan(Date.parse(run.leaseExpiresAt));
  });

  it('refuses a key whose role may not claim', async () => {
    const { key } = await cluster.api.post('/api-keys', { name: 'app', role: 'operator' });
    const claim = clientOf(cluster.api, key).consumers.claim({ handlers: ['a'] });
    await expect(claim).rejects.toMatchObject({ status: 403 });
  });

  it('honours final and retryAfter', async () => {
    const hopeless = await claimed('refusing');
    expect(await tminus.consumers.fail(hopeless, { final: true })).toMatchObject({
      state: 'failed',
    });
    const throttled = await claimed('refusing');
    await tminus.consumers.fail(throttled, { retryAfter: '2h' });
    const { availableAt } = await tminus.runs.get(throttled.id);
    expect(Date.parse(availableAt)).toBeGreaterThan(Date.parse(throttled.dueAt) + 7_199_000);
  });

  it('takes a repeated complete as harmless, and keeps the first result', async () => {
    const run = await claimed('twice');
    const complete = (result) => tminus.consumers.complete(run, { result });
    const answers = [...(await Promise.all([complete(1), complete(1)])), await complete(2)];
    expect(answers).toEqual(Array(3).fill({ id: run.id, state: 'succeeded' }));
    expect(await tminus.runs.get(run.id)).toMatchObject({ result: 1, attempt: 1 });
    await expect(tminus.consumers.fail(run)).rejects.toMatchObject({ status: 409 });
  });

  it("refuses another run's token, and a result that is too large", async () => {
    await tminus.jobs.createMany([{ handler: 'pair' }, { handler: 'pair' }]);
    const [one, two] = await poll('pair', { max: 2 });
    for (const token of [two.token, 'nonsense']) {
      await expect(tminus.consumers.complete({ ...one, token })).rejects.toMatchObject({
        status: 409,
      });
    }
    const refusal = tminus.consumers.complete(one, { result: 'x'.repeat(300_000) });
    await expect(refusal).rejects.toMatchObject({ status: 400, field: 'result' });
    expect(await tminus.runs.get(one.id)).toMatchObject({ state: 'running' });
  });

  it('tells of a cancellation at the next heartbeat', async () => {
    const run = await claimed('cancelled');
    expect(await tminus.consumers.heartbeat(run)).toMatchObject({ cancelRequested: false });
    await tminus.runs.cancel(run.id);
    expect(await tminus.consumers.heartbeat(run)).toMatchObject({ cancelRequested: true });
    expect(await tminus.consumers.fail(run)).toMatchObject({ state: 'cancelled' });
  });

  it('leaves no run with a consumer that has hung up', async () => {
    const hangUp = new AbortController();
    const { signal } = hangUp;
    const gone = tminus.consumers.claim({ handlers: ['left'], wait: '60s' }, { signal });
    await whenListed(cluster, 'left');
    hangUp.abort();
    await expect(gone).rejects.toThrow();

    const run = await claimed('left', { retry: { attempts: 1 } });

    expect(await tminus.consumers.complete(run)).toMatchObject({ state: 'succeeded' });
    expect(JSON.stringify(await tminus.runs.get(run.id))).not.toContain('"lost"');
  });

  it('counts as a live worker', async () => {
    const job = await tminus.jobs.create({ handler: 'served', schedule: { delay: '1h' } });
    expect(job.waiting).toMatchObject({ code: 'noWorker' });
    await poll('served', { wait: '0s' });
    await eventually(async () => (await tminus.jobs.get(job)).waiting === null);
  });

  it('gives out a run that keeps losing its lease alone', async () => {
    const job = { handler: 'poison' };
    await cluster.api.post('/jobs/bulk', { jobs: [job, job, job, job] });
    await cluster.sql(
      "UPDATE tminus.runs SET lost_leases = 2 WHERE id IN (SELECT id FROM tminus.runs WHERE handler = 'poison' LIMIT 2)",
    );

    const sizes = [];
    while (sizes.length < 3) sizes.push((await poll('poison', { max: 10 })).length);

    expect(sizes).toEqual([1, 1, 2]);
  });

  it('takes the place of a built-in handler', async () => {
    await poll('msgJobHandler', { wait: '0s' });
    const job = { handler: 'msgJobHandler', payload: { ours: true }, schedule: { delay: '2s' } };
    const { runId, nextRunAt } = await tminus.jobs.create(job);
    await sleep(Date.parse(nextRunAt) - Date.now() + 500);
    expect(await poll('msgJobHandler')).toMatchObject([{ id: runId, attempt: 1 }]);
  });

  it.each([
    [{}, 'handlers'],
    [{ handlers: [] }, 'handlers'],
    [{ handlers: ['a', '@1'] }, 'handlers[1]'],
    [{ handlers: [null] }, 'handlers[0]'],
    [{ handlers: 'a', wait: 30 }, 'wait'],
    [{ handlers: 'a', wait: '2m' }, 'wait'],
    [{ handlers: 'a', max: 0 }, 'max'],
  ])('refuses %j', async (body, field) => {
    const answer = await cluster.api.send('POST', '/runs/claim', body);
    expect(answer.body).toMatchObject({ status: 400, field });
  });
});

describe('consumers, with short leases', () => {
  const cluster = useCluster();

  it('hands a silent consumer’s run to one on another admin', async () => {
    // Only the first gives short leases, so the second consumer can take its time.
    const admins = await Promise.all([
      cluster.host('admin', { TMINUS_LEASE: '1s' }),
      cluster.host('admin'),
    ]);
    const [one, two] = admins.map((api) => clientOf(api));
    await one.jobs.create({ handler: 'abandoned', retry: { attempts: 1 } });
    const request = { handlers: ['abandoned'], wait: '30s' };
    const [first] = await one.consumers.claim(request);

    const [second] = await two.consumers.claim(request);
    await one.consumers.complete(second);

    await expect(one.consumers.complete(first)).rejects.toMatchObject({ status: 409 });
    const { attempts } = await one.runs.get(first.id);
    expect(attempts.map(({ outcome }) => outcome)).toEqual(['lost', 'succeeded']);
  });

  it('ends polls when it shuts down', async () => {
    const admin = await cluster.admin();
    const polling = clientOf(admin.api).consumers.claim({ handlers: ['last'], wait: '60s' });
    await whenListed(cluster, 'last');
    admin.child.kill();
    await eventually(() => admin.child.exitCode === 0);
    expect(await polling).toEqual([]);
  });
});
