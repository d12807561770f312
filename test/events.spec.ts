import { ageRuns, eventually, useCluster } from './support';

const MINUTE = 60_000;
const DAY = 24 * 60 * MINUTE;
const iso = (time) => new Date(time).toISOString();

const cluster = useCluster();
/** What the handler was given, as JSON shows it. */
const reminded = [];
beforeAll(() =>
  cluster.host(
    'up',
    {},
    {
      remind(payload, run) {
        const { id, jobId, event: seen } = run;
        reminded.push(JSON.parse(JSON.stringify({ id, jobId, seen, payload })));
        return cluster.handlers.work(payload, run);
      },
    },
  ),
);

const pathOf = (key) => `/events/${encodeURIComponent(key)}`;
const put = (key, event) => cluster.api.put(pathOf(key), event);
const get = (key) => cluster.api.get(pathOf(key));
const remind = (recipient, before, more = {}) => ({
  recipient,
  before,
  handler: 'remind',
  ...more,
});
const states = (event) => event.reminders.map(({ state }) => state);
const sent = (key) => reminded.filter(({ seen }) => seen.key === key);

/** Waits for the reminders to be in these states, and gives the event. */
function reach(key, expected) {
  return eventually(async () => {
    const event = await get(key);
    expect(states(event)).toEqual(expected);
    return event;
  });
}

/** Every run that the event's reminders have ever had, oldest first. */
function runsOf(key) {
  return cluster.sql(
    "SELECT state, reason, due_at, metadata -> 'event' AS event FROM tminus.runs_view WHERE starts_with(key, $1) ORDER BY id",
    [`event:${key}#`],
  );
}

