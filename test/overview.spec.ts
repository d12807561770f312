import { Api, eventually, useTminus } from './support';

const cluster = useTminus({ redis: true });
beforeAll(async () => {
  // At 03:00 its run would be counted too.
  await cluster.api.post('/jobs/key:clearJobHandler/stop');
});

const overviewOf = (group: string, period = 'day') =>
  cluster.api.get(`/overview?group=${group}&period=${period}`);

/** Stores `count` runs that ended `ago` before now. The nth of them started n ms late. */
async function insertEnded(group: string, state: string, count: number, ago: string) {
  const job = await cluster.api.post('/jobs', { handler: 'work', group, start: false });
  await cluster.sql(
    `INSERT INTO tminus.runs (job_id, group_id, handler, queue, payload, priority, origin, exclusive,
       state, attempt, reason, created_at, due_at, available_at, started_at, finished_at)
     SELECT id, group_id, handler, handler, 'null', 0, 'trigger', false,
       $2, 1, 'A reason', due, due, due, due + n * interval '1 ms', due + interval '1 minute'
     FROM tminus.jobs, generate_series(1, $3) n,
       date_trunc('second', now() - $4::interval - interval '1 minute') due
     WHERE id = $1`,
    [job.id, state, count, ago],
  );
}

describe('the overview', () => {
  it('counts each ended run once, before and after it is tallied, in the periods that hold it', async () => {
    await insertEnded('history', 'succeeded', 3000, '3 hours');
    await insertEnded('history', 'missed', 2, '10 minutes');
    await insertEnded('history', 'cancelled', 5, '10 minutes');
    await insertEnded('history', 'failed', 3, '3 days');
    await insertEnded('history', 'failed', 1, '9 days');
    await insertEnded('elsewhere', 'failed', 7, '10 minutes');

    await eventually(async () => {
      const { outcomes } = await overviewOf('history', 'week');
      expect(outcomes).toMatchObject({ succeeded: 3000, failed: 3, missed: 2, isPartial: false });
    });
    await eventually(async () => {
      const [{ sum }] = await cluster.sql(
        'SELECT sum(count)::integer FROM tminus.run_tallies WHERE step_ms = 10800000',
      );
      expect(sum).toBe(3012);
    });

    const { outcomes: day } = await overviewOf('history');
    expect(day).toMatchObject({ succeeded: 3000, failed: 0, missed: 2, isPartial: false });
    expect(day.steps).toHaveLength(48);
    expect(day.steps.map(({ succeeded }) => succeeded).filter(Boolean)).toEqual([3000]);
    expect(Math.abs(day.latenessP50Ms / 1500 - 1)).toBeLessThan(0.05);
    expect(Math.abs(day.latenessP99Ms / 2970 - 1)).toBeLessThan(0.05);

    const { outcomes: hour } = await overviewOf('history', 'hour');
    expect(hour).toMatchObject({ succeeded: 0, missed: 2, latenessP50Ms: null });
  });

  it('shows a failure at once, with its cause and the lateness of its first attempt', async () => {
    const job = await cluster.api.post('/jobs', {
      handler: 'work',
      group: 'fresh',
      key: 'invoice-7',
      payload: { failUntil: 2 },
      retry: { attempts: 2, delay: '1s' },
    });
    const run = await cluster.api.runIn('failed', job.runId);
    const lateness =
      Date.parse(run.startedAt) - Math.max(Date.parse(run.dueAt), Date.parse(run.createdAt));

    const { outcomes, failures } = await overviewOf('fresh');
    expect(outcomes).toMatchObject({ succeeded: 0, failed: 1 });
    expect(Math.abs(outcomes.latenessP50Ms - lateness)).toBeLessThanOrEqual(1 + lateness * 0.05);
    expect(failures).toMatchObject([
      { id: run.id, key: 'invoice-7', cause: expect.stringContaining('Failure 2') },
    ]);
  });

  it('lists the failures that it counts, also of a group that has been removed', async () => {
    await insertEnded('gone', 'failed', 1, '1 minute');
    const [job] = (await cluster.api.get('/jobs?group=gone')).items;
    await cluster.api.delete(`/jobs/${job.id}`);
    await cluster.api.delete('/groups/gone');

    expect(await overviewOf('gone')).toMatchObject({
      outcomes: { failed: 1 },
      failures: [{ group: 'gone' }],
    });
  });

  it('lists what fires next across handlers and priorities, and what nobody serves', async () => {
    const group = 'ahead';
    await cluster.api.post('/jobs/bulk', {
      jobs: [
        { group, key: 'third', handler: 'work', schedule: { delay: '3h' }, priority: 9 },
        { group, key: 'first', handler: 'work', schedule: { delay: '1h' } },
        { group, key: 'second', handler: 'other', schedule: { delay: '2h' } },
        { group, handler: 'nobodyHasThis' },
        { group, handler: 'nobodyHasThis', priority: 1 },
        { group: 'elsewhere', handler: 'nobodyHasThis' },
      ],
    });

    const { upcoming, due } = await overviewOf(group);
    expect(upcoming.runs.map(({ key }) => key)).toEqual(['first', 'second', 'third']);
    expect(upcoming.isPartial).toBe(false);
    expect(due).toMatchObject([
      { handler: 'nobodyHasThis', count: 2, isLowerBound: false, hasWorker: false },
    ]);
  });

  it('says so when a backlog is too long to read to its end', async () => {
    const job = await cluster.api.post('/jobs', { handler: 'flood', group: 'flood', start: false });
    await cluster.sql(
      `INSERT INTO tminus.runs (job_id, group_id, handler, queue, payload, priority, origin, exclusive, due_at, available_at)
       SELECT id, group_id, handler, handler, 'null', 0, 'trigger', false, due, due
       FROM tminus.jobs, generate_series(1, 10000),
         unnest(ARRAY[now() - interval '1 minute', now() + interval '30 minutes']) due
       WHERE id = $1`,
      [job.id],
    );

    const flood = await overviewOf('flood');
    expect(flood.due).toMatchObject([{ handler: 'flood', isLowerBound: true }]);
    expect(flood.upcoming.runs).toHaveLength(50);
    expect(flood.upcoming.isPartial).toBe(false);
    expect((await overviewOf('ahead')).upcoming.isPartial).toBe(true);
  });

  it('lists the live workers with their handlers and running runs', async () => {
    const job = await cluster.api.post('/jobs', { handler: 'work', payload: { sleepMs: 60_000 } });
    const { attempts } = await cluster.api.runIn('running', job.runId);

    expect((await cluster.api.get('/workers')).items).toMatchObject([
      { name: attempts[0].worker, handlers: expect.arrayContaining(['other', 'work']), running: 1 },
    ]);
  });

  it('shows a caller nothing of other groups, and lets it change nothing there', async () => {
    const grant = { name: 'ahead only', role: 'operator', groups: ['ahead'] };
    const api = new Api(cluster.api.url, (await cluster.api.post('/api-keys', grant)).key);

    const { outcomes, upcoming, due, failures } = await api.get('/overview?period=week');
    expect(outcomes).toMatchObject({ succeeded: 0, failed: 0, missed: 0 });
    expect(upcoming.runs.map(({ key }) => key)).toEqual(['first', 'second', 'third']);
    expect(due).toMatchObject([{ handler: 'nobodyHasThis', count: 2 }]);
    expect(failures).toEqual([]);
    expect((await api.get('/overview?group=history')).outcomes.succeeded).toBe(0);
    expect((await api.get('/workers')).items).toMatchObject([{ running: 0 }]);
    expect((await api.get('/job-matches')).count).toBe(5);
    expect((await api.post('/job-matches', { action: 'remove', filter: {} })).done).toHaveLength(5);
  });

  it('notices that Redis is away', async () => {
    const timers = async () => (await overviewOf('default')).timers;
    await eventually(async () =>
      expect(await timers()).toEqual({ backend: 'redis', isReachable: true }),
    );
    await cluster.redis.kill();
    await eventually(async () => expect((await timers()).isReachable).toBe(false));
  });
});

