import { eventually, useTminus } from '../support';
import { useSmtpReceiver } from '../support/smtp-receiver';
import { callAsExecutor, dueIn, TOKEN, useExecutors, XXL_SETTINGS, XxlClient } from './support';

const tminus = useTminus({ env: XXL_SETTINGS });
const smtp = useSmtpReceiver();
const newGroup = useExecutors(tminus);
const xxl = new XxlClient(tminus);
beforeAll(() => xxl.logIn());

const REFUSAL = () => ({ code: 500, msg: 'busy' });

describe('registration', () => {
  const registration = {
    registryGroup: 'EXECUTOR',
    registryKey: 'refused',
    registryValue: 'http://127.0.0.1:1/',
  };

  it.each([
    ['registry', registration, 'wrong', /token is wrong/],
    ['registry', { ...registration, registryValue: ' ' }, TOKEN, /^registryValue/],
    ['registry', '{', TOKEN, /^body: cannot be read as JSON/],
    ['callback', [{ logId: 1 }], TOKEN, /^body\[0\].handleCode: is required/],
    ['other', {}, TOKEN, /operations are/],
  ])('refuses a bad %s (case %#)', async (operation, body, token, msg) => {
    expect(await callAsExecutor(tminus, operation, body, token)).toMatchObject({
      code: 500,
      msg: expect.stringMatching(msg),
    });
    expect((await tminus.api.send('GET', '/groups/refused')).status).toBe(404);
  });

  it("keeps a group's runs waiting while its executors are away, until an admin redirects it", async () => {
    const { group, jobGroup, executor } = await newGroup();
    await executor.register('registryRemove');
    const id = await xxl.fire({ jobGroup });
    await eventually(async () => {
      const { items } = await tminus.api.get(`/runs?group=${group}`);
      expect(items).toMatchObject([{ attempt: 0, waiting: { code: 'noWorker' } }]);
    });

    await tminus.api.put(`/groups/${group}`, { destination: 'workers' });
    await executor.register();
    await xxl.call('jobinfo/trigger', { id });
    await xxl.logsMatching(id, [{ handleCode: 200 }, { handleCode: 200 }]);
    expect(executor.runs).toEqual([]);
    expect((await tminus.api.get(`/jobs?group=${group}`)).items).toMatchObject([
      { overlap: 'queue' },
    ]);
  });

  it('drops an executor that has died, and keeps the run for the next one', async () => {
    const { jobGroup, executors } = await newGroup({ count: 2 });
    await executors[0].close();
    const id = await xxl.fire({ jobGroup });
    await xxl.logsMatching(id, [
      { triggerCode: 500 },
      { handleCode: 200, executorAddress: executors[1].address },
    ]);
  });

  it.each(['first', 'failover'])(
    'fails a run whose executor keeps registering an address that is down (%s)',
    async (route) => {
      const { group, executor } = await newGroup();
      await executor.close();
      const job = { group, handler: 'work', route, retry: { attempts: 1 } };
      const { runId } = await tminus.api.post('/jobs', job);
      const run = await eventually(async () => {
        await executor.register();
        const latest = await tminus.api.get(`/runs/${runId}`);
        return latest.state === 'failed' && latest;
      });
      expect(run.error).toMatch(/refused/);
      const outcomes = await tminus.sql(
        'SELECT outcome::text FROM tminus.xxl_dispatches WHERE run_id = $1 ORDER BY id',
        [runId],
      );
      expect(outcomes.map(({ outcome }) => outcome)).toEqual([
        'handedBack',
        'handedBack',
        'failed',
      ]);
    },
  );

  it('leaves a group that has articles to workers, and gives executors another', async () => {
    const article = { group: 'news', title: 'A', content: 'B', publishAt: Date.now() + 3_600_000 };
    await tminus.api.put('/articles/a', article);
    await callAsExecutor(tminus, 'registry', { ...registration, registryKey: 'news' });
    await xxl.call('jobgroup/save', { appname: 'news', title: 'News', addressType: 0 });
    const moved = await tminus.api.send('PUT', '/groups/news', { destination: 'executors' });

    expect([moved.status, moved.text]).toEqual([409, expect.stringMatching(/has articles/)]);
    const { items } = await tminus.api.get('/groups');
    expect(items.filter(({ name }) => name.startsWith('news'))).toMatchObject([
      { name: 'news', destination: 'workers' },
      { name: 'news-2', appName: 'news', title: 'News', destination: 'executors' },
    ]);
  });
});

