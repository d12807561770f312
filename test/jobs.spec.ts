import { eventually, useTminus } from './support';

const cluster = useTminus({ env: { TMINUS_TIME_ZONE: 'asia/shanghai' } });
const inAnHour = { delay: '1h' };
const create = (job: object) => cluster.api.post('/jobs', { handler: 'work', ...job });
const statesOf = async (job) => (await cluster.api.runsOf(job)).map(({ state }) => state);

describe('creating', () => {
  it('answers 201 with the instant and its year-bound cron', async () => {
    const answer = await cluster.api.send('POST', '/jobs', {
      handler: 'work',
      schedule: { startTime: '2127-07-16 16:11', before: '15 minutes' },
    });

    expect(answer.status).toBe(201);
    expect(answer.body).toMatchObject({
      result: 'created',
      state: 'active',
      group: 'default',
      cron: '00 56 15 16 07 ? 2127',
      timeZone: 'Asia/Shanghai',
      nextRunAt: '2127-07-16T07:56:00.000Z',
      waiting: null,
    });
    expect(answer.body).toMatchObject(await cluster.api.get(`/jobs/${answer.body.id}`));
  });

  it('runs a job with no schedule, or one a little past, at once', async () => {
    const at = Date.now() - 3_600_000;
    const [now, past] = [await create({}), await create({ schedule: { at } })];

    await cluster.api.runIn('succeeded', now.runId);
    expect(await cluster.api.runIn('succeeded', past.runId)).toMatchObject({
      dueAt: new Date(at).toISOString(),
    });
  });

  it('hands over a payload unchanged, and survives what PostgreSQL cannot hold', async () => {
    const payload = String.raw`{"id":1810000000000000123,"price":1.50,"__proto__":{"a":1},"log":["a\u0000b","\ud83d"]}`;
    const answer = await cluster.api.send(
      'POST',
      '/jobs',
      `{"handler":"work","payload":${payload}}`,
    );
    await cluster.api.runIn('succeeded', answer.body.runId);
    const run = await cluster.api.send('GET', `/runs/${answer.body.runId}`);

    expect(answer.text).toContain(`"payload":${payload}`);
    expect(run.text).toContain(`"result":${payload.replace('1.50', '1.5')}`);
    expect(cluster.recorded(answer.body)[0].payload).toContain('id: 1810000000000000123n');
    expect(await cluster.api.logOf(answer.body.runId)).toEqual(['a\ufffdb', '\ufffd']);
  });

  it('keeps keys apart that look alike, and each is reachable by its key', async () => {
    const keys = ['123', '00123', 'order:123', 'a/b', '会议 7', '100%?#', '会'.repeat(255)];
    const at = Date.now() + 500;
    const { items } = await cluster.api.post('/jobs/bulk', {
      jobs: keys.map((key) => ({ handler: 'work', key, payload: key, schedule: { at } })),
    });

    for (const [index, key] of keys.entries()) {
      const job = await cluster.api.get(`/jobs/key:${encodeURIComponent(key)}`);
      expect(job.id).toBe(items[index].id);
      expect(await cluster.api.runIn('succeeded', job.runId)).toMatchObject({ result: key });
    }
  });

  it('keeps the same key apart in two groups', async () => {
    const [plain, grouped] = [
      await create({ key: 'twin' }),
      await create({ key: 'twin', group: 'shop' }),
    ];

    expect((await cluster.api.get('/jobs/key:twin')).id).toBe(plain.id);
    expect((await cluster.api.get('/jobs/key:twin?group=shop')).id).toBe(grouped.id);
  });

  it('makes one job of many requests for one key at once', async () => {
    const answers = await Promise.all(
      Array.from({ length: 20 }, () => create({ key: 'rush', schedule: inAnHour })),
    );

    expect(new Set(answers.map(({ id }) => id)).size).toBe(1);
    expect(answers.filter(({ result }) => result === 'created')).toHaveLength(1);
    expect(await statesOf(answers[0])).toEqual(['pending']);
  });
});

