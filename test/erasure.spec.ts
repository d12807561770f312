import { ConflictException, Logger } from '@nestjs/common';
import { CANCEL_TOPIC, Groups } from '#engine';
import { Events } from '#features/reminders';
import { Notifications } from '#platform/database';
import { ResponseErasure } from '../libs/features/erasure/response-erasure';
import { Api } from './support/api';
import { dumpOf } from './support/dump';
import { useEngine } from './support/engine';
import { useSmtpReceiver } from './support/smtp-receiver';
import { duringOrAfter, eventually } from './support/wait';

let release: () => void;
const engine = useEngine({
  handlers: {
    tell: (payload, run) => {
      run.log(`Telling ${JSON.stringify([payload, run.event])}`);
      if (run.attempt === 1) throw new Error(`No answer from ${JSON.stringify(payload)}`);
      return { told: payload };
    },
    linger: async (payload, run) => {
      await new Promise<void>((resolve) => (release = resolve));
      run.log(JSON.stringify([payload, run.event]));
      if (payload.fails) throw new Error(JSON.stringify(payload));
      return payload;
    },
    lookUp: (_payload, run) => run.log('Found Gil@example.com and mary-gil@example.com'),
  },
});

const erase = (request) => engine.client.erasures.create(request);
const once = (key: string, method: string, path: string, body) =>
  engine.api.send(method, path, body, { 'idempotency-key': key });

/** The lines of a dump of the whole database that match. */
async function dumped(pattern: RegExp): Promise<string[]> {
  return (await dumpOf(engine.databaseUrl)).split('\n').filter((line) => pattern.test(line));
}

function eventFor(title: string, ...recipients: string[]) {
  const reminders = recipients.flatMap((recipient) => [
    { recipient, before: '1d', handler: 'tell', payload: { note: `for ${recipient}` } },
    { recipient, before: '1h' },
  ]);
  return { title, startTime: engine.in('2d'), reminders };
}

it('leaves nothing of a deleted event in a dump, and does not recreate it', async () => {
  const event = eventFor('Biopsy', 'Ann@Example.com');
  const put = () => once('first', 'PUT', '/events/visit-ann@example.com', event);
  await put();
  await engine.advance('25h');
  await once('second', 'DELETE', '/events/visit-ann@example.com', undefined);
  const again = () =>
    once('third', 'PUT', '/events/scan', { ...event, startTime: '2027-03-09T10:00Z' });
  await again();
  expect(await dumped(/biopsy/i)).not.toEqual([]);

  const counts = await erase({ recipient: ' ANN <ann@example.COM> ' });

  expect(counts).toEqual({ events: 1, jobs: 2, runs: 4, responses: 3 });
  expect((await again()).status).toBe(410);
  expect(await dumped(/biopsy|ann@example/i)).toEqual([]);
  const { items } = await engine.api.get('/audit?target=erasure');
  expect(items[0].detail).toEqual({ by: 'recipient', ...counts });
  expect(await erase({ recipient: 'ann@example.com' })).toMatchObject({ jobs: 0, runs: 0 });
});

it('keeps the reminders of other attendees, in a series too', async () => {
  const event = eventFor('Review with cy@example.com', 'cy@example.com', 'lucy@example.com');
  await engine.api.put('/events/review:cy@example.com', event);
  await engine.api.put('/events/daily', { ...event, timeZone: 'UTC', rrule: 'FREQ=DAILY;COUNT=9' });
  await engine.advance('25h');

  await erase({ recipient: 'cy@example.com' });

  const { items } = await engine.api.get('/events?search=lucy');
  expect(items).toHaveLength(2);
  engine.calls.length = 0;
  for (const { key } of items) {
    const changed = await engine.api.patch(`/events/${key}`, { title: 'Review' });
    expect(changed.reminders.map(({ recipient }) => recipient)).toEqual(
      Array(2).fill('lucy@example.com'),
    );
  }
  await engine.advance('24h');
  // The second occurrence of the series, in two attempts. What was sent is not sent again.
  expect(engine.calls.map(({ run }) => run.event.recipient)).toEqual(
    Array(2).fill('lucy@example.com'),
  );
  expect(await dumped(/\bcy@example/i)).toEqual([]);
  await erase({ eventKey: 'daily' });
});

