import { FinalError } from '#platform/handlers';
import { eventually } from '../support';
import { useEngine } from '../support/engine';

/** The functions that end the attempts of `held`, by their runs' ids. */
const ends = new Map();
const engine = useEngine({
  handlers: {
    held: (_payload, { id }) => new Promise((succeed, fail) => ends.set(id, { succeed, fail })),
    hang: (_payload, { signal }) =>
      new Promise((resolve) => signal.addEventListener('abort', resolve)),
  },
});
const create = (job: object) =>
  engine.api.post('/jobs', { handler: 'ok', schedule: { delay: '1h' }, ...job });
const statesOf = async (job) => (await engine.api.runsOf(job)).map(({ state }) => state);

it('retries with a wait that doubles, and then fails', async () => {
  const job = await create({ handler: 'fail', retry: { attempts: 3, delay: '10m' } });

  await engine.advance('2h');

  const [first, second, third] = engine.timesOf(job).map((time) => Date.parse(time) / 60_000);
  expect([Math.floor((second - first) / 10), Math.floor((third - second) / 10)]).toEqual([1, 2]);
  expect(await statesOf(job)).toEqual(['failed']);
});

it('gives a failed run fresh attempts', async () => {
  const job = await create({ handler: 'fail', payload: { times: 1 }, retry: { attempts: 1 } });
  await engine.advance('1h');

  await engine.api.post(`/runs/${job.runId}/retry`);
  await engine.advance();

  expect(await engine.api.runsOf(job)).toMatchObject([{ state: 'succeeded', attempt: 2 }]);
});

it('moves a run with its job', async () => {
  const job = await create({});
  const at = engine.in('3h');
  await engine.api.patch(`/jobs/${job.id}`, { schedule: { at } });

  await engine.advance('4h');

  expect(engine.timesOf(job)).toEqual([at]);
});

it('runs nothing of a stopped job, until it is started', async () => {
  const job = await create({ schedule: { cron: '0 * * * *', timeZone: 'UTC' } });
  await engine.api.post(`/jobs/${job.id}/stop`);
  await engine.advance('3h');
  expect(engine.timesOf(job)).toEqual([]);

  await engine.api.post(`/jobs/${job.id}/start`);
  await engine.advance('2h');

  expect(engine.timesOf(job)).toHaveLength(2);
  await engine.api.delete(`/jobs/${job.id}`);
});

it('triggers a run beside the scheduled one', async () => {
  const times = [engine.now, engine.in('1h')];
  const job = await create({});
  await engine.api.post(`/jobs/${job.id}/trigger`);

  await engine.advance('1h');

  expect(engine.timesOf(job)).toEqual(times);
});

it('lists a triggered run under the handler that it keeps', async () => {
  const job = await create({ handler: 'nobody', start: false });
  await engine.api.post(`/jobs/${job.id}/trigger`);
  await engine.api.patch(`/jobs/${job.id}`, { handler: 'ok' });

  expect((await engine.api.get('/upcoming?handler=nobody')).items).toMatchObject([
    { handler: 'nobody' },
  ]);
});

it('cancels a pending run, and the run of a removed job', async () => {
  const [cancelled, removed] = [await create({}), await create({})];
  await engine.api.post(`/runs/${cancelled.runId}/cancel`);
  await engine.api.delete(`/jobs/${removed.id}`);

  await engine.advance('2h');

  for (const job of [cancelled, removed]) expect(await statesOf(job)).toEqual(['cancelled']);
});

it('names the occurrence after a cancelled one as the next', async () => {
  const second = engine.in('2h');
  const job = await create({ schedule: { every: '1h' } });

  await engine.api.post(`/runs/${job.runId}/cancel`);

  expect(await engine.api.get(`/jobs/${job.id}`)).toMatchObject({ nextRunAt: second });
  const edited = await engine.api.patch(`/jobs/${job.id}`, { description: 'Hourly' });
  expect(edited.nextRunAt).toBe(second);
  await engine.advance('2h');
  expect(engine.timesOf(job)).toEqual([second]);
  await engine.api.delete(`/jobs/${job.id}`);
});