describe('storing an event', () => {
  it('takes the offset of a new start time, if an offset was all the zone that it had', async () => {
    await put('offsets', { startTime: '2099-03-01T10:00-05:00', reminders: [] });
    const zoneAfter = async (startTime) =>
      (await cluster.api.patch(pathOf('offsets'), { startTime })).timeZone;

    expect(await zoneAfter('2099-03-20T10:00-04:00')).toBe('-04:00');
    expect(await zoneAfter('2099-03-21T14:00Z')).toBe('-04:00');
    expect(await zoneAfter('2099-03-22 10:00')).toBe('-04:00');
  });

  it('addresses a message to its recipient although its payload is JSON in a string', async () => {
    await cluster.api.put('/channels/mail', {
      type: 'email',
      host: '127.0.0.1',
      from: 'a@example.com',
    });
    const reminders = [
      { recipient: 'ann@example.com', before: '1m', payload: '{"channel":"mail"}' },
    ];

    const event = await put('spelled', { startTime: Date.now() + DAY, reminders });

    const { payload } = await cluster.api.get(`/jobs/${event.reminders[0].jobId}`);
    expect(payload).toEqual({ channel: 'mail', to: 'ann@example.com' });
  });

  it('shows the due time, year-bound cron and state of each reminder', async () => {
    const { status, body } = await cluster.api.send('PUT', pathOf('会议/7'), {
      title: 'Review',
      startTime: '2099-07-16 16:11',
      timeZone: 'asia/shanghai',
      reminders: [
        { before: '15m', recipient: 'ann@example.com' },
        { after: '1d', id: 7 },
      ],
    });

    expect([status, body.result]).toEqual([201, 'created']);
    expect(body).toMatchObject(await get('会议/7'));
    expect(body).toMatchObject({
      key: '会议/7',
      group: 'default',
      startTime: '2099-07-16T08:11:00.000Z',
      timeZone: 'Asia/Shanghai',
      reminders: [
        {
          handler: 'msgJobHandler',
          dueAt: '2099-07-16T07:56:00.000Z',
          cron: '00 56 15 16 07 ? 2099',
          cronTimeZone: 'Asia/Shanghai',
          state: 'pending',
        },
        { id: '7', after: '1d', before: null, dueAt: '2099-07-17T08:11:00.000Z' },
      ],
    });
  });

  it("addresses a message to its recipient, and leaves other handlers' payloads alone", async () => {
    const { reminders } = await put('addressed', {
      startTime: Date.now() + DAY,
      reminders: [
        { before: '1m', recipient: 'ann@example.com' },
        { before: '2m', recipient: 'ann@example.com', payload: { text: 'Soon' } },
        { before: '3m', recipient: 'ann', payload: { to: 'desk@example.com' } },
        remind('ann', '4m', { payload: { room: 2 } }),
      ],
    });
    const jobs = await Promise.all(reminders.map(({ jobId }) => cluster.api.get(`/jobs/${jobId}`)));
    expect(jobs.map(({ payload }) => payload)).toEqual([
      { to: 'ann@example.com' },
      { text: 'Soon', to: 'ann@example.com' },
      { to: 'desk@example.com' },
      { room: 2 },
    ]);
    expect((await cluster.api.send('DELETE', `/jobs/${jobs[0].id}`)).status).toBe(409);
  });

  it.each([
    ['startTime', { startTime: '2099-13-45 25:00' }],
    ['startTime', { startTime: '2099-07-16 10:00' }],
    ['startTime', { startTime: '2020-07-16T10:00Z' }],
    ['timeZone', { timeZone: 'CST' }],
    ['reminders', { reminders: undefined }],
    ['reminders', { reminders: Array(1001).fill({ before: '1m' }) }],
    ['reminders[1]', { reminders: [{ before: '1m' }, {}] }],
    ['reminders[0]', { reminders: [{ before: '1m', after: '1m' }] }],
    ['reminders[0].before', { reminders: [{ before: 15 }] }],
    ['reminders[0].before', { startTime: Date.now(), reminders: [{ before: '99 years' }] }],
    ['reminders[1]', { reminders: [{ before: '1h' }, { before: '60m', payload: { text: 'x' } }] }],
    [
      'reminders[1]',
      {
        reminders: [
          { id: 'a', before: '1h' },
          { id: 'a', before: '2h' },
        ],
      },
    ],
    ['reminders[0].payload', { reminders: [remind('ann', '1h', { payload: 'x'.repeat(3e5) })] }],
    [
      'reminders[0].payload.x',
      { reminders: [{ after: '1h', handler: 'clearJobHandler', payload: { x: 1 } }] },
    ],
    [
      'reminders[1].after',
      { startTime: Date.now() - 3 * DAY, reminders: [{ after: '7d' }, { after: '1h' }] },
    ],
  ])('refuses a bad %s and stores nothing (%#)', async (field, fields) => {
    const event = { startTime: '2099-07-16T10:00Z', reminders: [{ before: '1m' }], ...fields };
    const { status, body } = await cluster.api.send('PUT', pathOf('bad'), event);
    expect([status, body.field]).toEqual([400, field]);
    expect((await cluster.api.send('GET', pathOf('bad'))).status).toBe(404);
    expect(await runsOf('bad')).toEqual([]);
  });

  it('reminds somebody who is listed twice only once', async () => {
    const reminders = [remind('ann', '15m'), remind('ann ', 'PT15M')];
    expect(states(await put('twice', { startTime: Date.now() + DAY, reminders }))).toEqual([
      'pending',
    ]);
  });

  it('stores and moves 1,000 reminders in as many statements as 2', async () => {
    await cluster.sql(`
      CREATE TABLE public.statements (at bigint);
      CREATE FUNCTION note() RETURNS trigger LANGUAGE plpgsql
        AS $$ BEGIN INSERT INTO public.statements VALUES (txid_current()); RETURN NULL; END $$;
      ${['events', 'reminders', 'jobs', 'runs']
        .map(
          (table) =>
            `CREATE TRIGGER note AFTER INSERT OR UPDATE OR DELETE ON tminus.${table} EXECUTE FUNCTION note();`,
        )
        .join('')}`);
    const writesFor = async (count, days) => {
      const reminders = Array.from({ length: count }, (_, index) => remind(`user${index}`, '15m'));
      const event = await put(`large-${count}`, { startTime: Date.now() + days * DAY, reminders });
      expect(states(event)).toEqual(reminders.map(() => 'pending'));
      const writes = await cluster.sql(
        `SELECT FROM public.statements WHERE at::text = (SELECT xmin::text FROM tminus.events WHERE key = $1)`,
        [event.key],
      );
      return writes.length;
    };

    const few = [await writesFor(2, 1), await writesFor(2, 2)];
    expect(Math.min(...few)).toBeGreaterThan(0);
    expect([await writesFor(1000, 1), await writesFor(1000, 2)]).toEqual(few);
    // Dropping the triggers would lock four tables, and could deadlock with the admin.
    await cluster.sql(
      'CREATE OR REPLACE FUNCTION note() RETURNS trigger LANGUAGE plpgsql AS $$ BEGIN RETURN NULL; END $$',
    );
  });
});