it('takes one recipient out of a shared message, its receipt and a list', async () => {
  const schedule = { delay: '1h' };
  const to = ['Dee Long <DEE@example.com>, eve@example.com', 'dee@example.com.cn'];
  const [message, list, own] = await engine.client.jobs.createMany([
    { handler: 'msgJobHandler', payload: { to, text: 'Hello' }, schedule },
    {
      handler: 'ok',
      payload: { all: [{ mail: 'dee@example.com', name: 'Dee Long' }, 7] },
      schedule,
    },
    { handler: 'ok', key: 'welcome:dee@example.com', payload: 'Dee Long', schedule },
  ]);
  const keepReceipt = (channel: string) =>
    engine.sql('INSERT INTO tminus.receipts VALUES ($1, $2, false, $3) RETURNING reached', [
      message.runId,
      channel,
      ['DEE@example.com', 'eve@example.com'],
    ]);
  await keepReceipt('before');

  await erase({ recipient: 'dee@example.com' });

  expect(await keepReceipt('after')).toEqual([{ reached: ['eve@example.com'] }]);
  await engine.advance('1h');
  expect(await engine.client.runs.get(message.runId)).toMatchObject({
    state: 'succeeded',
    payload: { to: ['eve@example.com', 'dee@example.com.cn'] },
  });
  expect((await engine.client.runs.get(list.runId)).payload).toEqual({ all: [7] });
  expect(await engine.client.runs.get(own.runId)).toMatchObject({ state: 'cancelled', key: null });
  expect(await dumped(/dee long|dee@example.com(?!.cn)/i)).toEqual([]);
});

it.each([false, true])('lets no run under way write back (it fails: %s)', async (fails) => {
  release = undefined;
  const payload = { mail: 'flo@example.com', fails };
  const { runId } = await engine.client.jobs.create({ handler: 'linger', payload });
  await eventually(() => expect(release).toBeDefined());

  await erase({ recipient: 'flo@example.com' });
  release();
  await engine.advance('1h');

  expect((await engine.client.runs.get(runId)).attempt).toBe(1);
  expect(await dumped(/flo@example/)).toEqual([]);
});

it('keeps the new work of a job whose run under way still has the erased one', async () => {
  release = undefined;
  const payload = { mail: 'gus@example.com' };
  const job = await engine.client.jobs.create({
    handler: 'linger',
    payload,
    serialKey: payload.mail,
  });
  await eventually(() => expect(release).toBeDefined());
  const change = { handler: 'ok', payload: { mail: 'hal@example.com' }, serialKey: 'hal' };
  await engine.api.patch(`/jobs/${job.id}`, change);
  const told = vi.fn();
  engine.get(Notifications).on(CANCEL_TOPIC, told);

  await erase({ recipient: 'gus@example.com' });
  expect(await dumped(/gus@example/)).toEqual([]);
  // The worker is told at once, and does not first find out when it renews the lease.
  const { signal } = engine.calls.find(({ run }) => run.jobId === job.id).run;
  await eventually(() => expect(told).toHaveBeenCalledWith(job.runId));
  await eventually(() => signal.aborted);
  release();
  await engine.advance('1h');

  expect(await engine.api.runsOf(job)).toMatchObject([
    { handler: 'ok', attempts: [{ outcome: 'handedBack' }, { outcome: 'succeeded' }] },
  ]);
  expect(engine.calls.findLast(({ run }) => run.jobId === job.id).payload).toEqual(change.payload);
  expect(await dumped(/gus@example/)).toEqual([]);
});

