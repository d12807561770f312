import { eventually, sleep, useCluster } from './support';
import { useHttpReceiver } from './support/http-receiver';

const receiver = useHttpReceiver();
const cluster = useCluster({
  env: {
    TMINUS_ALERT_CHANNEL: 'ops',
    TMINUS_ALERT_INTERVAL: '1h',
    TMINUS_HTTP_ALLOW: '127.0.0.1',
    TMINUS_LEASE: '5s',
  },
});
let admin;

beforeAll(async () => {
  [admin] = await Promise.all([cluster.admin(), cluster.admin()]);
  await cluster.api.put('/channels/ops', { type: 'webhook', url: receiver.url('/ops') });
});

const raised = async () => (await cluster.api.get('/jobs?group=tminus-alerts')).items;
const endQuietTime = () => cluster.sql('UPDATE tminus.alert_states SET quiet_until = now()');
const received = async (count: number) =>
  JSON.parse((await receiver.waitFor('/ops', count))[count - 1].body).data;
const fail = async (throws: string) => {
  const job = { handler: 'work', group: 'shop', payload: { throws }, retry: { attempts: 1 } };
  return cluster.api.runIn('failed', (await cluster.api.post('/jobs', job)).runId);
};

/** Waits until every watch has taken a look, each of which rewrites its row, a second from now. */
async function afterNextLook() {
  await sleep(1000);
  const versions = () => cluster.sql('SELECT xmin::text FROM tminus.alert_states ORDER BY kind');
  const before = await versions();
  await eventually(async () => (await versions()).every(({ xmin }, n) => xmin !== before[n].xmin));
}

// The tests follow one cluster of two admins, which has no worker at first.
it('warns at the start of a channel that does not exist yet', () => {
  expect(admin.output).toMatch(/TMINUS_ALERT_CHANNEL: .*ops/);
});

it('says once that due runs have no worker, with no worker to send it', async () => {
  const job = await cluster.api.post('/jobs', { handler: 'work' });
  await cluster.api.post('/jobs', { handler: 'notDue', schedule: { delay: '1h' } });

  expect(await received(1)).toMatchObject({
    subject: 'tminus: due runs have no worker',
    text: `work: 1 run waiting since ${job.nextRunAt}`,
  });
  await cluster.api.runIn('succeeded', (await raised())[0].runId);

  await endQuietTime();
  await afterNextLook();
  expect(await raised()).toHaveLength(1);
});

it('reports a run that failed for good, but not one that a retry mended', async () => {
  await cluster.worker();
  const retry = { delay: '10ms' };
  const mended = await cluster.api.post('/jobs', {
    handler: 'work',
    payload: { failUntil: 1 },
    retry,
  });
  await cluster.api.runIn('succeeded', mended.runId);
  const run = await fail('Out of stock\nat line 2');

  expect(await received(2)).toMatchObject({
    subject: 'tminus: 1 run failed',
    text: `work in shop: 1 run failed. Run ${run.id}: Out of stock`,
  });
});

it('holds back what follows, and then sends it as one message', async () => {
  await fail('Second');
  const last = await fail('Third');
  const overdue = { handler: 'work', schedule: { at: Date.now() - 60_000 }, expiresAfter: '1s' };
  const missed = await cluster.api.runIn(
    'missed',
    (await cluster.api.post('/jobs', overdue)).runId,
  );
  await afterNextLook();
  expect(await raised()).toHaveLength(2);

  await endQuietTime();

  expect(await received(3)).toMatchObject({
    subject: 'tminus: 2 runs failed, 1 run missed',
    text:
      `work in shop: 2 runs failed. Run ${last.id}: Third\n` +
      `work in default: 1 run missed. Run ${missed.id}: ${missed.reason}`,
  });
});

it('raises no alert about an alert that fails', async () => {
  await cluster.api.delete('/channels/ops');
  await endQuietTime();
  await fail('Fourth');
  await eventually(async () => expect(await raised()).toHaveLength(4));
  await cluster.api.runIn('failed', (await raised())[0].runId);

  await endQuietTime();
  await afterNextLook();

  expect(await raised()).toHaveLength(4);
});