describe('posting a key again', () => {
  it('changes nothing, even after the job has run and its cron has passed', async () => {
    let request;
    // A cron whose second has passed between the two calls is refused.
    const job = await eventually(async () => {
      const { cron } = await cluster.api.post('/schedules/preview', { schedule: { delay: '3s' } });
      request = { handler: 'work', key: 'again', schedule: { cron }, retry: { attempts: 2 } };
      return cluster.api.post('/jobs', request);
    });
    await cluster.api.runIn('succeeded', job.runId);

    const answer = await cluster.api.send('POST', '/jobs', request);

    expect(answer).toMatchObject({
      status: 200,
      body: { result: 'unchanged', state: 'finished', version: 1 },
    });
    expect(await create({ ...request, payload: 'new' })).toMatchObject({
      result: 'replaced',
      state: 'finished',
    });
    expect(await statesOf(job)).toEqual(['succeeded']);
  });

  it('gives a pending run the new payload without restarting its delay', async () => {
    const job = await create({ key: 'delay', schedule: inAnHour, payload: 1 });
    const again = await create({ key: 'delay', schedule: { delay: '60m' }, payload: 2 });

    expect(again).toMatchObject({ result: 'replaced', nextRunAt: job.nextRunAt, cron: job.cron });
    expect(await cluster.api.runsOf(job)).toMatchObject([{ id: job.runId, payload: 2 }]);
  });

  it.each([
    ['no schedule', undefined],
    ['a delay', { delay: '10ms' }],
  ])('runs a finished job with %s again for a new payload only', async (key, schedule) => {
    const job = await create({ key, schedule, payload: { a: 1, b: 2 } });
    await cluster.api.runIn('succeeded', job.runId);
    expect(await create({ key, schedule, payload: { a: 1, b: 2 } })).toMatchObject({
      result: 'unchanged',
    });
    expect(await create({ key, schedule, payload: { b: 2, a: 1 } })).toMatchObject({
      state: 'finished',
    });

    const { items } = await cluster.api.post('/jobs/bulk', {
      jobs: [{ handler: 'work', key, schedule, payload: 'new' }],
    });

    expect(items).toMatchObject([{ id: job.id, result: 'replaced', outcome: 'alreadyRan' }]);
    expect(await cluster.api.runIn('succeeded', items[0].runId)).toMatchObject({ result: 'new' });
    expect(await statesOf(job)).toEqual(['succeeded', 'succeeded']);
  });

  it('runs a new payload that comes while the old one is running', async () => {
    const { gate, release } = cluster.newGate();
    const job = await create({ key: 'busy', payload: { gate } });
    await cluster.api.runIn('running', job.runId);

    const again = await create({ key: 'busy', payload: 'new' });
    release();

    expect(again).toMatchObject({ result: 'replaced', outcome: 'running' });
    expect(await cluster.api.runIn('succeeded', again.runId)).toMatchObject({ result: 'new' });
    expect(await cluster.api.runIn('succeeded', job.runId)).toMatchObject({ payload: { gate } });
  });

  it('runs the last payload exactly once, however the posts fall around the claims', async () => {
    let job;
    for (let payload = 1; payload <= 30; payload++) job = await create({ key: 'race', payload });
    await cluster.api.runIn('succeeded', job.runId);

    const payloads = cluster.recorded(job).map(({ payload }) => payload);
    expect(payloads).toContain('30');
    expect(new Set(payloads).size).toBe(payloads.length);
  });

  it('runs once when moved away and back, and once more for a time set after that', async () => {
    const at = Date.now() + 500;
    const move = (time: number) => create({ key: 'order-7', schedule: { at: time } });
    await move(at + 3_600_000);
    expect(await move(at + 7_200_000)).toMatchObject({ outcome: 'cancelled' });
    const job = await move(at);
    await cluster.api.runIn('succeeded', job.runId);

    const later = await move(at + 500);
    await cluster.api.runIn('succeeded', later.runId);

    expect(later).toMatchObject({ outcome: 'alreadyRan', state: 'active' });
    expect(cluster.recorded(job).map(({ dueAt }) => dueAt)).toEqual([at, at + 500]);
  });

  it('leaves a stopped job stopped', async () => {
    const job = await create({ key: 'asleep', schedule: inAnHour, start: false });

    expect(await create({ key: 'asleep' })).toMatchObject({ state: 'stopped', nextRunAt: null });
    expect(await statesOf(job)).toEqual([]);
  });
});

