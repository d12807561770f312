import { Dispatches } from '../../libs/features/xxl-job/executors/dispatches';
import { eventually, useCluster } from '../support';
import { useExecutors, XXL_SETTINGS, XxlClient } from './support';

const cluster = useCluster({
  env: { ...XXL_SETTINGS, TMINUS_LEASE: '2s', TMINUS_XXL_EXECUTOR_TIMEOUT: '3s' },
});
const newGroup = useExecutors(cluster);
const xxl = new XxlClient(cluster);
let admin;
beforeAll(async () => {
  admin = await cluster.admin();
  await xxl.logIn();
});

async function runInHand() {
  const { group, jobGroup, executor } = await newGroup({ manual: true });
  executor.hold();
  const id = await xxl.fire({ jobGroup });
  await xxl.logsMatching(id, [{ triggerCode: 200 }]);
  const [run] = (await cluster.api.get(`/runs?group=${group}`)).items;
  return { id, executor, runId: run.id };
}

it('fails the runs that executors have lost, and no run that is only slow', async () => {
  const slow = await runInHand();
  const [dead, restarted, overtaken] = [await runInHand(), await runInHand(), await runInHand()];
  const silent = await newGroup();
  await dead.executor.close();
  restarted.executor.on = {};
  await eventually(() => overtaken.executor.received('idleBeat').length > 0);
  await xxl.call('jobinfo/trigger', { id: overtaken.id });
  await overtaken.executor.report(await overtaken.executor.run(2));

  for (const { runId } of [dead, restarted, overtaken]) {
    expect((await cluster.api.runIn('failed', runId)).error).toMatch(/^The run was lost/);
  }
  await slow.executor.report(slow.executor.runs[0]);
  await cluster.api.runIn('succeeded', slow.runId);
  await eventually(
    async () =>
      (await xxl.call('jobgroup/loadById', { id: silent.jobGroup })).registryList === null,
  );
});

it('trusts an executor that registers but cannot be asked, though not for over a day', async () => {
  const { group, executor } = await newGroup();
  executor.hold();
  executor.on.idleBeat = () => 'Not Found';
  // Its registration lasts, however late the test would be in renewing it.
  await eventually(async () => {
    await executor.register();
    const prolong =
      "UPDATE tminus.registrations SET alive_until = now() + interval '1 hour' WHERE address = $1 RETURNING true";
    return (await cluster.sql(prolong, [executor.address])).length > 0;
  });
  const { runId } = await cluster.api.post('/jobs', {
    group,
    handler: 'work',
    retry: { attempts: 1 },
  });
  const vouched =
    'SELECT FROM tminus.xxl_dispatches WHERE run_id = $1 AND vouched_at > triggered_at';
  await eventually(async () => (await cluster.sql(vouched, [runId])).length > 0);

  await cluster.sql(
    "UPDATE tminus.xxl_dispatches SET triggered_at = triggered_at - interval '1 day' WHERE run_id = $1",
    [runId],
  );

  await cluster.api.runIn('failed', runId);
});

it('sends a run that was never acknowledged again without using a retry, but only twice', async () => {
  const [once, always] = [await newGroup({ manual: true }), await newGroup({ manual: true })];
  once.executor.on.run = (run) =>
    once.executor.runs.length === 1 ? null : void once.executor.report(run);
  // However long the second run's result takes, the executor has not lost it.
  once.executor.on.idleBeat = () => ({ code: once.executor.runs.length > 1 ? 500 : 200 });
  always.executor.on.run = () => null;
  const [saved, hopeless] = await Promise.all(
    [once, always].map(({ group }) =>
      cluster.api.post('/jobs', { group, handler: 'work', retry: { attempts: 1 } }),
    ),
  );

  await cluster.api.runIn('succeeded', saved.runId);
  await always.executor.run(3);
  await cluster.api.runIn('failed', hopeless.runId);
  expect([once, always].map(({ executor }) => executor.runs.length)).toEqual([2, 3]);
});

it('gives executors time to deliver their results after the admin was frozen', async () => {
  const { executor, runId } = await runInHand();
  admin.child.kill('SIGSTOP');
  // It stays frozen for the executor timeout, by the database's clock.
  const [{ wokeAt }] = await cluster.sql(
    'SELECT clock_timestamp()::text AS "wokeAt" FROM pg_sleep(3)',
  );
  executor.on = {};
  admin.child.kill('SIGCONT');

  await cluster.api.runIn('failed', runId);
  const early =
    "SELECT id FROM tminus.xxl_dispatches WHERE run_id = $1 AND handled_at < $2::timestamptz + interval '3 s'";
  expect(await cluster.sql(early, [runId, wokeAt])).toEqual([]);
});

it('sends a run once although its admin is killed and its lease runs out', async () => {
  const { id, executor, runId } = await runInHand();
  await admin.stop('SIGKILL');
  await cluster.host('admin', { TMINUS_XXL_ACCESS_TOKEN: undefined });
  await cluster.api.runIn('pending', runId);
  await cluster.stopHosted();
  // An admin that wakes up with a claim that it has lost must leave the dispatch to the next one.
  const late = new Dispatches({ query: (text, values) => cluster.sql(text, values) } as never);
  expect(await late.adopt({ id: runId, token: crypto.randomUUID(), attempt: 2 } as never)).toBe(
    false,
  );

  await cluster.host('admin');
  await cluster.api.runIn('running', runId);
  await executor.report(executor.runs[0]);
  await cluster.api.runIn('succeeded', runId);
  expect(executor.runs).toHaveLength(1);
  // With the cookie that the first admin gave.
  await xxl.logsMatching(id, [{ handleCode: 200 }]);
});
