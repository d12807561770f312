import { eventually, useCluster } from '../support';

const cluster = useCluster();

it('takes over the run of a killed worker within 45 s, on default settings', async () => {
  const [, doomed] = await Promise.all([cluster.admin(), cluster.worker()]);
  const job = await cluster.api.post('/jobs', { handler: 'work', payload: { hang: true } });
  await eventually(() => cluster.recorded(job).length === 1);

  const killedAt = Date.now();
  await doomed.stop('SIGKILL');
  await cluster.worker();

  await eventually(() => cluster.recorded(job).length === 2, 60_000);
  const [first, second] = cluster.recorded(job);
  process.stdout.write(`Take-over: ${second.at - killedAt} ms after the kill\n`);
  expect(second.id).toBe(first.id);
  expect(second.at - killedAt).toBeLessThan(45_000);
});
