import { FinalError } from '#platform/handlers';
import { withKey } from '../support';
import { useEngine } from '../support/engine';

const refuse = () => Promise.reject(new FinalError('Refused'));
const engine = useEngine({ settings: { TMINUS_HTTP_ALLOW: '127.0.0.1' }, handlers: { refuse } });

const refusal = (code: string, params = {}) => ({ status: 412, code, params });
const ann = (...offsets: string[]) =>
  offsets.map((before) => ({ before, recipient: 'ann', handler: 'ok' }));
const states = ({ reminders }) => reminders.map(({ state }) => state);
const effects = ({ effects: all }) =>
  all.map(({ effect, reminder }) => `${reminder.recipient} ${reminder.before} ${effect}`);
const lastEntry = async (query: string) => (await engine.api.get(`/audit?${query}`)).items[0];

describe('an event', () => {
  it('is created by one of several callers who ask for a free key', async () => {
    const event = { startTime: engine.in('9d'), reminders: ann('1h') };
    const tries = await Promise.allSettled(
      [1, 2, 3].map(() => engine.client.events.put('taken', event, { ifAbsent: true })),
    );

    expect(tries.filter(({ status }) => status === 'rejected')).toMatchObject(
      Array(2).fill({ reason: refusal('alreadyExists', { kind: 'event', name: 'taken' }) }),
    );
  });

  it('refuses a write of an old version, and sending a reminder makes no new one', async () => {
    const { events } = engine.client;
    const event = { startTime: engine.in('2h'), reminders: ann('1h') };
    const { version: ifVersion } = await events.put('versioned', event);
    await engine.advance('1h');
    await events.put('versioned', event);
    const { version } = await events.change('versioned', { title: 'Theirs' }, { ifVersion });

    const changed = refusal('changed', { version });
    await expect(events.change('versioned', {}, { ifVersion })).rejects.toMatchObject(changed);
    await expect(events.put('versioned', event, { ifVersion })).rejects.toMatchObject(changed);
    await expect(events.remove('versioned', { ifVersion })).rejects.toMatchObject(changed);
    await events.remove('versioned');
    const removed = refusal('removed');
    await expect(events.change('versioned', {}, { ifVersion })).rejects.toMatchObject(removed);
    await expect(events.put('versioned', event, { ifVersion })).rejects.toMatchObject(removed);
  });

  it('has a new version once an attendee is erased', async () => {
    const reminders = [...ann('1h'), { before: '1h', recipient: 'gone@example.com' }];
    const { version } = await engine.api.put('/events/erased', {
      startTime: engine.in('9d'),
      reminders,
    });
    await engine.api.post('/erasures', { recipient: 'gone@example.com' });

    expect((await engine.api.get('/events/erased')).version).toBeGreaterThan(version);
  });

  it('says in a dry run what becomes of each reminder, whatever its place', async () => {
    const bob = { before: '1h', recipient: 'bob' };
    await engine.api.put('/events/plan', {
      startTime: engine.in('5h'),
      reminders: [...ann('4h', '1h'), bob],
    });
    await engine.advance('1h');
    const preview = async (changes) =>
      effects(await engine.api.patch('/events/plan?dryRun=true', changes));

    expect(await preview({})).toEqual([]);
    expect(await preview({ title: 'New' })).toEqual([
      'ann 4h alreadySent',
      'ann 1h changed',
      'bob 1h changed',
    ]);
    expect(
      await preview({
        startTime: engine.in('6h'),
        reminders: [{ before: '2h', recipient: 'cy' }, ...ann('1h', '4h')],
      }),
    ).toEqual(['ann 4h sentAgain', 'bob 1h cancelled', 'cy 2h added', 'ann 1h moved']);
    expect(await preview({ startTime: engine.in('30m') })).toEqual([
      'ann 1h sentNow',
      'bob 1h sentNow',
      'ann 4h alreadySent',
    ]);
  });

  it.each([undefined, 'FREQ=WEEKLY'])(
    'keeps a sent reminder sent when it moves earlier (rule: %s)',
    async (rrule) => {
      await engine.advanceTo(`${engine.in('1d').slice(0, 10)}T08:00:00Z`);
      const path = `/events/earlier-${rrule}`;
      const start = engine.in('5h');
      await engine.api.put(path, { startTime: start, rrule, reminders: ann('4h', '1h') });
      await engine.advance('1h');
      const sentAt = engine.now;

      const earlier = { startTime: engine.in('2h') };
      expect(effects(await engine.api.patch(`${path}?dryRun=true`, earlier))).toEqual(
        expect.arrayContaining(['ann 4h alreadySent', 'ann 1h moved']),
      );
      await engine.api.patch(path, earlier);
      const [first] = (await engine.api.get(`${path}/occurrences`)).items;
      expect(states(first)).toEqual(['succeeded', 'pending']);
      expect(first.reminders[0].dueAt).toBe(sentAt);
      await engine.api.delete(path);
    },
  );

  it('sends a kept reminder again when the event moves back and no later one is left', async () => {
    const startTime = engine.in('5h');
    const { reminders } = await engine.api.put('/events/back', {
      startTime,
      reminders: ann('4h', '1h'),
    });
    await engine.advance('90m');
    await engine.api.patch('/events/back', { startTime: engine.in('2h') });
    await engine.api.patch('/events/back', { startTime, reminders: ann('4h') });
    await engine.advance();

    expect(engine.timesOf({ id: reminders[0].jobId })).toHaveLength(2);
  });

  const callsOf = (key: string) => engine.calls.filter(({ run }) => run.event?.key === key);

  describe.each([
    ['single', undefined],
    ['series', 'FREQ=WEEKLY;COUNT=2'],
  ])('that is %s', (kind, rrule) => {
    /** Its first reminders are due in an hour. */
    const put = (key: string, reminders: object[]) =>
      engine.api.put(`/events/${key}`, { startTime: engine.in('2h'), rrule, reminders });

    it('lets nobody retry a failed reminder while it is left out', async () => {
      const key = `left-out-${kind}`;
      const reminders = [{ before: '1h', handler: 'refuse' }];
      const [{ runId }] = (await put(key, reminders)).reminders;
      const retry = async () => (await engine.api.send('POST', `/runs/${runId}/retry`)).status;
      await engine.advance('1h');

      await engine.api.patch(`/events/${key}`, { reminders: [] });
      expect(await retry()).toBe(409);
      await engine.api.patch(`/events/${key}`, { reminders });
      await engine.advance();

      expect(callsOf(key)).toHaveLength(1);
      expect(await retry()).toBe(200);
    });

    it('lets the retries of a reminder that was retried by hand end at the start', async () => {
      const key = `retried-${kind}`;
      const [{ runId }] = (await put(key, [{ before: '1h', handler: 'refuse' }])).reminders;
      await engine.advance('1h');
      await engine.api.post('/pause', { handler: 'refuse' });
      await engine.api.post(`/runs/${runId}/retry`);
      await engine.api.patch(`/events/${key}`, { title: 'Renamed' });

      await engine.advance('2h');
      await engine.api.post('/resume', { handler: 'refuse' });
      await engine.advance();

      expect(await engine.api.get(`/runs/${runId}`)).toMatchObject({ state: 'missed', attempt: 1 });
      await engine.api.delete(`/events/${key}`);
    });

    it('leaves a reminder of what has begun out of a retry of all, but retries it alone', async () => {
      const key = `begun-${kind}`;
      const reminders = [{ before: '1h' }, { after: '10m' }];
      const event = await put(
        key,
        reminders.map((reminder) => ({ ...reminder, handler: 'refuse' })),
      );
      const [before, after] = event.reminders.map(({ runId }) => runId);
      await engine.advance('3h');

      const filter = { search: key, state: ['failed'] };
      const page = await engine.api.post('/run-matches', { action: 'retry', filter });
      expect(page).toMatchObject({ done: [after], skipped: 1 });

      await engine.api.post(`/runs/${before}/retry`);
      await engine.advance();
      expect(callsOf(key)).toHaveLength(4);
      await engine.api.delete(`/events/${key}`);
    });

    it('sends nothing again to those who shared a reminder with an erased person', async () => {
      const key = `shared-${kind}`;
      const gone = `${kind}@example.com`;
      const [reminder] = ann('1h');
      await put(key, [
        { ...reminder, recipient: `${gone}, bob@example.com` },
        { ...reminder, recipient: `${gone}, cy@example.com` },
        { ...reminder, recipient: 'cy@example.com', payload: 'her own' },
        { ...reminder, recipient: 'di@example.com', id: `carer:${gone}` },
      ]);
      await engine.advance('1h 1m');
      expect(callsOf(key)).toHaveLength(4);

      await engine.client.erasures.create({ recipient: gone });
      await engine.api.patch(`/events/${key}`, { title: 'Renamed' });
      await engine.advance();
      expect(callsOf(key)).toHaveLength(4);

      await engine.advance('7d');
      expect(callsOf(key)).toHaveLength(rrule ? 8 : 4);
    });
  });

  it('sends a reminder that a mistake in a calendar had made it miss', async () => {
    const holidays = ['1d', '2d'].map((days) => engine.in(days).slice(0, 10));
    const workdays = ['mon', 'tue', 'wed', 'thu', 'fri', 'sat', 'sun'];
    const calendar = async (days: string[]) => {
      await engine.api.put('/calendars/mended', { workdays, holidays: days });
      await engine.advance('1m');
      return states(await engine.api.get('/events/mended'));
    };
    await engine.api.put('/calendars/mended', { workdays });
    const reminders = [{ ...ann('1 business day')[0], calendar: 'mended' }, ...ann('1h')];
    await engine.api.put('/events/mended', {
      startTime: engine.in('3d'),
      timeZone: 'UTC',
      reminders,
    });
    await engine.advance('1m');

    expect(await calendar(holidays)).toEqual(['missed', 'pending']);
    expect(await calendar([])).toEqual(['pending', 'pending']);
  });

  it('leaves a reminder missed whose new zone gives it a later time that has passed too', async () => {
    const reminders = [{ ...ann('3d')[0], atTime: '09:00' }, ...ann('30m')];
    await engine.api.put('/events/rezoned', {
      startTime: engine.in('20m'),
      timeZone: 'UTC',
      reminders,
    });
    await engine.advance();

    const event = await engine.api.patch('/events/rezoned', {
      timeZone: 'Atlantic/Azores',
      reminders: [{ ...reminders[0], timeZone: 'Pacific/Honolulu' }, reminders[1]],
    });

    expect(states(event)).toEqual(['missed', 'succeeded']);
  });

  it('shows where each message goes, and that one went only to the log', async () => {
    await engine.api.put('/channels/mail', {
      type: 'email',
      host: '127.0.0.1',
      from: 'a@example.com',
    });
    const to = (payload?) =>
      ['2h', '1h'].map((before) => ({ before, recipient: 'ann@example.com', payload }));
    await engine.api.put('/events/logged', { startTime: engine.in('3h'), reminders: to() });
    await engine.advance('1h');
    const event = await engine.api.patch('/events/logged', {
      reminders: [...to({ channel: 'mail' }), ...ann('1m')],
    });

    expect(event.reminders.map(({ channels }) => channels)).toEqual([[], ['mail'], null]);
    await engine.api.delete('/events/logged');
  });

  it('keeps the masked secrets of a reminder whose offset is changed', async () => {
    const payload = { url: 'http://127.0.0.1/', headers: { authorization: 'the-secret' } };
    const reminders = [{ before: '1h', handler: 'httpJobHandler', payload }];
    const stored = () =>
      engine.sql(`SELECT payload FROM tminus.reminders WHERE handler = 'httpJobHandler'`);
    const event = await engine.api.put('/events/masked', {
      startTime: engine.in('99d'),
      reminders,
    });
    const before = await stored();
    const masked = event.reminders[0].payload;
    await engine.api.patch('/events/masked', {
      reminders: [{ ...reminders[0], before: '2h', payload: masked }],
    });

    expect(masked).not.toEqual(payload);
    expect(await stored()).toEqual(before);
  });
});