it('lets no shared reminder under way write the erased recipient back', async () => {
  release = undefined;
  const reminders = [
    { before: '1h', recipient: 'ida@example.com, jo@example.com', handler: 'linger', payload: {} },
  ];
  await engine.api.put('/events/under-way', { startTime: engine.in('1h'), reminders });
  await eventually(() => expect(release).toBeDefined());

  await erase({ recipient: 'ida@example.com' });
  release();
  await engine.advance('1h');

  expect(await dumped(/ida@example/)).toEqual([]);
});

it('lets no reminder under way write back a recipient whom an edit has replaced', async () => {
  release = undefined;
  const startTime = engine.in('1h');
  const put = (recipient: string) =>
    engine.api.put('/events/replaced', {
      startTime,
      reminders: [{ id: 'host', before: '1h', recipient, handler: 'linger', payload: {} }],
    });
  await put('wes@example.com');
  await eventually(() => expect(release).toBeDefined());
  await put('xia@example.com');
  const endFirst = release;
  release = undefined;

  await erase({ recipient: 'wes@example.com' });
  endFirst();
  const advance = engine.advance('1m');
  await duringOrAfter(advance, async () => release !== undefined);
  release?.();
  await advance;

  expect(await dumped(/wes@example/)).toEqual([]);
  expect(engine.calls.at(-1).run.event).toMatchObject({ recipient: 'xia@example.com' });
});

it('erases a run whose job passed to another event while it ran', async () => {
  release = undefined;
  const start = engine.in('1h').replace(/[-:]|\.\d+/g, '');
  const entry = (...lines: string[]) =>
    ['BEGIN:VEVENT', 'UID:passed', `DTSTART:${start}`, ...lines, 'END:VEVENT'].join('\r\n');
  const yan = 'ATTENDEE:mailto:yan@example.com';
  const series = entry('RRULE:FREQ=WEEKLY;COUNT=2', yan);
  const show = (...entries: string[]) =>
    engine.client.feeds.put('passing', {
      timeZone: 'UTC',
      ics: ['BEGIN:VCALENDAR', ...entries, 'END:VCALENDAR'].join('\r\n'),
      reminders: [{ after: '5m', attendees: true, handler: 'linger', payload: 'of the check-up' }],
    });
  const events = async () => (await engine.api.get('/events?search=yan@example.com')).items;
  await show(series);
  await engine.advance('64m');
  await engine.jump('1m');
  await eventually(() => expect(release).toBeDefined());
  const { run } = engine.calls.at(-1);

  await show(series, entry(`RECURRENCE-ID:${start}`, yan, 'ATTENDEE:mailto:zed@example.com'));
  await eventually(async () => (await events()).length === 2);
  for (const { key } of await events()) await erase({ eventKey: key });

  expect((await engine.client.runs.get(run.id)).payload).toBeNull();
  await engine.client.feeds.remove('passing');
});

describe('mail', () => {
  /** Runs before the server takes the next recipient. */
  let meanwhile: (() => Promise<unknown>) | undefined;
  const smtp = useSmtpReceiver({
    onRcptTo: async (_address, _session, done) => {
      const step = meanwhile;
      meanwhile = undefined;
      await step?.();
      done();
    },
  });
  beforeAll(() => engine.api.put('/channels/mail', smtp.channel));
  beforeEach(() => void (smtp.mails.length = 0));

  /** Each mail's `UID`, `SEQUENCE` and so on. */
  const invited = (name: string) =>
    smtp.mails.map(
      ({ attachments }) => RegExp(`^${name}:(.*)`, 'm').exec(`${attachments[0].content}`)[1],
    );

  it('that is under way goes on to the others, and not to the erased person', async () => {
    const recipient = 'max@example.com, Ned <ned@example.com>, ola@example.com';
    const payload = { channel: 'mail', text: 'With ned@example.com', invitation: true };
    meanwhile = () => erase({ recipient: 'ned@example.com' });
    const { reminders } = await engine.api.put('/events/call:ned@example.com', {
      startTime: engine.in('2h'),
      reminders: [{ before: '1h', recipient, payload }],
    });

    await engine.advance('1h');

    expect(smtp.mails).toMatchObject([
      { to: ['max@example.com'] },
      { to: ['ola@example.com'], text: expect.stringMatching(/^With erased-/) },
    ]);
    expect(new Set(invited('UID')).size).toBe(1);
    const run = await engine.client.runs.get(reminders[0].runId);
    expect(run).toMatchObject({ state: 'succeeded', attempt: 1 });
    expect(await dumped(/ned@example/)).toEqual([]);
  });

  it.each([undefined, 'FREQ=WEEKLY;COUNT=2'])(
    "keeps the others' calendar entry when the event's key changes (rule: %s)",
    async (rrule) => {
      const payload = { channel: 'mail', invitation: true };
      const recipient = 'quin@example.com';
      await engine.api.put('/events/talk:pia@example.com', {
        startTime: engine.in('4h'),
        rrule,
        reminders: ['3h', '2h', '1h'].map((before) => ({ before, recipient, payload })),
      });
      await engine.advance('1h');

      await erase({ recipient: 'pia@example.com' });
      await engine.advance('1h');
      const [{ key }] = (await engine.api.get('/events?search=quin')).items;
      await engine.api.patch(`/events/${key}`, { startTime: engine.in('90m') });
      await engine.advance('1h');

      expect(new Set(invited('UID')).size).toBe(1);
      expect(invited('SEQUENCE')).toEqual(['0', '0', '1']);
      expect(await dumped(/pia@example/)).toEqual([]);
      await erase({ eventKey: key });
    },
  );
});