describe('acting on all matches', () => {
  const create = (group: string, count: number, fields = {}) =>
    cluster.api.post('/jobs/bulk', {
      jobs: Array.from({ length: count }, () => ({
        handler: 'work',
        group,
        schedule: { delay: '1h' },
        ...fields,
      })),
    });
  const countOf = async (query: string) => (await cluster.api.get(`/job-matches?${query}`)).count;
  const act = (action: string, filter: object) =>
    cluster.api.post('/job-matches', { action, filter });

  it('goes page by page through what was counted, and leaves later jobs alone', async () => {
    await create('paged', 5, { payload: { customer: 'Acme' } });
    await create('paged', 2, { payload: { customer: 'Globex' } });
    const counted = await cluster.api.get('/job-matches?group=paged&search=acme');
    await create('paged', 1, { payload: { customer: 'Acme' } });

    const pages = [];
    for (let { cursor } = counted; cursor !== null; cursor = pages.at(-1).nextCursor) {
      pages.push(await act('stop', { group: 'paged', search: 'acme', cursor, limit: 2 }));
    }

    expect(counted.count).toBe(5);
    expect(pages.map(({ done }) => done.length)).toEqual([2, 2, 1]);
    expect(await countOf('group=paged&state=stopped&search=acme')).toBe(5);
    expect(await countOf('group=paged&state=active')).toBe(3);
  });

  it('starts, triggers and removes, and skips the jobs that rule it out', async () => {
    const group = 'mixed';
    const { items: stopped } = await create(group, 2, { start: false });
    const { items: active } = await create(group, 1);
    await cluster.sql("UPDATE tminus.jobs SET owner = 'event:e' WHERE id = $1", [active[0].id]);

    expect(await act('start', { group })).toEqual({
      done: stopped.map(({ id }) => id),
      skipped: 1,
      nextCursor: null,
    });
    await act('trigger', { group });
    await eventually(() => [...stopped, ...active].every((job) => cluster.recorded(job).length));
    expect(await act('remove', { group })).toMatchObject({ skipped: 1 });
    expect((await cluster.api.get(`/jobs?group=${group}`)).items).toMatchObject([
      { id: active[0].id },
    ]);
  });

  it('leaves alone the jobs that came to match after the count', async () => {
    const { items } = await create('late', 3);
    const [early, stopped, finished] = items;
    await cluster.api.post(`/jobs/${early.id}/stop`);
    const { count, countedAt } = await cluster.api.get(
      '/job-matches?group=late&state=stopped,finished',
    );
    // An admin's reading of the database's clock may trail it a little.
    await eventually(async () => {
      await cluster.api.post(`/jobs/${stopped.id}/start`);
      return (await cluster.api.post(`/jobs/${stopped.id}/stop`)).updatedAt > countedAt;
    });
    await cluster.api.post(`/runs/${finished.runId}/cancel`);

    const filter = { group: 'late', state: ['stopped', 'finished'] };
    const result = await cluster.api.post('/job-matches', { action: 'remove', filter, countedAt });

    expect([count, result]).toMatchObject([1, { done: [early.id], skipped: 2 }]);
  });

  it('does not touch a job that it reports as skipped', async () => {
    const [job] = (await create('idle', 1, { handler: 'nobody', start: false })).items;
    const run = await cluster.api.post(`/jobs/${job.id}/trigger`);

    expect(await act('stop', { group: 'idle' })).toMatchObject({ done: [], skipped: 1 });
    expect(await act('remove', { key: 'clearJobHandler' })).toMatchObject({ done: [], skipped: 1 });
    expect(await cluster.api.get(`/runs/${run.id}`)).toMatchObject({ state: 'pending' });
  });

  it('refuses a call without a filter, or with a misspelt or empty one', async () => {
    const send = (body: object) => cluster.api.send('POST', '/job-matches', body);
    expect((await send({ action: 'remove' })).body).toMatchObject({ status: 400, field: 'filter' });
    expect((await send({ action: 'remove', filter: { stat: 'stopped' } })).body).toMatchObject({
      status: 400,
      field: 'filter.stat',
    });
    for (const search of [null, ' ']) {
      const { body } = await send({ action: 'remove', filter: { search } });
      expect(body).toMatchObject({ status: 400, field: 'filter.search' });
    }
  });
});

it('finds runs by the key of a job that is gone', async () => {
  const job = await cluster.api.post('/jobs', { handler: 'work', key: 'order 7/a' });
  await cluster.api.delete(`/jobs/${job.id}`);

  const { items } = await cluster.api.get(`/runs?key=${encodeURIComponent('order 7/a')}`);
  expect(items).toMatchObject([{ id: job.runId }]);
});

it.each([
  [{ cron: '0 0 11 ? * 4' }, /11:00.*星期三（Asia\/Shanghai）$/],
  [{ cron: '0 11 * * 4' }, /11:00.*星期四/],
  [{ every: '90m' }, /^每1小时.?30分钟$/],
  [{ startTime: '2097-07-16 16:11', before: '15m' }, /2097年7月16日.* 15:56:00.*开始前15分钟$/],
])('describes %j in Chinese', async (schedule, words) => {
  const { description } = await cluster.api.post('/schedules/preview', {
    schedule: { ...schedule, timeZone: 'Asia/Shanghai' },
    language: 'zh',
  });
  expect(description).toMatch(words);
});
