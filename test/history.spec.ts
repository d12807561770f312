import { Client } from 'pg';
import { ageRuns, archived, eventually, useTminus } from './support';

const cluster = useTminus();
// At 03:00 it would purge what a test is about to count.
beforeAll(() => cluster.api.post('/jobs/key:clearJobHandler/stop'));
const create = (job: object) => cluster.api.post('/jobs', { handler: 'work', ...job });
const idsOf = async (query: Record<string, string>) =>
  (await cluster.api.get(`/runs?${new URLSearchParams(query)}`)).items.map(({ id }) => id);
const outcomesOf = async (group: string) =>
  (await cluster.api.get(`/overview?group=${group}`)).outcomes;

async function clean(payload?: object) {
  const run = await cluster.api.post('/jobs/key:clearJobHandler/trigger', { payload });
  return (await cluster.api.runIn('succeeded', run.id)).result;
}

/** Does `work` while another session holds the locks that pg_dump takes. */
async function duringBackup(work: () => Promise<void>) {
  const holder = new Client(cluster.databaseUrl);
  await holder.connect();
  try {
    await holder.query('BEGIN; LOCK TABLE tminus.run_history IN ACCESS SHARE MODE');
    await work();
  } finally {
    await holder.end();
  }
}

describe('a search for runs', () => {
  const later = { schedule: { delay: '1h' } };
  const order = (group: string) => ({
    group,
    key: 'cancel-order-4711',
    description: 'Unpaid Café order',
    payload: { email: 'ann@example.com', note: '张伟的订单已退款', cc: 'bob@example.org' },
  });
  let open, ended;

  beforeAll(async () => {
    open = await create({ ...order('open'), ...later });
    ended = await create({ ...order('ended'), schedule: { delay: '0s', timeZone: 'Asia/Tokyo' } });
    await cluster.api.runIn('succeeded', ended.runId);
    await archived(cluster);
    await clean({ olderThan: '0s' });
  });

  it.each([
    '4711',
    'order 4711',
    '4711  ORDER',
    'Order #4711?',
    '４７１１',
    'cancel-order-4711',
    'café',
    '"café order"',
    'ann@example.com',
    '张伟',
    '退款，张伟',
    '订单4711',
  ])('finds open runs and those of purged jobs by %s', async (search) => {
    expect(await idsOf({ search })).toEqual([ended.runId, open.runId]);
  });

  it.each(['471', 'order 4712', 'bob@example.com', '伟张', '"order café"', 'email'])(
    'finds neither by %s',
    async (search) => {
      expect(await idsOf({ search })).toEqual([]);
    },
  );

  it('pages through a word that is common in an older partition', async () => {
    await cluster.sql("SELECT tminus.add_history_partition(now() - interval '9 days', 1)");
    await cluster.sql(
      `INSERT INTO tminus.run_history
       SELECT copy.* FROM tminus.run_history run, unnest(ARRAY(SELECT generate_series(1, 600)) || 9000) n,
         jsonb_populate_record(run, jsonb_build_object('id', 1e9 + n, 'job_id', 0, 'search', 'plum',
           'finished_at', CASE WHEN n < 9000 THEN now() - interval '9 days' ELSE run.finished_at END)) copy
       WHERE run.id = $1`,
      [ended.runId],
    );

    const first = await idsOf({ search: 'plum', limit: '2' });
    const second = await idsOf({ search: 'plum', limit: '2', cursor: first[1] });
    await cluster.sql('DELETE FROM tminus.run_history WHERE job_id = 0');

    expect([...first, ...second].map((id) => id - 1e9)).toEqual([9000, 600, 599, 598]);
  });

  it('refuses a search with no word', async () => {
    const { status, body } = await cluster.api.send('GET', '/runs?search=%25');

    expect([status, body.detail]).toEqual([400, 'search: must have a letter or a digit']);
  });

  it("shows a purged job's zone and description", async () => {
    expect((await cluster.api.send('GET', `/jobs/${ended.id}`)).status).toBe(404);
    expect(await cluster.api.get(`/runs/${ended.runId}`)).toMatchObject({
      timeZone: 'Asia/Tokyo',
      description: 'Unpaid Café order',
    });
  });

  it('finds jobs by several words too', async () => {
    const { items } = await cluster.api.get('/jobs?search=4711+unpaid');

    expect(items).toMatchObject([{ id: open.id }]);
  });

  it("goes by a run's own payload, and never by a secret", async () => {
    const payload = { url: 'https://hooks.example/walnut', headers: { authorization: 'hazelnut' } };
    const hook = await create({
      handler: 'httpJobHandler',
      description: 'Pecan',
      payload,
      ...later,
    });
    const job = await create({ schedule: { manual: true }, payload: 'almond' });
    const run = await cluster.api.post(`/jobs/${job.id}/trigger`, { payload: 'cashew' });
    await cluster.api.runIn('succeeded', run.id);
    await cluster.api.delete(`/jobs/${hook.id}`);
    expect(await idsOf({ search: 'pecan' })).toEqual([hook.runId]);
    await archived(cluster);

    expect(await idsOf({ search: 'pecan hooks' })).toEqual([hook.runId]);
    expect(await idsOf({ search: 'hazelnut' })).toEqual([]);
    expect(await idsOf({ search: 'cashew' })).toEqual([run.id]);
    expect(await idsOf({ search: 'almond' })).toEqual([]);
  });
});

