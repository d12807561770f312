/** What goes wrong in the soak. Each fault has been mended, or is over, when it returns. */
import { eventually, HttpReceiver, sleep, SmtpReceiver } from '../../support';
import { LEASE_MS, type Rig } from './rig';
import type { Stream } from './stream';

type Fault = (rig: Rig, stream: Stream) => Promise<unknown>;

function times<Item>(length: number, itemAt: (index: number) => Item): Item[] {
  return Array.from({ length }, (_, index) => itemAt(index));
}

/**
 * The checker allows the repeat of a run that started in the last seconds before a crash. A result
 * that an outage kept unwritten is older than that, so such results are waited for.
 */
async function crashedWorker(rig: Rig, signal: NodeJS.Signals) {
  const unwritten = `
    SELECT id, handler, worker, started_at, lease_expires_at FROM tminus.runs
    WHERE state = 'running' AND handler = 'work' AND started_at < $1`;
  const lastOutage = new Date(rig.crashes.findLast(({ pid }) => pid === 0)?.at ?? 0);
  await eventually(
    async () => expect(await rig.cluster.sql(unwritten, [lastOutage])).toEqual([]),
    60_000,
  );
  const worker = rig.workers.shift();
  rig.crashes.push({ pid: worker.child.pid, at: Date.now() });
  worker.child.kill(signal);
  return worker;
}

/** A claim that has committed may have lost its answer. That allows no repeat: no process dies. */
function expectLostAnswers(rig: Rig): void {
  rig.crashes.push({ pid: 0, at: Date.now() });
}

async function endPostgres(rig: Rig, signal: NodeJS.Signals): Promise<void> {
  const startedAt = async () =>
    (await rig.cluster.sql('SELECT pg_postmaster_start_time()::text AS at'))[0].at;
  const before = await startedAt();
  rig.signalPostgres(signal);
  await eventually(async () => (await startedAt()) !== before, 120_000);
  expectLostAnswers(rig);
}

const BREAKDOWNS: Record<string, Fault> = {
  async 'a worker is killed'(rig) {
    await crashedWorker(rig, 'SIGKILL');
    await rig.addWorker();
  },
  async 'a worker is paused past its lease'(rig) {
    const frozen = await crashedWorker(rig, 'SIGSTOP');
    await Promise.all([rig.addWorker(), sleep(LEASE_MS + 1500)]);
    frozen.child.kill('SIGCONT');
    // The checker would allow whatever it repeated from now on, so it does not stay.
    await frozen.stop();
  },
  async 'a worker gets SIGTERM'(rig) {
    const worker = rig.workers.shift();
    const [exit] = await Promise.all([worker.stop(), rig.addWorker()]);
    if (exit !== 0) throw new Error(`It exited with ${exit}:\n${worker.output.slice(-4000)}`);
  },
  async 'an admin is killed'(rig) {
    await rig.admins.shift().stop('SIGKILL');
    await rig.addAdmin();
  },
  'PostgreSQL is restarted': (rig) => endPostgres(rig, 'SIGINT'),
  'PostgreSQL crashes': (rig) => endPostgres(rig, 'SIGQUIT'),
  async 'PostgreSQL is cut off'(rig) {
    rig.toPostgres.silence();
    await sleep(1000);
    rig.toPostgres.heal();
    expectLostAnswers(rig);
  },
  'Redis is flushed': async (rig) => rig.cluster.redis.command('FLUSHALL'),
  async 'Redis is restarted empty'(rig) {
    await rig.cluster.redis.kill();
    await rig.cluster.redis.start();
  },
  async 'Redis is cut off'(rig) {
    rig.toRedis.silence();
    await sleep(2000);
    rig.toRedis.heal();
  },
};

/** Has `count` jobs of the group `trouble` for two seconds, and then removes them. */
async function troubleJobs(stream: Stream, count: number, job: object): Promise<void> {
  await stream.call('POST', '/jobs/bulk', {
    jobs: times(count, () => ({ group: 'trouble', ...job })),
  });
  await sleep(2000);
  for (let cursor: string; cursor !== null;) {
    const filter = { group: 'trouble', cursor };
    cursor = (await stream.call('POST', '/job-matches', { action: 'remove', filter })).nextCursor;
  }
}

const TROUBLES: Record<string, Fault> = {
  async 'a group floods the handler, with many priorities'(_rig, stream) {
    const at = Date.now() + 1000;
    for (let batch = 0; batch < 8; batch++) {
      await stream.create((index) => ({
        group: 'flooder',
        at,
        priority: (batch % 4) * 500 + index - 1000,
      }));
    }
  },
  async 'a host hangs'(_rig, stream) {
    const host = await new HttpReceiver().start();
    const payload = { url: host.reply('/', () => undefined) };
    await troubleJobs(stream, 500, { handler: 'httpJobHandler', payload }).finally(() =>
      host.close(),
    );
  },
  async 'a mail server is slow'(_rig, stream) {
    const server = await new SmtpReceiver().start({
      onData: (mail, _session, done) => mail.resume().on('end', () => setTimeout(done, 100)),
    });
    await stream.call('PUT', '/channels/mail', server.channel);
    const payload = { channel: 'mail', to: 'ann@example.com', text: 'Hello' };
    await troubleJobs(stream, 500, { handler: 'msgJobHandler', payload }).finally(() =>
      server.close(),
    );
  },
  'a thousand crons fire every second': (_rig, stream) =>
    troubleJobs(stream, 1000, {
      handler: 'idle',
      schedule: { cron: '* * * * * ?', timeZone: 'UTC' },
    }),
  async 'a transaction holds ten jobs that others write, and their group is renamed'(rig, stream) {
    const jobs = times(10, () => ({
      handler: 'idle',
      group: 'tenant-0',
      schedule: { delay: '1d' },
    }));
    const ids = (await stream.call('POST', '/jobs/bulk', { jobs })).items.map(({ id }) => id);
    const { api } = rig.admins[0];
    let writes;
    await rig.inTransaction(async (client) => {
      await client.query('SELECT FROM tminus.jobs WHERE id = ANY ($1) FOR UPDATE', [ids]);
      writes = Promise.allSettled([
        ...ids.map((id) => api.send('POST', `/jobs/${id}/stop`)),
        api.send('PUT', '/groups/tenant-0', { title: `Tenant ${ids[0]}` }),
      ]);
      await sleep(2000);
    });
    await writes;
  },
  'a snapshot stays open': (rig) =>
    rig.inTransaction(async (client) => {
      await client.query('SET TRANSACTION ISOLATION LEVEL REPEATABLE READ');
      await client.query('SELECT count(*) FROM pg_class');
      await sleep(5000);
    }),
  'twelve people search': (rig) =>
    Promise.all(
      times(12, (index) => rig.admins[0].api.send('GET', `/runs?search=order+${4711 * index}`)),
    ),
  'the cleaner purges': (_rig, stream) =>
    // A job is kept for longer than any call on it is repeated.
    stream.call('POST', '/jobs/key:clearJobHandler/trigger', { payload: { olderThan: '3m' } }),
};

export const FAULTS = { ...BREAKDOWNS, ...TROUBLES };
