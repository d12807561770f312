import { Clock, Database, type TestClock } from '#platform/database';
import { eventually } from '../support/wait';
import { useEngine } from '../support/engine';

let release: () => void;
const engine = useEngine({
  // The kit makes its own keys for these, as it does when they are left out.
  settings: { TMINUS_API_KEY: '', TMINUS_SECRET_KEY: undefined, TMINUS_CONCURRENCY: 5 },
  handlers: { hang: () => new Promise<void>((resolve) => (release = resolve)) },
});
const advance = (body: object) => engine.api.send('POST', '/test-clock/advance', body);

it('fires a job at its time, and not a millisecond before', async () => {
  const due = engine.in('24h');
  const job = await engine.api.post('/jobs', { handler: 'ok', schedule: { delay: '24h' } });

  await engine.advance('23h 59m 59s 999ms');
  expect(engine.timesOf(job)).toEqual([]);

  expect(await engine.advance('1ms')).toEqual({ now: due });
  expect(engine.timesOf(job)).toEqual([due]);
  expect(await engine.api.runsOf(job)).toMatchObject([
    { state: 'succeeded', startedAt: due, finishedAt: due },
  ]);
});

it('stops at every occurrence of a recurring job', async () => {
  const times = ['1h', '2h', '3h'].map((duration) => engine.in(duration));
  const job = await engine.api.post('/jobs', { handler: 'ok', schedule: { every: '1h' } });

  await engine.advance('3h 30m');

  expect(engine.timesOf(job)).toEqual(times);
  await engine.api.delete(`/jobs/${job.id}`);
});

it('stops wherever a rate limit lets another run start', async () => {
  const times = ['1h', '1h 10m', '1h 20m'].map((duration) => engine.in(duration));
  await engine.api.put('/limits/ok', { rate: { count: 1, per: '10m' } });
  const job = { handler: 'ok', schedule: { delay: '1h' } };
  await engine.api.post('/jobs/bulk', { jobs: [job, job, job] });

  await engine.advance('1h 20m');

  expect(engine.calls.slice(-3).map(({ at }) => at)).toEqual(times);
  await engine.api.delete('/limits/ok');
});

it('passes runs that nobody serves or that a limit pauses', async () => {
  await engine.api.put('/limits/ok', { concurrency: 0 });
  const paused = await engine.api.post('/jobs', { handler: 'ok' });
  const unserved = await engine.api.post('/jobs', { handler: 'nobody' });

  const query = vi.spyOn(engine.get(Database).firing, 'query');
  await engine.advance('1h');

  // To wait for a claim is to survey the runs again and again, about a hundred times.
  const surveys = query.mock.calls.filter(([text]) => text.includes('"dueDigest"')).length;
  query.mockRestore();
  expect(surveys).toBeGreaterThan(0);
  expect(surveys).toBeLessThan(25);

  for (const job of [paused, unserved]) {
    expect(await engine.api.runsOf(job)).toMatchObject([{ state: 'pending' }]);
    await engine.api.delete(`/jobs/${job.id}`);
  }
  await engine.api.delete('/limits/ok');
});

it('refuses a second advance, and names a run that does not end', async () => {
  const due = engine.in('1m');
  const job = await engine.api.post('/jobs', { handler: 'hang', schedule: { delay: '1m' } });
  const first = advance({ by: '1m' });
  await eventually(() => engine.timesOf(job).length === 1);
  expect((await advance({ by: '1s' })).body.detail).toBe('Another advance is under way');
  release();
  await first;

  const { runId } = await engine.api.post('/jobs', { handler: 'hang' });
  await engine.api.runIn('running', runId);
  expect((await advance({ by: '1h', timeout: '100ms' })).body).toMatchObject({
    status: 409,
    detail: expect.stringContaining(`stopped at ${due}: run ${runId} of the handler "hang"`),
  });
  release();
});

it('refuses too many runs before anything moves', async () => {
  const { now } = engine;
  const job = await engine.api.post('/jobs', { handler: 'ok', schedule: { every: '1s' } });

  expect((await advance({ by: '1 year' })).body).toMatchObject({
    status: 422,
    detail: expect.stringContaining('at most 10,000 runs'),
  });

  expect(await engine.client.testClock.get()).toEqual({ now });
  await engine.api.delete(`/jobs/${job.id}`);
});

it.each([
  [{}, 'by: is required'],
  [{ by: '1h', to: '2030-01-01T00:00Z' }, 'to: cannot be given together'],
  [{ by: '-1h' }, 'negative'],
  [{ by: '5' }, 'no unit'],
  [{ to: '2020-01-01T00:00Z' }, 'only moves forward'],
])('refuses the advance %j', async (body, cause) => {
  const detail = expect.stringContaining(cause);
  expect((await advance(body)).body).toMatchObject({ status: 400, detail });
});

it('is alive even while the clock cannot be read', async () => {
  const clock = engine.get(Clock) as TestClock;
  const refresh = vi.spyOn(clock, 'refresh').mockRejectedValue(new Error('No database'));
  onTestFinished(() => refresh.mockRestore());

  expect((await fetch(`${engine.api.url}/health/live`)).status).toBe(200);
});
