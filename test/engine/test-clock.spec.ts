import { PassThrough } from 'node:stream';
import { connect, createThrowawayDatabase, prepareDatabase, writeBackup } from '#platform/database';
import { Settings } from '#platform/settings';
import { query, useCluster } from '../support';

const START = '2027-03-01T09:00:00.000Z';

describe('a real database', () => {
  const cluster = useCluster({ empty: true });

  it('gets no test clock, by the setting or by the routes', async () => {
    const api = await cluster.host('admin');
    const settings = new Settings({ DATABASE_URL: cluster.databaseUrl, TMINUS_TEST_CLOCK: START });

    await expect(prepareDatabase(settings)).rejects.toThrow(/^TMINUS_TEST_CLOCK: .* real time/);
    expect((await api.send('GET', '/test-clock')).status).toBe(409);
    expect((await api.send('POST', '/test-clock/advance', { by: '1h' })).status).toBe(409);
    expect(
      await query(cluster.databaseUrl, 'SELECT tminus.now() = tminus.real_now() AS "isReal"'),
    ).toEqual([{ isReal: true }]);
  });
});

describe('a database that was made with TMINUS_TEST_CLOCK', () => {
  const cluster = useCluster({ empty: true });

  it('has one clock for all its processes, whatever their settings', async () => {
    const first = await cluster.host('admin', { TMINUS_TEST_CLOCK: START });
    const [second] = await Promise.all([
      cluster.host('admin', { TMINUS_TEST_CLOCK: '2030-01-01T00:00Z' }),
      cluster.worker(),
    ]);
    await first.post('/test-clock/advance', { by: '1h' });
    const job = await second.post('/jobs', {
      handler: 'msgJobHandler',
      payload: { text: 'Hello' },
      schedule: { delay: '1d' },
    });

    await first.post('/test-clock/advance', { by: '2d' });

    expect(await second.runsOf(job)).toMatchObject([
      { state: 'succeeded', startedAt: '2027-03-02T10:00:00.000Z' },
    ]);
    expect(await second.get('/test-clock')).toEqual({ now: '2027-03-03T10:00:00.000Z' });
  });

  it('is refused a backup, which could not be restored', async () => {
    const { client } = await connect(cluster.databaseUrl);
    const writing = writeBackup(client, new PassThrough().resume()).finally(() => client.end());

    await expect(writing).rejects.toThrow('has a test clock');
  });
});

it("makes the kit's database on a server whose address is a socket with no host", async () => {
  const { url, remove } = await createThrowawayDatabase(
    process.env.TEST_POSTGRES_URL.replace(/@[^/]+/, '@'),
  );

  expect(await query(url, 'SELECT current_database() AS name').finally(remove)).toEqual([
    { name: expect.stringMatching(/^tminus_test_/) },
  ]);
});