it("replaces an address in other runs' logs, and looks for a plain name only among recipients", async () => {
  const { runId } = await engine.client.jobs.create({
    handler: 'lookUp',
    payload: { who: '张伟' },
  });
  await engine.api.put('/events/lunch', eventFor('Lunch', '张伟', '张伟明'));
  await engine.advance();

  await erase({ recipient: 'gil@example.com' });
  await erase({ recipient: '张伟' });

  expect(await engine.api.logOf(runId)).toEqual(['Found [erased] and mary-gil@example.com']);
  expect((await engine.client.runs.get(runId)).payload).toEqual({ who: '张伟' });
  const { reminders } = await engine.api.get('/events/lunch');
  expect(reminders.map(({ recipient }) => recipient)).toEqual(['张伟明', '张伟明']);
});

it('erases by key, event and tag, in batches and after the jobs were purged', async () => {
  const job = { handler: 'tell', payload: 'classified' };
  await once('bulk', 'POST', '/jobs/bulk', {
    jobs: Array(120).fill({ ...job, tags: ['customer:42'], schedule: { delay: '9d' } }),
  });
  await engine.client.jobs.create({ ...job, key: 'classified-1', retry: { attempts: 2 } });
  await engine.client.jobs.create({ ...job, key: 'late', schedule: { every: '20h' } });
  await engine.api.put('/events/a', eventFor('classified', 'hal'));
  await engine.api.put('/events/a%23b', eventFor('Kept', 'hal'));
  await engine.api.put('/events/b', { ...eventFor('classified', 'hal'), tags: ['customer:42'] });
  expect((await engine.api.get('/events?tag=customer:42')).items).toHaveLength(1);
  await engine.advance('25h');
  await engine.api.patch('/jobs/key:late', { tags: ['customer:42'] });
  await engine.api.delete('/events/a');
  await engine.api.delete('/jobs/key:classified-1');

  await erase({ key: 'classified-1' });
  await erase({ eventKey: 'a' });
  expect(await erase({ tag: 'customer:42' })).toMatchObject({ events: 1, jobs: 123 });

  expect(await dumped(/classified|customer:42/)).toEqual([]);
  const kept = await engine.api.get('/runs?key=event:a%23b');
  expect(kept.items.map(({ description }) => description)).toEqual(
    Array(2).fill(expect.stringContaining('Kept')),
  );
});

