import { withKey } from '../support';
import { useEngine } from '../support/engine';

const engine = useEngine();
const create = (job: object) =>
  engine.api.post('/jobs', { handler: 'ok', schedule: { delay: '1m' }, ...job });

it.each([
  [{ handler: 'ok' }, [0, 0, 1]],
  [{ group: 'shop' }, [0, 1, 0]],
  [{ handler: 'ok', group: 'shop' }, [0, 1, 1]],
  [{}, [0, 0, 0]],
])('holds what %j covers until it is resumed', async (covered, calls) => {
  const jobs = [
    await create({ group: 'shop' }),
    await create({}),
    await create({ group: 'shop', handler: 'fail', payload: { times: 0 } }),
  ];
  const { items } = await engine.client.pauses.pause(covered);

  await engine.advance('1h');
  expect(items).toMatchObject([{ handler: null, group: null, ...covered }]);
  expect(jobs.map((job) => engine.timesOf(job).length)).toEqual(calls);
  expect(await engine.api.get(`/runs/${jobs[0].runId}`)).toMatchObject({
    attempt: 0,
    waiting: { code: 'paused', detail: `It was paused by ${items[0].pausedBy}` },
  });

  expect(await engine.client.pauses.resume(covered)).toEqual({ items: [] });
  await engine.advance();
  expect(jobs.map((job) => engine.timesOf(job).length)).toEqual([1, 1, 1]);
});

it('leaves limits and narrower pauses as they are', async () => {
  const limits = await engine.api.put('/limits/idle', { rate: { count: 5, per: '1m' } });
  await engine.client.pauses.pause({ handler: 'idle' });
  await engine.client.pauses.pause();

  const { items } = await engine.client.pauses.resume();

  expect(items).toMatchObject([{ handler: 'idle' }]);
  expect((await engine.api.get('/limits')).items).toEqual([limits]);
});

it('lets a caller who is limited to groups pause only those, and audits it', async () => {
  await create({ group: 'ours' });
  const api = await withKey(engine.api, 'operator', ['ours']);
  const statusOf = async (body: object) => (await api.send('POST', '/pause', body)).status;

  expect([
    await statusOf({}),
    await statusOf({ group: 'shop' }),
    await statusOf({ group: 'ours' }),
  ]).toEqual([403, 404, 200]);
  expect((await api.get('/audit')).items[0]).toMatchObject({
    action: 'firing.pause',
    group: 'ours',
  });
});

it('forgets the pauses of a group that is removed', async () => {
  await engine.api.put('/groups/closed', {});
  await engine.client.pauses.pause({ group: 'closed' });

  await engine.api.delete('/groups/closed');

  const { items } = await engine.client.pauses.list();
  expect(items.map(({ group }) => group)).not.toContain('closed');
});