describe('sending', () => {
  it('sends one reminder for a meeting that was moved and renamed, saying what is true now', async () => {
    const reminders = [remind('ann', '15m')];
    await put('moved', { title: 'Old', startTime: Date.now() + 45 * MINUTE, reminders });
    await put('moved', { title: 'New', startTime: Date.now() + 50 * MINUTE, reminders });
    const startTime = Date.now() + 15 * MINUTE + 1000;

    const moved = await cluster.api.patch(pathOf('moved'), { startTime, timeZone: 'Europe/Paris' });
    await reach('moved', ['succeeded']);

    expect(moved).toMatchObject({
      outcome: 'cancelled',
      reminders: [{ dueAt: iso(startTime - 15 * MINUTE) }],
    });
    expect(sent('moved').map(({ seen }) => seen)).toEqual([
      {
        key: 'moved',
        title: 'New',
        startTime: iso(startTime),
        timeZone: 'Europe/Paris',
        recipient: 'ann',
      },
    ]);
    expect((await runsOf('moved')).map(({ state }) => state)).toEqual([
      'cancelled',
      'cancelled',
      'succeeded',
    ]);
  });

  it('sends only the latest overdue reminder, and only to those with none to come', async () => {
    await put('late', {
      startTime: Date.now() + 10 * MINUTE,
      reminders: [
        ...['60m', '30m', '5m'].map((before) => remind('ann', before)),
        ...['60m', '30m'].map((before) => remind('bob', before)),
      ],
    });
    const event = await reach('late', ['missed', 'missed', 'pending', 'missed', 'succeeded']);
    expect(event.reminders[0].reason).toMatch(/a later reminder takes its place/);
    expect(sent('late').map(({ seen }) => seen.recipient)).toEqual(['bob']);
  });

  it('gives a reminder that is being retried the new title, and none after a move', async () => {
    const startTime = Date.now() + 10 * MINUTE;
    const reminders = [remind('ann', '15m', { payload: { throws: { retryAfterMs: DAY } } })];
    const [{ runId }] = (await put('retried', { title: 'Old', startTime, reminders })).reminders;
    await eventually(() => sent('retried').length > 0);
    await reach('retried', ['pending']);

    await put('retried', { title: 'New', startTime, reminders });
    expect(await runsOf('retried')).toMatchObject([{ event: { title: 'New' } }]);
    await put('retried', { title: 'New', startTime: startTime + DAY, reminders });

    expect(await cluster.api.get(`/runs/${runId}`)).toMatchObject({
      state: 'cancelled',
      attempt: 1,
    });
    expect((await runsOf('retried')).filter(({ state }) => state === 'pending')).toMatchObject([
      { event: { startTime: iso(startTime + DAY) } },
    ]);
  });

  it('misses a "before" reminder that is held up past the start, and by over 5 minutes', async () => {
    const handler = 'nobodyServesThis';
    await put('outage', {
      startTime: Date.now() + 6000,
      reminders: [
        remind('ann', '10m', { handler }),
        remind('bob', '1m', { handler }),
        { after: '0s', handler },
      ],
    });
    await reach('outage', ['missed', 'pending', 'pending']);
  });

  it('cancels every reminder with the event', async () => {
    await put('cancelled', {
      startTime: Date.now() + DAY,
      reminders: [remind('ann', '5m'), { after: '5m' }],
    });

    const removed = await cluster.api.delete(pathOf('cancelled'));

    expect([removed.outcome, states(removed)]).toEqual(['cancelled', ['cancelled', 'cancelled']]);
    const cancelled = { state: 'cancelled', reason: 'The event was cancelled' };
    expect(await runsOf('cancelled')).toMatchObject([cancelled, cancelled]);
    expect((await cluster.api.get('/jobs?search=event:cancelled')).items).toEqual([]);
    expect((await cluster.api.send('DELETE', pathOf('cancelled'))).status).toBe(404);
  });
});