describe('a run', () => {
  it('reaches the executor with every field of the protocol', async () => {
    const { jobGroup, executor } = await newGroup();
    const glue = { glueType: 'GLUE_SHELL', glueSource: 'echo 1\r\n' };
    const id = await xxl.fire({
      jobGroup,
      ...glue,
      executorTimeout: 7,
      executorBlockStrategy: 'COVER_EARLY',
    });
    const first = await executor.run();
    expect(first).toEqual({
      jobId: id,
      executorHandler: 'GLUE_SHELL',
      executorParams: '',
      executorBlockStrategy: 'COVER_EARLY',
      executorTimeout: 7,
      logId: (await xxl.logs(id))[0].id,
      logDateTime: expect.any(Number),
      glueType: 'GLUE_SHELL',
      glueSource: 'echo 1\n',
      glueUpdatetime: expect.any(Number),
      broadcastIndex: 0,
      broadcastTotal: 1,
    });
    expect(executor.calls[0].token).toBe(TOKEN);

    await xxl.call('jobcode/save', { id, glueSource: 'echo 2', glueRemark: 'second' });
    await xxl.call('jobinfo/trigger', { id });
    const second = await executor.run(2);
    expect(second.glueSource).toBe('echo 2');
    expect(second.glueUpdatetime).toBeGreaterThan(first.glueUpdatetime);
  });

  it('keeps its first result, even one that overtakes the answer to /run', async () => {
    const { group, jobGroup, executor } = await newGroup();
    executor.on.run = async ({ logId }) => {
      const olderShape = { logId, executeResult: { code: 200, msg: 'a\0b' } };
      await callAsExecutor(tminus, 'callback', [
        { logId: 987654321, handleCode: 200 },
        olderShape,
        { logId, handleCode: 500 },
      ]);
      await executor.report({ logId }, 500);
    };
    const id = await xxl.fire({ jobGroup, executorFailRetryCount: 1 });

    await xxl.logsMatching(id, [
      { handleCode: 200, triggerMsg: expect.stringMatching(/^Accepted/) },
    ]);
    expect((await tminus.api.get(`/runs?group=${group}`)).items).toMatchObject([
      { state: 'succeeded', attempt: 1, result: 'a\ufffdb' },
    ]);
  });

  it('fails by a code of 0 or less, which holds back no other result', async () => {
    const { jobGroup, executor } = await newGroup();
    executor.on.run = () => undefined;
    const id = await xxl.fire({ jobGroup });
    await xxl.call('jobinfo/trigger', { id });
    await xxl.call('jobinfo/trigger', { id });
    await executor.run(3);
    const results = [-1, 200, 0].map((code, index) => ({
      logId: executor.runs[index].logId,
      executeResult: { code },
    }));

    expect(await callAsExecutor(tminus, 'callback', results)).toMatchObject({ code: 200 });
    await xxl.logsMatching(id, [{ handleCode: -1 }, { handleCode: 200 }, { handleCode: 500 }]);
  });

  it('is not sent again when the answer to /run is lost', async () => {
    const { jobGroup, executor } = await newGroup();
    executor.on.run = () => null;
    const id = await xxl.fire({ jobGroup, executorFailRetryCount: 3 });
    await xxl.logsMatching(id, [{ triggerMsg: expect.stringMatching(/did not answer/) }]);
    await executor.report(executor.runs[0]);
    await xxl.logsMatching(id, [{ triggerCode: 200, handleCode: 200 }]);
  });

  it('is retried after a refusal or a timeout, with an alarm each time, and then triggers its child', async () => {
    await tminus.api.put('/channels/mail', smtp.channel);
    const { jobGroup, executor } = await newGroup();
    executor.on.run = (run) =>
      executor.runs.length === 1
        ? REFUSAL()
        : void executor.report(run, executor.runs.length === 2 ? 502 : 200);
    const child = await xxl.add({ jobGroup, executorParam: 'its own' });
    const id = await xxl.fire({
      jobGroup,
      executorFailRetryCount: 2,
      childJobId: child,
      alarmEmail: 'a@example.com,b@example.com',
    });

    await xxl.logsMatching(id, [
      { triggerCode: 500, handleCode: 0, executorFailRetryCount: 2, alarmStatus: 2 },
      { triggerCode: 200, handleCode: 502, executorFailRetryCount: 1, alarmStatus: 2 },
      { triggerCode: 200, handleCode: 200, executorFailRetryCount: 0, alarmStatus: 0 },
    ]);
    await xxl.logsMatching(child, [{ executorParam: 'its own', handleCode: 200 }]);
    expect(smtp.mails.flatMap(({ to }) => to).sort()).toEqual([
      'a@example.com',
      'a@example.com',
      'b@example.com',
      'b@example.com',
    ]);

    executor.on.run = REFUSAL;
    const careless = await xxl.fire({ jobGroup, alarmEmail: '张三,c@example.com' });
    await xxl.logsMatching(careless, [{ alarmStatus: 3 }]);
    expect(smtp.mailsTo('c@example.com')).toHaveLength(1);
    expect(smtp.mails[0].subject).toBe(`Job ${id} failed: 会议提醒`);
  });

  it('fails when it is killed, whatever the executor then reports', async () => {
    const { jobGroup, executor } = await newGroup();
    executor.hold();
    const id = await xxl.fire({ jobGroup, ...dueIn(3600) });
    const [log] = await xxl.logsMatching(id, [{ triggerCode: 200 }]);

    executor.on.kill = () => ({ code: 500, msg: 'not supported' });
    expect((await xxl.send('joblog/logKill', { id: log.id })).msg).toMatch(/not supported/);
    executor.on.kill = async () => void (await executor.report(executor.runs[0], 200));
    await xxl.call('joblog/logKill', { id: log.id });
    await xxl.logsMatching(id, [{ handleCode: 500 }]);
    expect((await xxl.send('joblog/logKill', { id: log.id })).msg).toMatch(/is not running/);
  });

  it('goes to the addresses that its trigger names, even if its group has none', async () => {
    const [home, away] = [await newGroup(), await newGroup()];
    await home.executor.register('registryRemove');
    away.executor.on.run = REFUSAL;
    const id = await xxl.add({ jobGroup: home.jobGroup, executorFailRetryCount: 1 });
    await xxl.call('jobinfo/trigger', { id, addressList: away.executor.address });

    await away.executor.run();
    await home.executor.register();
    await xxl.logsMatching(id, [
      { executorAddress: away.executor.address },
      { executorAddress: home.executor.address, handleCode: 200 },
    ]);
  });
});

