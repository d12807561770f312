import { eventually, useCluster } from '../support';

const cluster = useCluster({ env: { TMINUS_LEASE: '8s' } });
const create = (job: object) => cluster.api.post('/jobs', { handler: 'work', ...job });

beforeAll(() => cluster.host('admin'));

it('keeps the leases of a worker whose event loop is blocked, each until its timeout', async () => {
  const worker = await cluster.worker();
  const { gate, release } = cluster.newGate();
  const innocent = await create({ payload: { gate } });
  const hurried = await create({ payload: { gate }, timeout: '1h', retry: { attempts: 1 } });
  await eventually(() => cluster.recorded().length === 2);
  const blocker = await create({ payload: { blockUntil: gate } });
  await eventually(() => cluster.recorded(blocker).length === 1);
  await cluster.sql(
    "UPDATE tminus.runs SET started_at = started_at - interval '1 hour', due_at = due_at - interval '1 hour' WHERE id = $1",
    [hurried.runId],
  );

  await eventually(async () => {
    const { attempts } = await cluster.api.get(`/runs/${hurried.runId}`);
    expect(attempts[0].outcome).toBe('lost');
  });
  release();

  for (const { runId } of [blocker, innocent]) {
    expect(await cluster.api.runIn('succeeded', runId)).toMatchObject({ attempt: 1 });
  }
  await worker.stop();
});

it('keeps those of a worker over HTTP, even of a claim that it has not read yet', async () => {
  await cluster.httpWorker();
  const { gate, release } = cluster.newGate();
  const blocker = await create({ payload: { blockUntil: gate } });
  await eventually(() => cluster.recorded(blocker).length === 1);
  const unread = await create({ handler: 'other' });
  await cluster.api.runIn('running', unread.runId);

  const RENEWED = `SELECT FROM tminus.runs
    WHERE id = ANY ($1) AND lease_expires_at > started_at + interval '9 s'`;
  await eventually(
    async () => (await cluster.sql(RENEWED, [[blocker.runId, unread.runId]])).length === 2,
  );
  release();

  for (const { runId } of [blocker, unread]) {
    expect(await cluster.api.runIn('succeeded', runId)).toMatchObject({ attempt: 1 });
  }
});
