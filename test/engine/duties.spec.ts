import { Leases, Retiming } from '#engine';
import { connect } from '#platform/database';
import { TimerLoader } from '../../libs/engine/maintenance/timer-loader';
import { TimerQueue } from '../../libs/engine/timers/timer-queue';
import { ConsumerTimeouts } from '../../libs/features/consumers/consumer-timeouts';
import { ExecutorDirectory } from '../../libs/features/xxl-job/executors/executor-directory';
import { useEngine } from '../support/engine';
import { useHttpReceiver } from '../support/http-receiver';
import { useSmtpReceiver } from '../support/smtp-receiver';
import { eventually } from '../support/wait';

const http = useHttpReceiver();
const smtp = useSmtpReceiver();
const engine = useEngine({
  settings: {
    TMINUS_XXL_ACCESS_TOKEN: 'token-for-a-loopback-executor',
    TMINUS_TIME_ZONE: 'UTC',
    TMINUS_HTTP_ALLOW: '127.0.0.1',
  },
});

it("times a consumer's attempt out, whether or not the consumer is heard from", async () => {
  const { consumers, jobs, runs } = engine.client;
  const poll = async () => (await consumers.claim({ handlers: ['slow'], wait: '30s' }))[0];
  await jobs.create({ handler: 'slow', timeout: '1m', retry: { attempts: 2, delay: '1s' } });
  const silent = await poll();
  await engine.jump('59s');
  await engine.get(ConsumerTimeouts).runOnce();
  expect(await runs.get(silent.id)).toMatchObject({ state: 'running' });
  await engine.jump('1s');
  await engine.advance('2s');

  const talking = await poll();
  await engine.jump('1m');

  const refusal = { status: 409, detail: expect.stringContaining('timedOut') };
  await expect(consumers.heartbeat(talking)).rejects.toMatchObject(refusal);
  expect(await runs.get(silent.id)).toMatchObject({
    state: 'failed',
    attempts: [{ outcome: 'timedOut' }, { outcome: 'timedOut' }],
  });
});

it("keeps a consumer's timeout through an edit, and times out others while its job is locked", async () => {
  const { consumers, jobs, runs } = engine.client;
  const job = { handler: 'edited', timeout: '1m', retry: { attempts: 1 } };
  const [edited, other] = await jobs.createMany([job, job]);
  await eventually(async () => {
    await consumers.claim({ handlers: ['edited'], max: 2 });
    expect((await engine.api.get('/runs?handler=edited&state=running')).items).toHaveLength(2);
  });
  const statesAfter = async (duration: string) => {
    await engine.jump(duration);
    // The first call may only join a look that began before the jump.
    await engine.get(ConsumerTimeouts).runOnce();
    await engine.get(ConsumerTimeouts).runOnce();
    return [(await runs.get(edited.runId)).state, (await runs.get(other.runId)).state];
  };

  await engine.api.patch(`/jobs/${edited.id}`, { timeout: '1s' });
  expect(await statesAfter('30s')).toEqual(['running', 'running']);

  const finish = vi.spyOn(engine.get(Leases), 'finish');
  const { client } = await connect(engine.databaseUrl);
  await client.query(`BEGIN; SELECT FROM tminus.jobs WHERE id = ${edited.id} FOR UPDATE`);
  expect(await statesAfter('30s').finally(() => client.end())).toEqual(['running', 'failed']);
  expect(finish).not.toHaveBeenCalled();
  await engine.api.runIn('failed', edited.runId);
});

it('loads the wake-ups of runs when they come near', async () => {
  const add = vi.spyOn(engine.get(TimerQueue), 'add');
  const instants = ['1h', '1h 1s', '1h 45s'].map((delay) => Date.parse(engine.in(delay)));
  const loaded = async () => {
    await engine.get(TimerLoader).runOnce();
    return add.mock.calls.flatMap(([wakeUps]) => wakeUps).filter(({ at }) => at >= instants[0]);
  };
  for (const at of instants) await engine.api.post('/jobs', { handler: 'ok', schedule: { at } });
  expect(await loaded()).toEqual([]);

  await engine.advance('56m');

  const wakeUps = instants.map((at) => ({ queue: 'ok', at }));
  await eventually(async () => expect(await loaded()).toEqual(expect.arrayContaining(wakeUps)));
  add.mockRestore();
});

it('takes a step of retiming through its rows again when the rules have changed', async () => {
  const seen = [];
  engine.get(Retiming).register('probe', async (afterId) => {
    seen.push(afterId);
    return afterId === '0' ? '7' : undefined;
  });
  await engine.advance();
  await engine.advance();
  expect(seen).toEqual(['0', '7']);

  await engine.get(Retiming).restart();
  await engine.advance();

  expect(seen).toEqual(['0', '7', '0', '7']);
});

it("drops a chart's counts once they have left it", async () => {
  const minuteTallies = () =>
    engine.sql('SELECT FROM tminus.run_tallies WHERE step_ms <= 60000 LIMIT 1');
  await engine.api.post('/jobs', { handler: 'ok' });
  await engine.advance();
  expect(await minuteTallies()).toHaveLength(1);

  await engine.advance('90m');

  expect(await minuteTallies()).toEqual([]);
});

it('forgets a process that wrote secrets without a key, once it is gone', async () => {
  const keyless = () => engine.sql('SELECT FROM tminus.secret_key_uses WHERE key_id IS NULL');
  await engine.sql(
    "INSERT INTO tminus.secret_key_uses (id, alive_until) VALUES (gen_random_uuid(), now() + interval '1 day')",
  );
  await engine.advance();
  expect(await keyless()).toHaveLength(1);

  await engine.sql('UPDATE tminus.secret_key_uses SET alive_until = now() WHERE key_id IS NULL');
  await engine.advance();

  expect(await keyless()).toEqual([]);
});

it('takes back an executor that is up again, and stands in for it among the workers', async () => {
  const address = http.url('/');
  await engine.api.put('/groups/billing', { destination: 'executors', addresses: [address] });
  await engine.get(ExecutorDirectory).drop(address);

  await engine.advance();
  await engine.advance();

  expect(await engine.sql('SELECT FROM tminus.xxl_down_addresses')).toEqual([]);
  const listed = "SELECT FROM tminus.workers WHERE name LIKE 'xxl-job%' AND alive_until > now()";
  expect(await engine.sql(listed)).toHaveLength(1);
});

it("mails a job's alarm address once about an attempt that failed on an executor", async () => {
  await engine.api.put('/channels/mail', smtp.channel);
  const { runId } = await engine.api.post('/jobs', { handler: 'ok', description: 'Invoices' });
  await engine.sql(
    `INSERT INTO tminus.xxl_dispatches (run_id, attempt, job_number, retries_left, outcome,
       triggered_at, probed_at, vouched_at, alarm_email)
     VALUES ($1, 1, 7, 0, 'failed', now(), now(), now(), 'ops@example.com')`,
    [runId],
  );

  await engine.advance('1m');

  expect(smtp.mailsTo('ops@example.com')).toMatchObject([{ subject: 'Job 7 failed: Invoices' }]);
});