describe('routes', () => {
  it.each([
    ['FIRST', [3, 0, 0]],
    ['LAST', [0, 0, 3]],
    ['ROUND', [1, 1, 1]],
    ['LEAST_FREQUENTLY_USED', [1, 1, 1]],
    ['LEAST_RECENTLY_USED', [1, 1, 1]],
    ['FAILOVER', [0, 3, 0]],
    ['BUSYOVER', [0, 0, 3]],
    ['SHARDING_BROADCAST', [3, 3, 3]],
  ])('%s spreads three runs as %j', async (executorRouteStrategy, counts) => {
    const { jobGroup, executors } = await newGroup({ count: 3 });
    executors[0].on.beat = executors[0].on.idleBeat = executors[1].on.idleBeat = REFUSAL;
    const id = await xxl.add({ jobGroup, executorRouteStrategy });
    await Promise.all([1, 2, 3].map(() => xxl.call('jobinfo/trigger', { id })));

    const total = counts.reduce((sum, count) => sum + count);
    await xxl.logsMatching(id, Array(total).fill({ handleCode: 200 }));
    expect(executors.map(({ runs }) => runs.length)).toEqual(counts);
  });

  it.each(['FIRST', 'FAILOVER', 'SHARDING_BROADCAST'])(
    '%s keeps a one-shot waiting while its entered address is down',
    async (executorRouteStrategy) => {
      const { group, jobGroup, executor } = await newGroup({ manual: true });
      await executor.close();
      const id = await xxl.add({ jobGroup, executorRouteStrategy, ...dueIn(0), triggerStatus: 1 });
      await eventually(async () => {
        const { items } = await tminus.api.get(`/runs?group=${group}`);
        expect(items).toMatchObject([{ attempt: 1, waiting: { code: 'noWorker' } }]);
      });

      await executor.listen(Number(new URL(executor.address).port));
      await xxl.logsMatching(id, [
        { triggerCode: 500, triggerMsg: expect.stringMatching(/refused/) },
        { handleCode: 200 },
      ]);
      expect(executor.runs).toHaveLength(1);
    },
  );

  it('passes over an entered address that is down, and keeps it in the group', async () => {
    const { jobGroup, executors } = await newGroup({ count: 2, manual: true });
    await executors[0].close();
    const id = await xxl.fire({ jobGroup });

    await xxl.logsMatching(id, [
      { triggerCode: 500 },
      { handleCode: 200, executorAddress: executors[1].address },
    ]);
    expect((await xxl.call('jobgroup/loadById', { id: jobGroup })).registryList).toHaveLength(2);
  });
});