describe('Idempotency-Key', () => {
  const post = (key: string, job: object) =>
    cluster.api.send('POST', '/jobs', job, { 'idempotency-key': key });

  it('gives the first answer again, to concurrent requests and after a removal', async () => {
    const job = { handler: 'work', description: 'idempotent', schedule: inAnHour };
    const answers = await Promise.all([post('one', job), post('one', job), post('one', job)]);
    await cluster.api.delete(`/jobs/${answers[0].body.id}`);
    answers.push(await post('one', job));

    expect(new Set(answers.map(({ status, text }) => `${status} ${text}`))).toEqual(
      new Set([`201 ${answers[0].text}`]),
    );
    expect((await cluster.api.get('/jobs?search=idempotent')).items).toEqual([]);
  });

  it('serves more transactions at once than there are connections, beside plain requests', async () => {
    const crowd = async () => {
      // Long enough for what the admin has cached to run out, and be looked up in the crowd.
      const until = Date.now() + 2500;
      const statuses = new Set<number>();
      const client = async (_: unknown, index: number) => {
        while (Date.now() < until) {
          const headers = index % 4 === 0 ? {} : { 'idempotency-key': crypto.randomUUID() };
          const job = { handler: 'work', start: false };
          statuses.add((await cluster.api.send('POST', '/jobs', job, headers)).status);
        }
      };
      await Promise.all(Array.from({ length: 40 }, client));
      return [...statuses];
    };

    // A machine that stalls can cost one crowd a 503; a pool that deadlocks costs every crowd one.
    await eventually(async () => expect(await crowd()).toEqual([201]));
  });

  it('is not used up by a refusal, and is refused for another request', async () => {
    expect((await post('two', { handler: 'work', schedule: {} })).status).toBe(400);
    expect((await post('two', { handler: 'work' })).status).toBe(201);
    expect((await post('two', { handler: 'other' })).status).toBe(422);
  });
});

describe('changing', () => {
  it('changes only the given fields, and null restores a default', async () => {
    const job = await create({
      schedule: inAnHour,
      payload: { a: 1 },
      timeout: '5s',
      description: 'x',
    });

    const changed = await cluster.api.patch(`/jobs/${job.id}`, { priority: 7, timeout: null });

    expect(changed).toMatchObject({
      priority: 7,
      payload: { a: 1 },
      description: 'x',
      nextRunAt: job.nextRunAt,
      version: 2,
    });
    expect(changed.timeout).toBeUndefined();
  });

  it('honours If-Match', async () => {
    const job = await create({ schedule: inAnHour });
    const { headers } = await cluster.api.send('GET', `/jobs/${job.id}`);
    const patch = (priority: number) =>
      cluster.api.send(
        'PATCH',
        `/jobs/${job.id}`,
        { priority },
        { 'if-match': headers.get('etag') },
      );

    expect([(await patch(1)).status, (await patch(2)).status]).toEqual([200, 412]);
  });

  it('wakes the workers of a new handler', async () => {
    const job = await create({ handler: 'mistyped' });
    expect(job.waiting).toEqual({
      code: 'noWorker',
      detail: expect.stringContaining('"mistyped"'),
    });
    expect(await cluster.api.get(`/runs/${job.runId}`)).toMatchObject({
      state: 'pending',
      waiting: job.waiting,
    });

    await cluster.api.patch(`/jobs/${job.id}`, { handler: 'work' });

    await cluster.api.runIn('succeeded', job.runId);
  });
});