describe('a run that moves', () => {
  it('is listed once at every moment', async () => {
    const jobs = Array(300).fill({ handler: 'work', group: 'moving' });
    const { items } = await cluster.api.post('/jobs/bulk', { jobs });
    const ids = items.map(({ runId }) => runId).reverse();
    const lists = [];

    await eventually(async () => {
      const [{ count }] = await cluster.sql(
        'SELECT count(*)::integer FROM tminus.runs WHERE id = ANY ($1)',
        [ids],
      );
      lists.push(await idsOf({ group: 'moving', limit: '1000' }));
      return count === 0;
    });

    for (const list of lists) expect(list).toEqual(ids);
  });

  it('comes back for a retry, with its attempts and its log', async () => {
    const { runId } = await create({ payload: { failUntil: 1, final: true, log: ['line'] } });
    await cluster.api.runIn('failed', runId);
    await archived(cluster);

    await cluster.api.post(`/runs/${runId}/retry`);

    const { attempts } = await cluster.api.runIn('succeeded', runId);
    expect(attempts).toMatchObject([{ outcome: 'failed' }, { outcome: 'succeeded' }]);
    expect(await cluster.api.logOf(runId)).toEqual([
      'line',
      expect.stringContaining('Failure 1'),
      'line',
    ]);
  });

  it('counts as failed even if it is retried before it has moved', async () => {
    await archived(cluster);
    const { runId } = await create({ group: 'quick', schedule: { delay: '1h' } });

    // The trigger keeps the run from moving.
    await cluster.sql(
      `CREATE FUNCTION refuse() RETURNS trigger LANGUAGE plpgsql AS $$ BEGIN RAISE 'not yet'; END $$;
       CREATE TRIGGER refuse BEFORE DELETE ON tminus.runs EXECUTE FUNCTION refuse();
       UPDATE tminus.runs SET state = 'failed', finished_at = now() WHERE id = ${runId}`,
    );
    await cluster.api.post(`/runs/${runId}/retry`);
    await cluster.sql('DROP TRIGGER refuse ON tminus.runs');
    await archived(cluster);

    expect(await outcomesOf('quick')).toMatchObject({ failed: 1 });
  });

  it('is not counted again if an earlier version has counted it', async () => {
    const { runId } = await create({ group: 'upgraded', schedule: { delay: '1h' } });
    await cluster.sql(
      "UPDATE tminus.runs SET state = 'failed', finished_at = now(), is_reported = true WHERE id = $1",
      [runId],
    );
    await archived(cluster);

    expect(await idsOf({ group: 'upgraded', state: 'failed' })).toEqual([runId]);
    expect(await outcomesOf('upgraded')).toMatchObject({ failed: 0 });
  });

  it('stays one run as a missed stretch grows, and each occurrence counts once', async () => {
    const { gate, release } = cluster.newGate();
    const job = await create({ group: 'slow', schedule: { every: '1s' }, payload: { gate } });
    const missed = async () => (await cluster.api.get('/runs?group=slow&state=missed')).items;
    // A worker that is late for the first occurrence leaves a stretch of another kind before it.
    const isOverlap = ({ reason }) => reason.includes('still running');
    await eventually(async () => (await missed()).find(isOverlap)?.missed.count >= 2);
    await cluster.api.post(`/jobs/${job.id}/stop`);
    release();
    await archived(cluster);

    const stretches = await missed();
    expect(stretches.filter(isOverlap)).toHaveLength(1);
    expect(await outcomesOf('slow')).toMatchObject({
      missed: stretches.reduce((sum, run) => sum + run.missed.count, 0),
    });
  });

  it('still keeps its occurrence from getting a second run', async () => {
    const insert = (state: string, finishedAt: string) =>
      cluster.sql(
        `INSERT INTO tminus.runs (job_id, group_id, handler, queue, payload, priority, origin, exclusive,
           state, due_at, available_at, finished_at)
         VALUES (0, 1, 'nobody', 'nobody', 'null', 0, 'recurring', true, '${state}', 'epoch', 'epoch', ${finishedAt})
         RETURNING id`,
      );
    await insert('succeeded', 'now()');
    await archived(cluster);

    expect(await insert('pending', 'NULL')).toEqual([]);
  });
});