it("removes a run's error from alerts and from what an executor said", async () => {
  const job = { handler: 'tell', key: 'k', payload: 'private', retry: { attempts: 1 } };
  const { runId: id } = await engine.client.jobs.create(job);
  const text = `tell in default: 1 run failed. Run ${id}: private\nok in a: 1 run failed. Run 0: Other`;
  const alert = await engine.api.post('/jobs', {
    handler: 'ok',
    group: 'tminus-alerts',
    payload: { text },
  });
  await engine.advance();
  await engine.sql("INSERT INTO tminus.alert_states VALUES ('failures', now(), $1)", [
    JSON.stringify([{ id, cause: 'private' }]),
  ]);
  await engine.sql(
    `INSERT INTO tminus.xxl_dispatches (run_id, attempt, job_number, retries_left, outcome,
       triggered_at, probed_at, vouched_at, trigger_msg)
     VALUES ($1, 1, 1, 0, 'failed', now(), now(), now(), 'private')`,
    [id],
  );

  await erase({ key: 'k' });
  await engine.sql("UPDATE tminus.xxl_dispatches SET handle_msg = 'private'");

  expect(await dumped(/private/)).toEqual([]);
  expect((await engine.client.runs.get(alert.runId)).payload).toEqual({
    text: text.replace(': private', ''),
  });
});

it('finishes, when it is repeated, what was cut short after the jobs had gone', async () => {
  const job = { handler: 'tell', key: 'cut-job', payload: 'cut-text', retry: { attempts: 1 } };
  const { id, runId } = await engine.client.jobs.create(job);
  const text = `tell in default: 1 run failed. Run ${runId}: cut-text`;
  await engine.api.post('/jobs', { handler: 'ok', group: 'tminus-alerts', payload: { text } });
  await engine.advance();
  await engine.api.patch(`/jobs/${id}`, { tags: ['halfway'] });
  await engine.api.put('/events/cut-event', { ...eventFor('Scan'), tags: ['halfway'] });

  const logged = vi.spyOn(Logger.prototype, 'error').mockReturnValue();
  // The first try ends before it has reached any run, and the second just after.
  for (const table of ['run_history', 'audit_entries']) {
    await engine.sql(`
      CREATE OR REPLACE FUNCTION refuse() RETURNS trigger LANGUAGE plpgsql AS $$ BEGIN RAISE 'cut'; END $$;
      CREATE TRIGGER cut BEFORE UPDATE ON tminus.${table} FOR EACH ROW EXECUTE FUNCTION refuse()`);
    expect(await engine.api.send('POST', '/erasures', { tag: 'halfway' })).toMatchObject({
      status: 500,
    });
    await engine.sql(`DROP TRIGGER cut ON tminus.${table}`);
  }
  logged.mockRestore();
  await erase({ tag: 'halfway' });

  expect(await dumped(/cut-(job|text|event)/)).toEqual([]);
  expect(await engine.sql('SELECT FROM tminus.erasure_notes')).toEqual([]);
});

it('spares, when it is repeated, a job that no longer has the tag', async () => {
  const seat = { handler: 'ok', key: 'seat-12' };
  await engine.client.jobs.create({ ...seat, tags: ['customer:1'], payload: 1 });
  await engine.advance();
  const next = { ...seat, tags: ['customer:2'], payload: 2, schedule: { delay: '1h' } };
  const { runId } = await engine.client.jobs.create(next);
  vi.spyOn(engine.get(ResponseErasure), 'after').mockRejectedValueOnce(new ConflictException());

  await expect(erase({ tag: 'customer:1' })).rejects.toThrow();
  await erase({ tag: 'customer:1' });

  await engine.advance('1h');
  expect(await engine.api.get(`/runs/${runId}`)).toMatchObject({ state: 'succeeded', payload: 2 });
});

it('erases the history of a job that names the person only in its serial key', async () => {
  await engine.client.jobs.create({ handler: 'ok', serialKey: 'lu@example.com', payload: 'lu-x' });
  await engine.advance();

  expect(await erase({ recipient: 'Lu@example.com' })).toMatchObject({ jobs: 1, runs: 1 });
  expect(await dumped(/lu-x|lu@example/)).toEqual([]);
});