describe('stop, start, remove and trigger', () => {
  it('stops a pending job, and starts it again at the same instant', async () => {
    const job = await create({ schedule: inAnHour });

    expect(await cluster.api.post(`/jobs/${job.id}/stop`)).toMatchObject({
      state: 'stopped',
      outcome: 'cancelled',
    });
    expect(await cluster.api.post(`/jobs/${job.id}/start`)).toMatchObject({
      state: 'active',
      nextRunAt: job.nextRunAt,
    });
    expect(await statesOf(job)).toEqual(['cancelled', 'pending']);
  });

  it('lets a running attempt end but not be retried, until the job is started again', async () => {
    const { gate, release } = cluster.newGate();
    const job = await create({ payload: { gate, failUntil: 1 }, retry: { delay: '0s' } });
    await cluster.api.runIn('running', job.runId);

    expect(await cluster.api.post(`/jobs/${job.id}/stop`)).toMatchObject({ outcome: 'running' });
    release();
    expect(await cluster.api.runIn('cancelled', job.runId)).toMatchObject({
      attempt: 1,
      reason: 'The job was stopped',
    });

    await cluster.api.post(`/jobs/${job.id}/start`);
    expect(await cluster.api.runIn('succeeded', job.runId)).toMatchObject({ attempt: 2 });
    expect(await statesOf(job)).toEqual(['succeeded']);
  });

  it('does not run a one-shot again that succeeded while it was stopped', async () => {
    const { gate, release } = cluster.newGate();
    const job = await create({ payload: { gate } });
    await cluster.api.runIn('running', job.runId);
    await cluster.api.post(`/jobs/${job.id}/stop`);
    release();
    await cluster.api.runIn('succeeded', job.runId);

    expect(await cluster.api.post(`/jobs/${job.id}/start`)).toMatchObject({ state: 'finished' });
    expect(await statesOf(job)).toEqual(['succeeded']);
  });

  it('does not let the old run finish a job that was moved while it ran', async () => {
    const { gate, release } = cluster.newGate();
    const job = await create({ payload: { gate } });
    await cluster.api.runIn('running', job.runId);

    expect(await cluster.api.patch(`/jobs/${job.id}`, { schedule: inAnHour })).toMatchObject({
      outcome: 'running',
    });
    release();
    await cluster.api.runIn('succeeded', job.runId);

    expect(await cluster.api.get(`/jobs/${job.id}`)).toMatchObject({ state: 'active' });
  });

  it('says that a stop changed something if all that it did was to cancel a triggered run', async () => {
    const job = await create({ handler: 'nobody', start: false });
    await cluster.api.post(`/jobs/${job.id}/trigger`);
    const stop = async () => (await cluster.api.post(`/jobs/${job.id}/stop`)).result;

    expect([await stop(), await stop()]).toEqual(['replaced', 'unchanged']);
  });

  it('runs an expired one-shot that is retried and then mended', async () => {
    const job = await create({ handler: 'wrok', expiresAfter: '1s', priority: 5 });
    await cluster.api.runIn('missed', job.runId);
    await cluster.api.post(`/runs/${job.runId}/retry`);

    await cluster.api.patch(`/jobs/${job.id}`, { handler: 'work', priority: null });

    expect(await cluster.api.runIn('succeeded', job.runId)).toMatchObject({ priority: 0 });
  });

  it('removes a job and keeps its history', async () => {
    const job = await create({});
    await cluster.api.runIn('succeeded', job.runId);

    expect(await cluster.api.delete(`/jobs/${job.id}`)).toMatchObject({ outcome: 'alreadyRan' });
    expect((await cluster.api.send('GET', `/jobs/${job.id}`)).status).toBe(404);
    expect(await statesOf(job)).toEqual(['succeeded']);
  });

  it('triggers an extra run, which leaves the schedule alone', async () => {
    const job = await create({ schedule: inAnHour, payload: 'usual' });
    const manual = await create({ schedule: { manual: true }, payload: 'usual' });

    const special = await cluster.api.post(`/jobs/${job.id}/trigger`, { payload: 'special' });
    const usual = await cluster.api.post(`/jobs/${manual.id}/trigger`);

    expect(await cluster.api.runIn('succeeded', special.id)).toMatchObject({
      result: 'special',
      origin: 'trigger',
    });
    expect(await cluster.api.runIn('succeeded', usual.id)).toMatchObject({ result: 'usual' });
    expect(await cluster.api.get(`/jobs/${job.id}`)).toMatchObject({
      state: 'active',
      nextRunAt: job.nextRunAt,
    });
  });

  it('records a one-shot that expired as missed', async () => {
    const job = await create({ schedule: { at: Date.now() - 60_000 }, expiresAfter: '30s' });

    expect(await cluster.api.runIn('missed', job.runId)).toMatchObject({
      reason: expect.stringContaining('expired'),
    });
    expect(await cluster.api.get(`/jobs/${job.id}`)).toMatchObject({ state: 'finished' });
    expect(cluster.recorded(job)).toEqual([]);
    expect(await cluster.api.delete(`/jobs/${job.id}`)).toMatchObject({ outcome: 'cancelled' });
  });
});