describe('a native job in a group of executors', () => {
  it('is broadcast, repeats only the shard that failed, and triggers its child once', async () => {
    const { group, executors } = await newGroup({ count: 2 });
    const flaky = executors[1];
    flaky.on.run = (run) => void flaky.report(run, flaky.runs.length === 1 ? 500 : 200, 'shard');
    const child = await tminus.api.post('/jobs', { handler: 'work', schedule: { manual: true } });
    const job = await tminus.api.post(
      '/jobs',
      `{"group":"${group}","handler":"shard","route":"broadcast","children":[${child.id}],"retry":{"delay":"1ms"},"payload":{"id":1810000000000000123}}`,
    );

    const run = await tminus.api.runIn('succeeded', job.runId);
    expect(run.attempts).toMatchObject([{ error: 'Shard 1: shard' }, { worker: flaky.address }]);
    expect(run.result).toEqual([null, 'shard']);
    const shard = (broadcastIndex) => ({
      broadcastIndex,
      broadcastTotal: 2,
      executorTimeout: 0,
      executorParams: '{"id":1810000000000000123}',
    });
    expect(executors.map(({ runs }) => runs)).toMatchObject([[shard(0)], [shard(1), shard(1)]]);
    await eventually(async () => (await tminus.api.runsOf(child)).length === 1);
  });

  it('is killed there when its run is cancelled', async () => {
    const { group, executor } = await newGroup();
    executor.hold();
    const job = await tminus.api.post('/jobs', { group, handler: 'long' });
    const { jobId } = await executor.run();
    await tminus.api.post(`/runs/${job.runId}/cancel`);

    await tminus.api.runIn('cancelled', job.runId);
    expect(executor.received('kill')).toEqual([{ jobId }]);
  });

  it("is not killed while that would stop another of the job's runs", async () => {
    const { group, executor } = await newGroup();
    executor.hold();
    const job = await tminus.api.post('/jobs', {
      group,
      handler: 'long',
      schedule: { manual: true },
    });
    const first = await tminus.api.post(`/jobs/${job.id}/trigger`);
    const second = await tminus.api.post(`/jobs/${job.id}/trigger`);
    await executor.run(2);

    await tminus.api.post(`/runs/${second.id}/cancel`);
    expect((await tminus.api.runIn('cancelled', second.id)).error).toMatch(/may still run it/);
    expect(executor.received('kill')).toEqual([]);
    await tminus.api.post(`/runs/${first.id}/cancel`);
    await tminus.api.runIn('cancelled', first.id);
    expect(executor.received('kill')).toHaveLength(1);
  });

  it('carries its event if it is a reminder', async () => {
    const { group, executor } = await newGroup();
    const reminders = [{ before: '15m', payload: { room: 7 } }];
    await tminus.api.put('/events/stand-up', {
      group,
      title: 'Stand-up',
      startTime: Date.now() + 900_500,
      reminders,
    });

    const run = await executor.run();
    expect(run.executorHandler).toBe('msgJobHandler');
    expect(JSON.parse(run.executorParams)).toMatchObject({
      room: 7,
      event: { key: 'stand-up', title: 'Stand-up' },
    });
  });
});

it('sends each run of a burst once, and triggers each child once, with two admins', async () => {
  await tminus.host('admin');
  const { group, executors } = await newGroup({ count: 2, manual: true });
  const child = await tminus.api.post('/jobs', {
    handler: 'unserved',
    schedule: { manual: true },
  });
  const jobs = Array.from({ length: 200 }, (_, index) => ({
    group,
    handler: 'burst',
    payload: `${index}`,
    children: [child.id],
  }));
  await tminus.api.post('/jobs/bulk', { jobs });

  await eventually(async () => (await tminus.api.runsOf(child)).length >= 200);
  const sent = executors.flatMap(({ runs }) => runs.map((run) => run.executorParams));
  expect(sent.sort()).toEqual(jobs.map(({ payload }) => payload).sort());
  expect(await tminus.api.runsOf(child)).toHaveLength(200);
});