it('cancels a running run', async () => {
  const job = await create({ handler: 'hang', schedule: undefined });
  await engine.api.runIn('running', job.runId);

  await engine.api.post(`/runs/${job.runId}/cancel`);
  await engine.advance();

  expect(await statesOf(job)).toEqual(['cancelled']);
});

it('lets a run that was retried by hand go on past its expiry, whatever is edited', async () => {
  const retry = { attempts: 5, delay: '10m' };
  const job = await create({ handler: 'fail', payload: { times: 2 }, expiresAfter: '5m', retry });
  await engine.advance('2h');
  await engine.api.post(`/runs/${job.runId}/retry`);
  await engine.advance();

  await engine.api.patch(`/jobs/${job.id}`, { description: 'Looked into' });
  await engine.advance('1h');

  expect(await engine.api.runsOf(job)).toMatchObject([{ state: 'succeeded', attempt: 3 }]);
});

describe('a change to a job whose run is running', () => {
  const before = { handler: 'held', payload: { amount: 10 }, tags: ['old'] };
  const after = { handler: 'ok', payload: { amount: 99 }, tags: ['new'] };

  async function changeWhileRunning(fields = {}, changes = {}) {
    const job = await create({ ...before, schedule: undefined, ...fields });
    const end = await eventually(() => ends.get(job.runId) ?? false);
    await engine.api.patch(`/jobs/${job.id}`, { ...after, ...changes });
    return { job, ...end };
  }

  it.each([
    ['succeed', 'succeeded'],
    ['fail', 'failed'],
  ])('leaves in the history what the last attempt was given: %s', async (how, state) => {
    const { job, [how]: end } = await changeWhileRunning({ retry: { attempts: 1 } });

    end();
    await engine.advance();

    expect(await engine.api.runsOf(job)).toMatchObject([{ state, ...before }]);
  });

  it('reaches the next attempt', async () => {
    const { job, fail } = await changeWhileRunning();

    fail(new Error('It went wrong'));
    await engine.advance('1h');

    expect(engine.calls.filter(({ run }) => run.jobId === job.id)).toMatchObject([
      { handler: 'held', payload: before.payload },
      { handler: 'ok', payload: after.payload },
    ]);
    expect(await engine.api.runsOf(job)).toMatchObject([{ state: 'succeeded', ...after }]);
  });

  it.each([
    [1, 2, { state: 'succeeded', attempt: 2, ...after }],
    [2, 1, { state: 'failed', attempt: 1, ...before }],
  ])('decides on the retry, from %d attempts to %d', async (from, to, run) => {
    const { job, fail } = await changeWhileRunning(
      { retry: { attempts: from } },
      { retry: { attempts: to } },
    );

    fail(new Error('It went wrong'));
    await engine.advance('1h');

    expect(await engine.api.runsOf(job)).toMatchObject([run]);
  });

  it('gives no retry to a failure that is final', async () => {
    const { job, fail } = await changeWhileRunning({}, { retry: { attempts: 9 } });

    fail(new FinalError('It cannot work'));
    await engine.advance('1h');

    expect(await engine.api.runsOf(job)).toMatchObject([{ state: 'failed', attempt: 1 }]);
  });

  it("keeps the attempt's place in its handler's limit", async () => {
    await engine.api.put('/limits/held', { concurrency: 1 });
    const { succeed } = await changeWhileRunning();
    const next = await create({ handler: 'held', schedule: undefined });

    expect(await engine.api.runsOf(next)).toMatchObject([{ waiting: { code: 'limit' } }]);

    succeed();
    (await eventually(() => ends.get(next.runId) ?? false)).succeed();
    await engine.advance();
  });
});
