import { eventually, useTminus } from './support';

// With the sweep off, only a BullMQ delayed job can start a run.
const env = { TMINUS_SWEEP_INTERVAL: '0s', TMINUS_TIMER_HORIZON: '5s' };

describe.each([
  ['Redis', true],
  ['PostgreSQL', false],
])('firing through BullMQ on %s, with no sweep', (_name, redis) => {
  const cluster = useTminus({ redis, env });

  it('runs a reminder once, at the start time minus N', async () => {
    const dueAt = Date.now() + 1500;
    const job = await cluster.api.post('/jobs', {
      handler: 'work',
      payload: { log: ['Stand-up'] },
      schedule: { startTime: dueAt + 15 * 60_000, before: '15m' },
    });
    expect(job).toMatchObject({ state: 'active', nextRunAt: new Date(dueAt).toISOString() });

    const run = await cluster.api.runIn('succeeded', job.runId);

    expect(run).toMatchObject({ dueAt: job.nextRunAt, attempt: 1, result: job.payload });
    expect(await cluster.api.logOf(run.id)).toEqual(['Stand-up']);
    expect(cluster.recorded(job)).toMatchObject([{ id: run.id, dueAt }]);
    expect(cluster.recorded(job)[0].at).toBeGreaterThanOrEqual(dueAt);
    expect(await cluster.api.get(`/jobs/${job.id}`)).toMatchObject({
      state: 'finished',
      nextRunAt: null,
    });
  });

  it('registers the delayed job of a run only when it comes within the horizon', async () => {
    const far = await cluster.api.post('/jobs', { handler: 'work', schedule: { delay: '30d' } });
    const near = await cluster.api.post('/jobs', {
      handler: 'work',
      schedule: { delay: '6500ms' },
    });

    // With no sweep, it starts only if it has been given its delayed job by then.
    await cluster.api.runIn('succeeded', near.runId);
    await eventually(async () =>
      expect(await cluster.api.get(`/runs/${far.runId}`)).toMatchObject({
        state: 'pending',
        timerRegistered: false,
      }),
    );
  });

  it('shows that a near run has its delayed job', async () => {
    const create = () =>
      cluster.api.post('/jobs', { handler: 'nobody', schedule: { delay: '4s' } });
    let job = await create();

    await eventually(async () => {
      // A delayed job is gone once it is due, which a slow machine may let happen.
      if (Date.now() > Date.parse(job.nextRunAt)) job = await create();
      expect(await cluster.api.get(`/runs/${job.runId}`)).toMatchObject({ timerRegistered: true });
    });
  });

  it('runs every job that is added to an instant while that instant is firing', async () => {
    const at = Date.now() + 500;
    const jobs = [];
    while (Date.now() < at + 300 || jobs.length < 3) {
      jobs.push(await cluster.api.post('/jobs', { handler: 'work', schedule: { at } }));
    }
    for (const job of jobs) await cluster.api.runIn('succeeded', job.runId);
    expect(jobs.map((job) => cluster.recorded(job).length)).toEqual(jobs.map(() => 1));
  });

  it('wakes for retries and for the occurrences of a recurring job', async () => {
    const flaky = await cluster.api.post('/jobs', {
      handler: 'work',
      payload: { failUntil: 1 },
      retry: { delay: '400ms' },
    });
    const recurring = await cluster.api.post('/jobs', {
      handler: 'work',
      schedule: { every: '1s' },
    });

    expect(await cluster.api.runIn('succeeded', flaky.runId)).toMatchObject({ attempt: 2 });
    await eventually(() => cluster.recorded(recurring).length >= 3);
    await cluster.api.delete(`/jobs/${recurring.id}`);
  });
});
