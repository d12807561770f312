import { resolve } from 'node:path';
import { eventually, freePort, useCluster } from '../support';
import { useTraffic } from './support/traffic';

const env = { TMINUS_LEASE: '5s' };
const outcomesOf = (run) => run.attempts.map(({ outcome }) => outcome);

function skewedBy(ms: number) {
  const preload = JSON.stringify(resolve('test/faults/support/skewed-clock.cjs'));
  return { TEST_CLOCK_SKEW_MS: `${ms}`, NODE_OPTIONS: `--require ${preload}` };
}

describe('under a stream of calls', () => {
  const cluster = useCluster({ redis: true, env });
  const startTraffic = useTraffic(cluster);

  it('keeps the promises through wrong clocks, kill -9 and SIGTERM', async () => {
    const [first, second, ahead, behind, doomed] = await Promise.all([
      // It is called after its death, so its port must not go to another test's server.
      cluster.admin({ TMINUS_PORT: `${await freePort()}` }),
      cluster.admin(skewedBy(30_000)),
      cluster.worker(skewedBy(30_000)),
      cluster.worker(skewedBy(-30_000)),
      cluster.worker(),
    ]);
    const traffic = startTraffic(() => [first.api, second.api]);
    await traffic.flows();

    await traffic.crash(doomed);
    await traffic.crash(first);
    await traffic.flows();

    expect(await ahead.stop()).toBe(0);
    await traffic.flows();

    await cluster.worker();
    await traffic.crash(behind);
    await traffic.flows();

    expect((await traffic.verdict('Process faults')).faults).toEqual([]);
  });
});

describe('a worker', () => {
  const cluster = useCluster({ env: { TMINUS_SHUTDOWN_GRACE: '4s' } });
  const create = (job: object) => cluster.api.post('/jobs', { handler: 'work', ...job });
  const SHORT_LEASE = { TMINUS_LEASE: '3s' };
  beforeAll(() => cluster.host('admin', SHORT_LEASE));

  it('that was paused past its lease cannot finish the run when it wakes', async () => {
    const paused = await cluster.worker(SHORT_LEASE);
    const { gate, release } = cluster.newGate();
    const job = await create({ payload: { gate } });
    await eventually(() => cluster.recorded(job).length === 1);
    paused.child.kill('SIGSTOP');
    await cluster.api.patch(`/jobs/${job.id}`, { payload: { sleepMs: 60_000 } });
    const heir = await cluster.worker({ TMINUS_SHUTDOWN_GRACE: '0s' });
    await eventually(() => cluster.recorded(job).length === 2);

    release();
    paused.child.kill('SIGCONT');
    expect(await paused.stop()).toBe(0);

    const run = await cluster.api.get(`/runs/${job.runId}`);
    expect([run.state, outcomesOf(run)]).toEqual(['running', ['lost', null]]);
    await cluster.api.delete(`/jobs/${job.id}`);
    await heir.stop();
  });

  it('on SIGTERM claims no more, finishes what it can, and hands back the rest', async () => {
    const worker = await cluster.worker();
    const slow = await create({ payload: { sleepMs: 60_000 }, retry: { attempts: 1 } });
    const { gate, release } = cluster.newGate();
    const quick = await create({ payload: { gate } });
    await eventually(() => cluster.recorded(quick).length + cluster.recorded(slow).length === 2);

    const exit = worker.stop();
    await worker.waitFor(/Stopping. Open attempts have 4 s to finish/);
    release();
    const late = await create({ schedule: { delay: '1s' } });

    expect(await exit).toBe(0);
    const runs = await Promise.all(
      [quick, slow, late].map(({ runId }) => cluster.api.get(`/runs/${runId}`)),
    );
    expect(runs.map((run) => [run.state, ...outcomesOf(run)])).toEqual([
      ['succeeded', 'succeeded'],
      ['pending', 'handedBack'],
      ['pending'],
    ]);
    expect(cluster.recorded(slow, 'AbortError')).toHaveLength(1);
  });
});