describe('listing', () => {
  const keysOf = async (query: string) =>
    (await cluster.api.get(`/jobs?group=library&${query}`)).items.map(({ key }) => key);

  beforeAll(async () => {
    const jobs = [
      { key: 'loan-1', description: 'Overdue Notice', schedule: { at: '2100-01-01T00:00Z' } },
      { key: 'loan-2', payload: { isbn: 9780131103627, title: '红楼梦 100%' }, schedule: inAnHour },
      { key: 'audit', handler: 'other', start: false },
    ];
    await cluster.api.post('/jobs/bulk', {
      jobs: jobs.map((job) => ({ handler: 'work', group: 'library', ...job })),
    });
  });

  it.each([
    ['state=&handler=', ['audit', 'loan-2', 'loan-1']],
    ['search=LOAN-', ['loan-2', 'loan-1']],
    ['search=overdue+notice', ['loan-1']],
    ['search=9780131103627', ['loan-2']],
    [`search=${encodeURIComponent('红楼')}`, ['loan-2']],
    ['search=isbn', []],
    ['search=l_an%25', []],
    ['key=audit', ['audit']],
    ['handler=other', ['audit']],
    ['state=Stopped,finished', ['audit']],
    ['from=2099-12-31+00:00&to=2100-01-02+00:00', ['loan-1']],
  ])('filters by %s', async (query, keys) => {
    expect(await keysOf(query)).toEqual(keys);
  });

  it('pages', async () => {
    const first = await cluster.api.get('/jobs?group=library&limit=2');
    const second = await cluster.api.get(`/jobs?group=library&limit=2&cursor=${first.nextCursor}`);

    expect([first.items.length, second.items[0].key, second.nextCursor]).toEqual([
      2,
      'loan-1',
      null,
    ]);
  });
});

