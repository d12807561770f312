import { Logger } from '@nestjs/common';
import { Runner } from '../libs/engine/worker/runner';
import { Alerts } from '../libs/features/insights/alerts/alerts';
import { NoWorkerWatch } from '../libs/features/insights/alerts/no-worker-watch';
import { useEngine } from './support/engine';
import { useHttpReceiver } from './support/http-receiver';

const warn = vi.spyOn(Logger.prototype, 'warn').mockReturnValue();
const receiver = useHttpReceiver();
const engine = useEngine({
  settings: {
    TMINUS_ALERT_CHANNEL: 'ops',
    TMINUS_ALERT_INTERVAL: '1h',
    TMINUS_HTTP_ALLOW: '127.0.0.1',
    TMINUS_LEASE: '1h',
  },
  handlers: {
    work: ({ throws }) => {
      throw new Error(throws);
    },
  },
});

const addChannel = () =>
  engine.api.put('/channels/ops', { type: 'webhook', url: receiver.url('/ops') });
const raised = async () => (await engine.api.get('/jobs?group=tminus-alerts')).items;
const received = async (count: number) =>
  JSON.parse((await receiver.waitFor('/ops', count))[count - 1].body).data;
const endQuietTime = () => engine.advance('1h');

async function settled(job: object) {
  const { runId } = await engine.api.post('/jobs', job);
  await engine.advance('1s');
  return engine.api.get(`/runs/${runId}`);
}
const fail = (throws: string) =>
  settled({ handler: 'work', group: 'shop', payload: { throws }, retry: { attempts: 1 } });

beforeAll(addChannel);

// The tests follow one installation, which loses its worker in the last.
it('warns at the start of a channel that does not exist yet', () => {
  expect(warn).toHaveBeenCalledWith(expect.stringMatching(/TMINUS_ALERT_CHANNEL: .*ops/));
});

it('reports a run that failed for good, but not one that a retry mended', async () => {
  const retry = { delay: '10ms' };
  const mended = await settled({ handler: 'fail', payload: { times: 1 }, retry });
  const run = await fail('\nOut of stock\nat line 2');

  expect(mended).toMatchObject({ state: 'succeeded', attempt: 2 });
  expect(await received(1)).toMatchObject({
    subject: 'tminus: 1 run failed',
    text: `work in shop: 1 run failed. Run ${run.id}: Out of stock`,
  });
});

it('holds back what follows, and then sends it as one message, however many admins look', async () => {
  await fail('Second');
  const last = await fail('Third');
  const at = Date.parse(engine.now) - 60_000;
  const missed = await settled({ handler: 'work', schedule: { at }, expiresAfter: '1s' });
  await engine.advance('59m');
  expect(await raised()).toHaveLength(1);

  // A duty never overlaps itself, so the other admin's is a copy.
  const admins = [
    engine.get(Alerts),
    Object.assign(Object.create(Alerts.prototype), engine.get(Alerts)),
  ];
  await engine.jump('1m');
  await Promise.all(admins.map((alerts) => alerts.runOnce()));
  await engine.advance();

  expect(await raised()).toHaveLength(2);
  expect(await received(2)).toMatchObject({
    subject: 'tminus: 2 runs failed, 1 run missed',
    text:
      `work in shop: 2 runs failed. Run ${last.id}: Third\n` +
      `work in default: 1 run missed. Run ${missed.id}: ${missed.reason}`,
  });
});

it('raises one as the quiet time ends, and none about an alert that fails', async () => {
  await engine.api.delete('/channels/ops');
  const endOfQuiet = engine.in('1h');
  await fail('Fourth');
  await engine.advance('12h');

  const alerts = await raised();
  expect(alerts).toHaveLength(3);
  expect(alerts[0].createdAt).toBe(endOfQuiet);
  expect(await engine.api.get(`/runs/${alerts[0].runId}`)).toMatchObject({ state: 'failed' });
});

it('says once that due runs have no worker, with no worker to send it', async () => {
  await addChannel();
  await engine.get(Runner).onModuleDestroy();
  const job = await engine.api.post('/jobs', { handler: 'work' });
  await engine.api.post('/jobs', { handler: 'notDue', schedule: { delay: '2h' } });
  await engine.advance();
  expect(await raised()).toHaveLength(3);

  // Workers get the length of a lease, in real time, to come back.
  Object.assign(engine.get(NoWorkerWatch), { settings: { leaseMs: 0 } });
  await engine.advance();

  expect(await received(3)).toMatchObject({
    subject: 'tminus: due runs have no worker',
    text: `work: 1 run waiting since ${job.nextRunAt}`,
  });
  await engine.api.runIn('succeeded', (await raised())[0].runId);

  await endQuietTime();
  expect(await raised()).toHaveLength(4);
});