describe('what was sent', () => {
  /** An event whose first reminder has been sent, and whose second is to come. */
  async function afterSending(key) {
    const event = {
      startTime: Date.now() + 10 * MINUTE,
      reminders: [remind('ann', '15m'), remind('bob', '1m')],
    };
    await put(key, event);
    return { event, stored: await reach(key, ['succeeded', 'pending']) };
  }

  it('is not sent again for a repeat, a title, a payload, another spelling or another order', async () => {
    const { event } = await afterSending('same');
    expect(await put('same', event)).toMatchObject({ result: 'unchanged' });

    const reminders = [remind('bob', '60s'), remind('ann', 'PT15M', { payload: { room: 2 } })];
    const changed = await put('same', { startTime: iso(event.startTime), title: 'New', reminders });

    expect([changed.result, states(changed)]).toEqual(['replaced', ['pending', 'succeeded']]);
    expect(await runsOf('same')).toHaveLength(2);
  });

  it('is remembered when attendees are dropped and added again', async () => {
    const { event } = await afterSending('dropped');
    expect(await put('dropped', { ...event, reminders: [] })).toMatchObject({
      outcome: 'cancelled',
      reminders: [],
    });

    expect(states(await put('dropped', event))).toEqual(['succeeded', 'pending']);
    expect(await runsOf('dropped')).toMatchObject([
      { state: 'succeeded' },
      { state: 'cancelled', reason: 'The reminder was dropped' },
      { state: 'pending' },
    ]);
  });

  it('goes on under the same run when its attendee comes back while it is under way', async () => {
    const event = {
      startTime: Date.now() + 10 * MINUTE,
      reminders: [remind('ann', '15m', { payload: { hang: true } })],
    };
    await put('under-way', event);
    await reach('under-way', ['running']);

    expect(await put('under-way', { ...event, reminders: [] })).toMatchObject({
      outcome: 'running',
    });
    const { reminders } = await put('under-way', event);

    expect(await cluster.api.get(`/jobs/${reminders[0].jobId}`)).toMatchObject({ state: 'active' });
    expect(await runsOf('under-way')).toMatchObject([{ state: 'running', reason: null }]);
  });

  it('is sent again for a new start, even to somebody who was dropped meanwhile', async () => {
    const { event } = await afterSending('again');
    await put('again', { ...event, startTime: event.startTime + 1000 });
    await reach('again', ['succeeded', 'pending']);
    await put('again', { startTime: event.startTime + 1000, reminders: [] });
    await put('again', { ...event, startTime: event.startTime + 2000 });
    await reach('again', ['succeeded', 'pending']);

    expect(sent('again').map(({ seen }) => seen.startTime)).toEqual(
      [0, 1000, 2000].map((ms) => iso(event.startTime + ms)),
    );
  });

  it('is remembered through a stop, and a stopped reminder stays stopped when it moves', async () => {
    const { event, stored } = await afterSending('stopped');
    for (const { jobId } of stored.reminders) await cluster.api.post(`/jobs/${jobId}/stop`);
    expect(states(await put('stopped', { ...event, title: 'New' }))).toEqual([
      'succeeded',
      'stopped',
    ]);

    const startTime = event.startTime + DAY;
    expect(states(await put('stopped', { ...event, startTime }))).toEqual(['pending', 'stopped']);
    await cluster.api.post(`/jobs/${stored.reminders[1].jobId}/start`);

    expect((await get('stopped')).reminders[1]).toMatchObject({
      state: 'pending',
      dueAt: iso(startTime - MINUTE),
    });
  });

  it('is not sent again by the same request long after the event', async () => {
    const event = {
      startTime: Date.now() - 40 * DAY,
      reminders: [remind('ann', '1h'), { after: '1h', handler: 'remind' }],
    };
    await put('old', { ...event, allowPast: true });
    await reach('old', ['missed', 'succeeded']);

    expect(await put('old', event)).toMatchObject({ result: 'unchanged' });
    expect(states(await put('old', { ...event, title: 'New' }))).toEqual(['missed', 'succeeded']);
    expect(await runsOf('old')).toHaveLength(2);
  });
});