describe('an article', () => {
  const draft = (fields = {}) => ({
    title: 'News',
    content: 'Text',
    publishAt: engine.in('1h'),
    ...fields,
  });

  it('is not replaced by a submission, nor approved once its text has changed', async () => {
    const { articles } = engine.client;
    const { version: ifVersion } = await articles.put('news', draft());
    await expect(articles.put('news', draft(), { ifAbsent: true })).rejects.toMatchObject(
      refusal('alreadyExists', { kind: 'article', name: 'news' }),
    );

    await articles.put('news', draft({ content: 'Other text' }));
    for (const decision of ['approve', 'reject'] as const) {
      await expect(articles[decision]('news', {}, { ifVersion })).rejects.toMatchObject(
        refusal('changed'),
      );
    }
  });

  it('shows that its job was stopped, and that it is taken down while rejected', async () => {
    const { jobId } = await engine.api.put('/articles/held', draft());
    await engine.api.post(`/jobs/${jobId}/stop`);
    await engine.advance('2h');

    expect((await engine.api.get('/articles?state=approved')).items).toMatchObject([
      { key: 'held', jobState: 'stopped' },
    ]);
    await engine.api.post('/articles/held/take-down');
    expect(await engine.api.post('/articles/held/reject')).toMatchObject({
      state: 'rejected',
      takenDown: true,
    });
  });

  it('is checked against each word of a line, also of one that was stored whole', async () => {
    const { articles } = engine.client;
    const long = Array.from({ length: 40 }, (_, index) => `word${index}`);
    const { words, version } = await articles.setSensitiveWords([long.join(', '), '色情、毒品；']);
    expect(words).toEqual([...long, '色情', '毒品']);

    await engine.sql(
      `UPDATE tminus.sensitive_word_list SET words = '{"poker, lottery"}', version = version + 1`,
    );
    expect(await articles.put('bets', draft({ content: 'A lottery' }))).toMatchObject({
      state: 'rejected',
    });
    await expect(articles.setSensitiveWords([], { ifVersion: version })).rejects.toMatchObject(
      refusal('changed'),
    );
  });
});