describe('bad input', () => {
  const stored = () =>
    cluster.sql(
      'SELECT (SELECT count(*) FROM tminus.jobs) jobs, (SELECT count(*) FROM tminus.groups) groups',
    );
  const job = (fields: object) => ({ handler: 'work', group: 'never-made', ...fields });
  const nested = (depth: number) =>
    `{"handler":"work","payload":${'['.repeat(depth)}${']'.repeat(depth)}}`;

  it.each([
    ['/jobs', {}, 'handler: is required'],
    ['/jobs', job({ handler: '@1' }), 'handler: must be letters'],
    ['/jobs', job({ shedule: inAnHour }), 'shedule: is not a known field'],
    ['/jobs', '{"handler":"work","__proto__":{}}', '__proto__: is not a known field'],
    ['/jobs', job({ schedule: { delay: '1m', in: 1 } }), 'schedule.in: is not a known field'],
    ['/jobs', job({ schedule: '0 9 * * *' }), 'schedule: must be an object'],
    ['/jobs', job({ schedule: { delay: '1m', cron: '@daily' } }), 'schedule: has delay and cron'],
    ['/jobs', job({ schedule: { delay: 15 } }), 'schedule.delay: "15" has no unit'],
    [
      '/jobs',
      job({ schedule: { at: '2027-13-45 25:00' } }),
      'schedule.at: "2027-13-45" does not exist',
    ],
    ['/jobs', job({ schedule: { at: '2020-01-01 10:00' } }), 'schedule.at: the due time'],
    ['/jobs', job({ schedule: { at: true } }), 'schedule.at: must be text'],
    ['/jobs', job({ schedule: { cron: '0 99 12 * * ?' } }), 'schedule.cron: in the minute field'],
    ['/jobs', job({ schedule: { cron: '0 24 6 9 7 ? 2020' } }), 'has no future time'],
    [
      '/jobs',
      job({ schedule: { every: '1m', timeZone: 'CST' } }),
      'schedule.timeZone: "CST" is ambiguous',
    ],
    ['/jobs', job({ key: 'a\0b' }), 'key: must not contain U+0000'],
    ['/jobs', job({ key: 'order-7 ' }), 'key: must not start or end with white space'],
    ['/jobs', job({ key: 'k'.repeat(256) }), 'key: must have at most 255'],
    ['/jobs', job({ priority: 1e9 }), 'priority: must be a whole number'],
    ['/jobs', job({ retry: { attempts: 0 } }), 'retry.attempts: must be a whole number'],
    ['/jobs', job({ overlap: 'never' }), 'overlap: must be one of'],
    [
      '/jobs',
      job({ payload: 'é'.repeat(131_072) }),
      'payload: has 262146 bytes; the limit is 256 KiB',
    ],
    ['/jobs', nested(101), 'payload: must be nested at most 100'],
    ['/jobs', nested(100_000), 'nested'],
    ['/jobs', '{"handler":', 'body: cannot be read as JSON'],
    ['/jobs', Buffer.from('{"handler":"caf\xe9"}', 'latin1'), 'body: cannot be read as JSON'],
    ['/jobs', [], 'body: must be a JSON object'],
    [
      '/jobs/bulk',
      { jobs: [job({}), job({ schedule: { at: '2001-01-01T00:00Z' } })] },
      'jobs[1].schedule.at: the due time',
    ],
    ['/jobs/bulk', { jobs: [job({}), null] }, 'jobs[1]: must be an object'],
    [
      '/jobs/bulk',
      { jobs: [job({ key: 'a' }), job({ key: 'a' })] },
      'jobs[1].key: "a" is also the key of jobs[0]',
    ],
    ['/jobs/bulk', { jobs: Array(1001).fill(job({})) }, 'jobs: must have at most 1000'],
    ['/schedules/preview', { schedule: inAnHour, from: 'soon' }, 'from: "soon" is not a time'],
  ])('%#: is refused, and stores nothing', async (path, body, detail) => {
    const before = await stored();

    const answer = await cluster.api.send('POST', path, body);

    expect(answer.body).toMatchObject({ status: 400, detail: expect.stringContaining(detail) });
    expect(answer.headers.get('content-type')).toContain('application/problem+json');
    expect(await stored()).toEqual(before);
  });

  it.each([
    ['/jobs/99999999999999999999', 404],
    ['/jobs/order-7', 404],
    ['/jobs/key:%00', 400],
    ['/jobs/key:%ff', 400],
    ['/jobs?limit=0', 400],
    ['/jobs?search=%00', 400],
    ['/jobs?cursor=x', 400],
    ['/runs?state=done', 400],
    ['/runs/x/logs', 404],
    ['/nothing', 404],
  ])('GET %s gives a %i problem', async (path, status) => {
    expect((await cluster.api.send('GET', path)).body).toMatchObject({
      status,
      detail: expect.any(String),
    });
  });

  it('reads a body with a byte-order mark and whatever Content-Type curl gives it', async () => {
    const headers = { 'content-type': 'application/x-www-form-urlencoded' };
    const answer = await cluster.api.send(
      'POST',
      '/jobs',
      '\ufeff{"handler":" work ","key":7}',
      headers,
    );

    expect(answer.body).toMatchObject({ handler: 'work', key: '7' });
  });
});

it('describes itself at /docs', async () => {
  const page = await fetch(`${cluster.api.url}/docs`);
  const { paths, components } = await (await fetch(`${cluster.api.url}/docs-json`)).json();

  expect(await page.text()).toContain('swagger-ui');
  expect(Object.keys(paths)).toContain('/api/v1/jobs/{job}/trigger');
  expect(components.schemas.JobInput.required).toEqual(['handler']);
});