describe('calls at the same time', () => {
  it('create an event once', async () => {
    const event = { startTime: Date.now() + DAY, reminders: [remind('ann', '5m')] };
    const answers = await Promise.all(Array.from({ length: 6 }, () => put('raced', event)));
    expect(answers.map(({ result }) => result).sort()).toEqual([
      'created',
      ...Array(5).fill('unchanged'),
    ]);
    expect(await runsOf('raced')).toHaveLength(1);
  });

  it('leave exactly the reminders of the call that came last', async () => {
    for (let round = 0; round < 5; round++) {
      const answers = await Promise.all(
        Array.from({ length: 6 }, (_, turn) =>
          (turn + round) % 3 === 0
            ? cluster.api.send('DELETE', pathOf('contested'))
            : cluster.api.send('PUT', pathOf('contested'), {
                startTime: Date.now() + (turn + 1) * DAY,
                reminders: [remind('ann', '5m'), remind(`user${turn}`, '5m')],
              }),
        ),
      );
      for (const { status } of answers) expect([200, 201, 404]).toContain(status);

      const { body } = await cluster.api.send('GET', pathOf('contested'));
      const pending = (await runsOf('contested')).filter(({ state }) => state === 'pending');
      expect(pending.map(({ event }) => [event.recipient, event.startTime]).sort()).toEqual(
        (body.reminders ?? []).map(({ recipient }) => [recipient, body.startTime]),
      );
    }
  });
});

describe('a dry run', () => {
  it('says what a new start would do, and does nothing', async () => {
    const reminders = [remind('ann', '30m'), remind('ann', '5m')];
    await put('dry', { startTime: Date.now() + DAY, reminders });
    const before = await get('dry');
    const startTime = Date.now() + 10 * MINUTE;

    const previews = [
      await cluster.api.put('/events/dry?dryRun=true', { startTime, reminders }),
      await cluster.api.patch('/events/dry?dryRun=true', { startTime }),
    ];

    expect(await get('dry')).toEqual(before);
    const real = await put('dry', { startTime, reminders });
    expect(states(real)).toEqual(['missed', 'pending']);
    const expected = real.reminders.map((reminder) => ({ ...reminder, runId: null }));
    expect(previews.map((preview) => preview.reminders)).toEqual([expected, expected]);
  });

  it('creates neither an event nor a group', async () => {
    const event = { group: 'unborn', startTime: Date.now() + DAY, reminders: [{ before: '5m' }] };
    const { status, body } = await cluster.api.send('PUT', '/events/unborn?dryRun=true', event);
    expect([status, body.result, body.group]).toEqual([200, 'created', 'unborn']);
    expect(await cluster.sql("SELECT FROM tminus.groups WHERE name = 'unborn'")).toEqual([]);
  });
});

