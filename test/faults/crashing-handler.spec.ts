import { HANDLERS, useCluster } from '../support';

const cluster = useCluster({ env: { TMINUS_LEASE: '3s' } });

it('runs out of attempts, and does not fail the runs that were in its process', async () => {
  await cluster.host('admin', { TMINUS_LEASE: '1s' });
  const { items } = await cluster.api.post('/jobs/bulk', {
    jobs: [{ crash: true }, { sleepMs: 700 }, { sleepMs: 700 }].map((payload) => ({
      handler: 'work',
      payload,
      retry: { attempts: 1 },
    })),
  });
  const [culprit, ...neighbours] = items;

  for (let crashes = 0; crashes < 5; crashes++) {
    expect(await cluster.spawn(['worker', '--handlers', HANDLERS]).exited).toBeNull();
    await cluster.sql("UPDATE tminus.runs SET lease_expires_at = now() WHERE state = 'running'");
  }
  await cluster.host('worker');

  const run = await cluster.api.runIn('failed', culprit.runId);
  expect(run).toMatchObject({ attempt: 5, error: expect.stringContaining('5 lost leases') });
  for (const { runId } of neighbours) await cluster.api.runIn('succeeded', runId);
});
