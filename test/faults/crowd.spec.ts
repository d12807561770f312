import { eventually, useCluster } from '../support';
import { check } from './support/checker';
import { useTraffic } from './support/traffic';

const cluster = useCluster({ redis: true });
const startTraffic = useTraffic(cluster);

it('two admins and three workers run 5,000 one-shots and a per-second cron exactly once', async () => {
  const [first, second] = await Promise.all([
    cluster.host('admin'),
    cluster.host('admin'),
    cluster.worker(),
    cluster.worker(),
    cluster.worker(),
  ]);
  const traffic = startTraffic(() => [first, second]);
  const cron = await first.post('/jobs', {
    handler: 'work',
    schedule: { cron: '* * * * * ?', timeZone: 'UTC' },
    overlap: 'allow',
  });

  // Half are due at one instant, and half at different milliseconds.
  const start = Date.now() + 4000;
  const occurrences = Array.from({ length: 5000 }, (_, index) => ({
    key: `crowd-${index}`,
    dueAt: index % 2 ? start : start + index,
  }));
  for (let batch = 0; batch < 5; batch++) {
    const jobs = occurrences
      .slice(batch * 1000, (batch + 1) * 1000)
      .map(({ key, dueAt }) => ({ handler: 'work', key, schedule: { at: dueAt } }));
    await (batch % 2 ? first : second).post('/jobs/bulk', { jobs });
  }
  await eventually(async () => {
    const { items } = await first.get('/jobs?search=crowd-&state=active&limit=1');
    return items.length === 0;
  }, 60_000);
  // A stop cancels the occurrences that are still waiting, so only those up to now are owed.
  const firstTick = Date.parse(cron.nextRunAt);
  const owed = Array.from(
    { length: Math.max(7, (Date.now() - firstTick) / 1000) },
    (_, index) => firstTick + index * 1000,
  );
  const ticks = () => cluster.recorded(cron).filter(({ dueAt }) => dueAt <= owed.at(-1));
  await eventually(() => ticks().length >= owed.length);
  await second.post(`/jobs/${cron.id}/stop`);

  const crowd = cluster.recorded().filter(({ key }) => key?.startsWith('crowd-'));
  expect(check(occurrences, crowd, [])).toEqual([]);
  expect(new Set(crowd.map(({ pid }) => pid)).size).toBe(3);
  expect((await traffic.verdict('Two admins, three workers')).faults).toEqual([]);

  expect(
    ticks()
      .map(({ dueAt }) => dueAt)
      .sort(),
  ).toEqual(owed);
  expect(ticks().filter(({ at, dueAt }) => at < dueAt)).toEqual([]);
});