describe('finding events', () => {
  it('keeps groups apart, and searches, filters and pages', async () => {
    const startTime = Date.parse('2098-01-01T10:00Z');
    await put('sync', {
      group: 'red',
      title: '100% Ｓync',
      startTime,
      reminders: [remind('Zoë', '5m')],
    });
    await put('sync', { group: 'blue', startTime: startTime + DAY, reminders: [] });
    const groups = async (query) =>
      (await cluster.api.get(`/events?${query}`)).items.map(({ group }) => group);

    expect((await cluster.api.send('GET', '/events/sync')).status).toBe(404);
    expect((await cluster.api.get('/events?group=red')).items).toMatchObject([
      { key: 'sync', reminderCount: 1, nextDueAt: '2098-01-01T09:55:00.000Z' },
    ]);
    expect(await groups('search=%25+sync')).toEqual(['red']);
    expect(await groups('search=ZO%C3%8B')).toEqual(['red']);
    expect(await groups('from=2098-01-02T00:00Z&to=2099-01-01T00:00Z')).toEqual(['blue']);
    const { nextCursor } = await cluster.api.get('/events?search=sync&limit=1');
    expect(await groups(`search=sync&cursor=${nextCursor}`)).toEqual(['red']);

    await cluster.api.delete('/events/sync?group=blue');
    expect(await groups('search=sync')).toEqual(['red']);
  });
});

describe('the cleaner', () => {
  async function clean() {
    const job = await cluster.api.post('/jobs', {
      handler: 'clearJobHandler',
      payload: { olderThan: '0s' },
    });
    await cluster.api.runIn('succeeded', job.runId);
  }
  const ageRunsOf = (key) => ageRuns(cluster, '31 days', `event:${key}#`);

  it('does not make an event forget what it sent, though the runs go', async () => {
    const event = {
      startTime: Date.now() + 6 * DAY,
      reminders: [remind('ann', '7d'), remind('ann', '8d')],
    };
    await put('week', event);
    await reach('week', ['succeeded', 'missed']);
    await ageRunsOf('week');

    await clean();

    expect((await put('week', { ...event, title: 'Renamed' })).reminders).toMatchObject([
      { state: 'succeeded', runId: null, reason: null },
      { state: 'missed', runId: null, reason: expect.stringContaining('overdue') },
    ]);
    expect(await runsOf('week')).toEqual([]);
  });

  it('purges an event with its jobs, but only after its start and its last reminder', async () => {
    const startTime = Date.now() - MINUTE;
    const after = (offset, more = {}) => ({ after: offset, handler: 'remind', ...more });
    const over = Array.from({ length: 25 }, (_, index) => `over-${index}`);
    for (const key of over) await put(key, { startTime, reminders: [remind('ann', '5m')] });
    await put('over-empty', { startTime, reminders: [] });
    await put('over-sent', { startTime, reminders: [after('0s')] });
    await put('kept-to-come', { startTime, reminders: [after('1h')] });
    await put('kept-waiting', {
      startTime,
      reminders: [after('0s', { handler: 'nobodyServesThis' })],
    });
    await put('kept-failed', {
      startTime,
      reminders: [after('0s', { payload: { failUntil: 1, final: true } })],
    });
    await Promise.all([reach('over-sent', ['succeeded']), reach('kept-failed', ['failed'])]);

    await clean();

    expect((await cluster.api.get('/events?search=over-')).items).toEqual([]);
    expect((await cluster.api.get('/jobs?search=event:over-')).items).toEqual([]);
    expect((await cluster.api.get('/events?search=kept-')).items).toHaveLength(3);
  });
});
