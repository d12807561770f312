import { Webhook } from 'standardwebhooks';
import { readFixture } from './fixtures/format-1';
import { Api, Browser, dumpOf, eventually, useCluster, useHttpReceiver } from './support';
import { JOB, ScriptedExecutor, XXL_SETTINGS, XxlClient } from './xxl-job/support';

// The admin's password comes from the database alone.
const cluster = useCluster({
  empty: true,
  env: { ...XXL_SETTINGS, TMINUS_ADMIN_PASSWORD: undefined, TMINUS_HTTP_ALLOW: '127.0.0.1' },
});
const receiver = useHttpReceiver();
const executor = new ScriptedExecutor(cluster, 'orders');
const xxl = new XxlClient(cluster);
let api: Api;
let facts, responses, xxlResponses;

/** These describe the processes of the moment, or change by being read. */
const NOT_STORED = ['waiting', 'timerRegistered', 'lastUsedAt'];
const stored = (response: unknown) =>
  JSON.parse(JSON.stringify(response), (name, value) =>
    NOT_STORED.includes(name) ? undefined : value,
  );

beforeAll(async () => {
  await executor.listen();
  const ports = { receiver: receiver.port, executor: Number(new URL(executor.address).port) };
  const fixture = readFixture(ports);
  ({ facts, responses, xxlResponses } = fixture);
  await cluster.sql(fixture.dump);
  // It keeps its runs until the admin is there to be told their results.
  executor.hold();
  // An admin waits for one lease before it takes runs from a worker that may only be cut off.
  await cluster.host('admin', { TMINUS_LEASE: '5s' });
  api = new Api(cluster.api.url, facts.key);
  xxl.cookie = facts.xxlCookie;
});
afterAll(() => executor.close());

// The tests follow one upgrade: first an admin alone, and then a worker too.
describe('a database of the first release', () => {
  it('reads back the same through the REST API', async () => {
    for (const [path, response] of Object.entries(responses)) {
      expect({ [path]: await api.get(path) }).toMatchObject({ [path]: stored(response) });
    }
    const { text } = await api.send('GET', `/jobs/${facts.jobs.exact}`);
    expect(text).toContain('{"id":1810000000000000123,"text":"a\\u0000b"}');
    expect((await api.get('/overview?group=shop')).outcomes).toMatchObject(facts.outcomes);
  });

  it('has its secrets encrypted', async () => {
    const secrets = /job-secret|header-secret|mail-secret|whsec_|\/ops"/g;

    expect(new Set(readFixture({ receiver: 1, executor: 1 }).dump.match(secrets)).size).toBe(5);
    await eventually(async () =>
      expect((await dumpOf(cluster.databaseUrl)).match(secrets)).toBeNull(),
    );
  });

  it('keeps the counters of its metrics', async () => {
    const headers = { authorization: `Bearer ${facts.key}` };
    const metrics = await (await fetch(`${api.url}/metrics`, { headers })).text();

    expect(metrics).toMatch(/^tminus_runs_total\{handler="work",outcome="failed"\} 2$/m);
  });

  it("reads back the same through xxl-job's API", async () => {
    for (const [path, response] of Object.entries(xxlResponses)) {
      expect({ [path]: await xxl.send(path) }).toMatchObject({ [path]: response });
    }
  });

  it('lets in the same passwords, sessions and keys, with the same rights', async () => {
    const operator = { name: 'operator', role: 'operator', groups: ['shop'] };
    const open = new Browser(api.url, new Map(facts.session));
    const fresh = await new Browser(api.url).logIn('operator', facts.password);
    const sessionOf = (key: string) => new Api(api.url, key).send('GET', '/session');

    expect(await open.get('/session')).toMatchObject(operator);
    expect(await fresh.get('/session')).toMatchObject(operator);
    expect((await sessionOf(facts.limitedKey)).body).toMatchObject({
      role: 'viewer',
      groups: ['shop'],
    });
    expect((await sessionOf(facts.revokedKey)).status).toBe(401);
    expect((await new XxlClient(cluster).logIn()).cookie).toBe(facts.xxlCookie);
  });

  it('recognises what it has been sent before', async () => {
    const { key, request, response } = facts.idempotent;
    const repeated = await cluster.api.send('POST', '/jobs', request, { 'idempotency-key': key });
    const schedule = { cron: '00 56 15 16 07 ? 2150' };
    const job = { group: 'shop', key: 'year-bound', handler: 'work', schedule };
    const jobs = [{ ...JOB, id: 40, jobGroup: 30, jobDesc: 'Changed since the hand-over' }];

    expect(repeated.body).toMatchObject(response);
    expect(await api.post('/jobs', job)).toMatchObject({ result: 'unchanged' });
    expect((await api.post('/xxl-import/jobs', { apply: true, jobs })).items).toMatchObject([
      { result: 'unchanged' },
    ]);
  });

  it('sends executors what was due, and not what they already had', async () => {
    const { oneShot, directed, inHand } = facts.xxlJobs;
    await executor.run(2);
    for (const run of [...executor.runs, { logId: facts.logInHand }]) await executor.report(run);

    for (const id of [oneShot, directed, inHand]) await xxl.logsMatching(id, [{ handleCode: 200 }]);
    expect(executor.runs.map(({ jobId }) => jobId).sort()).toEqual([oneShot, directed]);
  });

  describe('with a worker', () => {
    beforeAll(() => cluster.host('worker'));

    it('finishes the runs that were pending, running and in back-off', async () => {
      const { pending, running, backOff } = facts.runs;

      expect(await api.runIn('succeeded', pending)).toMatchObject({ attempt: 1 });
      expect((await api.runIn('succeeded', running)).attempts[0].outcome).toBe('lost');
      expect((await api.runIn('succeeded', backOff)).attempts[0].outcome).toBe('failed');
    });

    it('triggers the child that was owed, and goes on with a recurring job', async () => {
      const statesOf = async (id: string) => (await api.runsOf({ id })).map(({ state }) => state);

      await eventually(async () => expect(await statesOf(facts.jobs.child)).toEqual(['succeeded']));
      await eventually(async () => (await statesOf(facts.jobs.recurring)).includes('succeeded'));
    });

    it('calls a webhook with its stored header, signed with both secrets', async () => {
      const [{ body, headers }] = await receiver.waitFor('/due');

      expect(headers.authorization).toBe('Bearer job-secret');
      for (const secret of facts.secrets) {
        expect(new Webhook(secret).verify(body, headers)).toEqual({ n: 1 });
      }
    });

    it('sends the pending reminder through its channel, and not the one that was sent', async () => {
      await eventually(async () => {
        const { reminders } = await api.get('/events/standup?group=shop');
        expect(reminders[1].state).toBe(reminders[0].state);
      });

      const messages = receiver
        .requestsTo('/ops')
        .map(({ body, headers }) => new Webhook(facts.channelSecret).verify(body, headers));
      expect(messages).toMatchObject([{ data: { to: ['pending@example.com'] } }]);
      expect(receiver.requestsTo('/ops')[0].headers['x-key']).toBe('header-secret');
    });

    it('publishes the article that came due', async () => {
      await eventually(
        async () => (await api.get('/articles/due?group=shop')).state === 'published',
      );
    });

    it('runs new jobs, under ids above the stored ones', async () => {
      const { id, runId } = await api.post('/jobs', { handler: 'work' });

      await api.runIn('succeeded', runId);
      expect(BigInt(id)).toBeGreaterThan(BigInt(facts.jobs.recurring));
      expect(await xxl.add({ jobGroup: 30 })).toBeGreaterThan(facts.xxlJobs.directed);
    });
  });
});