it("takes a job with the cleaner's key in another group for an ordinary one", async () => {
  const job = { handler: 'ok', key: 'clearJobHandler', group: 'west', schedule: { delay: '9d' } };
  await engine.client.jobs.create(job);
  expect(await erase({ key: job.key, group: 'west' })).toMatchObject({ jobs: 1, runs: 1 });
});

it('does not let a feed bring an erased attendee back', async () => {
  const group = await engine.get(Groups).find('default', null);
  const request = {
    key: 'fed',
    group,
    input: eventFor('Sync', 'Jo@example.com', 'kim@example.com'),
  };
  const refresh = () => engine.get(Events).putAll([request], { scope: null, owner: 'feed:team' });
  await refresh();

  await erase({ recipient: 'jo@example.com' });
  await refresh();

  expect((await engine.api.get('/events/fed')).reminders).toHaveLength(2);
  expect(await dumped(/jo@example/i)).toEqual([]);
});

it("keeps a feed's shared reminder for the others, and sends it once", async () => {
  const group = await engine.get(Groups).find('default', null);
  const both = 'rex@example.com, vic@example.com';
  const reminders = [
    { before: '3h', recipient: 'rex@example.com, Sue <sue@example.com>' },
    { before: '1h', recipient: 'rex@example.com, uma@example.com, tom@example.com', payload: 1 },
    { before: '60m', recipient: 'tom@example.com', payload: 2 },
    { before: '30m', recipient: `uma@example.com, ${both}`, payload: 'With rex@example.com' },
    { before: '20m', payload: { to: both }, handler: 'msgJobHandler' },
    { before: '10m', recipient: both, id: 'for rex@example.com' },
  ].map((reminder) => ({ handler: 'ok', ...reminder }));
  const request = { key: 'fed-shared', group, input: { startTime: engine.in('4h'), reminders } };
  const refresh = () => engine.get(Events).putAll([request], { scope: null, owner: 'feed:shared' });
  await refresh();
  await engine.advance('3h');

  for (const recipient of ['rex@example.com', 'uma@example.com']) await erase({ recipient });
  await refresh();
  await engine.advance('1h');

  const calls = engine.calls.filter(({ run }) => run.event?.key === 'fed-shared');
  expect(calls.slice(3).filter(({ handler }) => handler === 'ok')).toMatchObject([
    {
      payload: expect.stringMatching(/^With erased-/),
      run: { event: { recipient: 'vic@example.com' } },
    },
  ]);
  expect((await engine.api.get('/events/fed-shared')).reminders.at(-1)).toMatchObject({
    payload: { to: ['vic@example.com'] },
    state: 'succeeded',
  });
  expect(await dumped(/(rex|uma)@example/)).toEqual([]);
});

it("keeps to the caller's groups, and refuses what is ambiguous", async () => {
  const job = { handler: 'ok', key: 'same', payload: 'ida@example.com', schedule: { delay: '9d' } };
  await engine.client.jobs.create({ ...job, group: 'north' });
  const createSouth = () => once('south', 'POST', '/jobs', { ...job, group: 'south' });
  await createSouth();
  const keyFor = async (role: string) => {
    const { key } = await engine.api.post('/api-keys', { name: role, role, groups: ['north'] });
    return new Api(engine.api.url, key);
  };
  const statusOf = async (body, api = engine.api) =>
    (await api.send('POST', '/erasures', body)).status;
  const operator = await keyFor('operator');

  for (const body of [{}, { key: 'same' }, { key: 'a', tag: 'b' }, { recipient: ' ' }]) {
    expect(await statusOf(body)).toBe(400);
  }
  expect(await statusOf({ tag: 'a' }, await keyFor('viewer'))).toBe(403);
  expect(await statusOf({ key: 'same', group: 'south' }, operator)).toBe(404);
  expect(await operator.post('/erasures', { recipient: 'ida@example.com' })).toMatchObject({
    jobs: 1,
  });

  const { items } = await engine.api.get('/jobs?key=same');
  expect(items).toMatchObject([{ group: 'south', payload: 'ida@example.com' }]);
  expect((await createSouth()).status).toBe(201);
});