describe('old history', () => {
  async function endedAgo(key: string, interval: string) {
    const { runId } = await create({ key, payload: { failUntil: 1, final: true, log: ['line'] } });
    await cluster.api.runIn('failed', runId);
    await ageRuns(cluster, interval, key);
    return runId;
  }
  const traces = (runId: string) =>
    cluster.sql(
      `SELECT FROM tminus.runs_view WHERE id = $1
       UNION ALL SELECT FROM tminus.attempts WHERE run_id = $1
       UNION ALL SELECT FROM tminus.run_logs WHERE run_id = $1`,
      [runId],
    );
  const oldPartitions = () =>
    cluster.sql("SELECT FROM tminus.history_partitions WHERE ends_at < now() - interval '30 days'");

  it('is paged by id, whichever partition holds a run', async () => {
    const ids = [];
    for (const days of [1, 3, 2]) ids.unshift(await endedAgo(`paged-${days}`, `${days} days`));
    const page = (cursor = '') => cluster.api.get(`/runs?search=paged&limit=2${cursor}`);

    const first = await page();
    const second = await page(`&cursor=${first.nextCursor}`);

    expect([...first.items, ...second.items].map(({ id }) => id)).toEqual(ids);
    expect(second.nextCursor).toBeNull();
  });

  it('goes at the retention, with its attempts and logs, though a backup keeps its partition', async () => {
    const dropped = await endedAgo('dropped', '40 days');
    const deleted = await endedAgo('deleted', '30 days 1 minute');
    const kept = await endedAgo('kept', '29 days 23 hours');

    await duringBackup(async () => {
      expect(await clean()).toMatchObject({ runs: 2 });
      expect(await oldPartitions()).not.toEqual([]);
    });

    expect([...(await traces(dropped)), ...(await traces(deleted))]).toEqual([]);
    expect(await traces(kept)).toHaveLength(4);
  });

  it('goes by whole partitions otherwise', async () => {
    const runId = await endedAgo('whole', '50 days');

    expect(await clean()).toMatchObject({ runs: 1 });

    expect([...(await traces(runId)), ...(await oldPartitions())]).toEqual([]);
  });

  it('gets a partition for any year, during a backup too', async () => {
    const { runId } = await create({ schedule: { delay: '1h' } });

    await duringBackup(async () => {
      await cluster.sql(
        "UPDATE tminus.runs SET state = 'cancelled', finished_at = '2400-02-29' WHERE id = $1",
        [runId],
      );
      await archived(cluster);
    });

    expect((await cluster.api.get(`/runs/${runId}`)).finishedAt).toMatch(/^2400-02-2/);
  });
});