describe('the audit trail', () => {
  it('is searched by keys and names in any case, and by a whole id', async () => {
    const { id: keyId } = await engine.api.post('/api-keys', { name: 'Ölga (CI)', role: 'viewer' });
    const operator = await withKey(engine.api, 'operator');
    const job = await operator.post('/jobs', {
      key: 'Cancel-Order-4711',
      handler: 'ok',
      schedule: { every: '99d' },
    });
    const found = async (search: string) =>
      (await lastEntry(`search=${encodeURIComponent(search)}`))?.target;

    expect(await found('cancel-ORDER')).toBe(`job:${job.id}`);
    expect(await found('order 4711 OPERATOR')).toBe(`job:${job.id}`);
    expect(await found(`JOB:${job.id}`)).toBe(`job:${job.id}`);
    expect(await found(`job:${job.id.slice(0, -1)}`)).not.toBe(`job:${job.id}`);
    expect(await found('öLGA (ci')).toBe(`key:${keyId}`);
    expect(await found('.*')).toBeUndefined();
    expect((await lastEntry('actor=Operator')).target).toBe(`job:${job.id}`);
  });

  const job = { key: 'replaced', handler: 'ok', schedule: { every: '99d' } };
  const mail = {
    type: 'email',
    host: '127.0.0.1',
    from: 'a@example.com',
    user: 'a',
    password: 'old',
  };
  const event = { startTime: '2099-01-01T10:00:00Z', reminders: [] };
  const article = { title: 'a', content: 'b', publishAt: '2099-01-01T10:00:00Z' };
  it.each([
    ['POST', '/jobs', job, { payload: 'hush', timeout: '1m' }],
    ['PUT', '/events/audited', event, { title: 'hush', reminders: ann('1h') }],
    ['PUT', '/articles/audited', article, { content: 'hush' }],
    ['PUT', '/channels/audited', mail, { password: 'hush' }],
    ['PUT', '/groups/audited', { allow: { channels: ['mail'] } }, { title: 'hush' }],
    ['PUT', '/limits/audited', { concurrency: 1 }, { concurrency: 2 }],
    ['PUT', '/calendars/audited', { workdays: ['mon'] }, { holidays: ['2099-01-01'] }],
    [
      'PUT',
      '/feeds/audited',
      { ics: 'BEGIN:VCALENDAR\nEND:VCALENDAR', timeZone: 'UTC' },
      { refresh: '2h' },
    ],
    ['PUT', '/sensitive-words', { words: ['a'] }, { words: ['hush'] }],
  ])(
    'names the fields that %s %s changed, and not their values',
    async (method, path, body, changes) => {
      await engine.api.call(method, path, body);
      await engine.api.call(method, path, { ...body, ...changes });
      const entry = await lastEntry('limit=1');

      expect(entry.detail.fields).toEqual(Object.keys(changes));
      expect(JSON.stringify(entry)).not.toContain('hush');
    },
  );
});
