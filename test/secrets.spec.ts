import { Logger, Module } from '@nestjs/common';
import { NestFactory } from '@nestjs/core';
import { Client } from 'pg';
import { Webhook } from 'standardwebhooks';
import { EngineModule, RunnerModule } from '#engine';
import { PayloadFactsModule } from '#features/delivery';
import { DatabaseModule } from '#platform/database';
import { Settings } from '#platform/settings';
import { jobsIn } from '#sdk/transactions';
import { dumpOf, eventually, SECRET_KEY, useCluster, useHttpReceiver } from './support';
import { useEngine } from './support/engine';

const receiver = useHttpReceiver();
const TMINUS_HTTP_ALLOW = '127.0.0.1';

/** Every secret in this file has "hush" in it. */
const secretsIn = async (url: string) =>
  (await dumpOf(url)).match(/.{0,40}(hush|whsec_).{0,20}/gi) ?? [];

const call = (path: string, token = 'hush-header') => ({
  url: receiver.url(`${path}?n=1&token=hush-query`).replace('//', '//me:hush-pass@'),
  headers: { 'X-Token': token, 'X-Count': 7 },
});
const webhook = (path: string, token?: string) => ({
  handler: 'httpJobHandler',
  payload: call(path, token),
});

async function expectCall(path: string, token = 'hush-header') {
  const [{ url, headers }] = await receiver.waitFor(path);
  expect(url.search).toBe('?n=1&token=hush-query');
  expect(headers.authorization).toBe(`Basic ${btoa('me:hush-pass')}`);
  if (token) expect(headers).toMatchObject({ 'x-token': token, 'x-count': '7' });
}

async function createInTransaction(databaseUrl: string, job) {
  const client = new Client(databaseUrl);
  await client.connect();
  try {
    await client.query('BEGIN');
    const stored = await jobsIn(client).create(job);
    await client.query('COMMIT');
    return stored;
  } finally {
    await client.end();
  }
}

describe('secrets', () => {
  const engine = useEngine({ settings: { TMINUS_HTTP_ALLOW } });

  it('are in no dump, and reach their receivers whole', async () => {
    const { api } = engine;
    const mail = { host: 'localhost', from: 'a@example.com', user: 'me', password: 'hush-mail' };
    await api.put('/channels/mail', { type: 'email', ...mail });
    await api.put('/channels/hook', { type: 'webhook', ...call('/channel') });
    await api.post('/jobs', { handler: 'msgJobHandler', payload: { channel: 'hook', text: 'Hi' } });
    const job = { ...webhook('/job'), key: 'job', schedule: { delay: '1m' } };
    await api.send('POST', '/jobs', job, { 'idempotency-key': 'one' });
    await api.post('/jobs/key:job/trigger', { payload: call('/trigger', 'hush-other') });
    await api.post('/jobs', { handler: 'httpJobHandler', payload: JSON.stringify(call('/text')) });
    const reminders = [{ before: '1m', ...webhook('/reminder') }];
    await api.put('/events/once', { startTime: engine.in('2m'), reminders });
    const series = [{ before: '1m', ...webhook('/series') }];
    const daily = { startTime: engine.in('2m'), timeZone: 'UTC', rrule: 'FREQ=DAILY' };
    await api.put('/events/daily', { ...daily, reminders: series });
    const meeting = `UID:1\r\nDTSTART:${engine.in('2m').replace(/[-:]|\.000/g, '')}`;
    const ics = `BEGIN:VCALENDAR\r\nBEGIN:VEVENT\r\n${meeting}\r\nEND:VEVENT\r\nEND:VCALENDAR\r\n`;
    const feed = { timeZone: 'UTC', reminders: [{ before: '1m', ...webhook('/feed') }] };
    await api.put('/feeds/team', { ...feed, url: receiver.reply('/hush.ics', { body: ics }) });
    await api.put('/feeds/team', { ...feed, url: '********' });
    const article = { title: 'T', content: 'C', publishAt: engine.in('1m') };
    await api.put('/articles/news', { ...article, webhookUrl: call('/article').url });

    expect(await secretsIn(engine.databaseUrl)).toEqual([]);
    await engine.advance('2m');

    for (const path of ['/channel', '/job', '/text', '/reminder', '/series', '/feed'])
      await expectCall(path);
    await expectCall('/trigger', 'hush-other');
    await expectCall('/article', '');
    const [{ body, headers }] = receiver.requestsTo('/job');
    const { secret } = await api.get('/webhook-secret');
    expect(() => new Webhook(secret).verify(body, headers)).not.toThrow();
    expect(await secretsIn(engine.databaseUrl)).toEqual([]);
  });

  it('change nothing when they are posted again, as they are or as masks', async () => {
    const job = { ...webhook('/again'), key: 'again' };
    const event = { startTime: engine.in('1h'), reminders: [{ before: '1m', ...webhook('/x') }] };
    const { payload } = await engine.api.post('/jobs', job);
    await engine.api.put('/events/again', event);
    await engine.advance();

    expect((await engine.api.post('/jobs', job)).result).toBe('unchanged');
    expect((await engine.api.post('/jobs', { ...job, payload })).result).toBe('unchanged');
    expect((await engine.api.put('/events/again', event)).result).toBe('unchanged');
    const other = { ...job, payload: call('/again', 'hush-new') };
    expect((await engine.api.post('/jobs', other)).result).toBe('replaced');
  });

  it('are not sent to another host when their stored form is copied', async () => {
    const { id } = await engine.api.post('/jobs', { ...webhook('/x'), schedule: { delay: '1d' } });
    const [row] = await engine.sql('SELECT payload FROM tminus.jobs WHERE id = $1', [id]);
    const payload = { url: 'http://127.0.0.1:1/', headers: JSON.parse(row.payload).headers };

    const { status, body } = await engine.api.send('POST', '/jobs', {
      handler: 'httpJobHandler',
      payload,
    });

    expect([status, body.detail]).toEqual([400, expect.stringContaining('copied from elsewhere')]);
  });

  it('that a transaction stores without the key are encrypted after its commit', async () => {
    const job = { ...webhook('/transaction'), key: 'transaction' };
    const waiting = { ...webhook('/changed'), key: 'changed', schedule: { delay: '1m' } };
    const encrypted = () =>
      eventually(async () => expect(await secretsIn(engine.databaseUrl)).toEqual([]));
    await createInTransaction(engine.databaseUrl, job);
    await createInTransaction(engine.databaseUrl, waiting);
    await encrypted();
    await engine.advance();

    expect((await createInTransaction(engine.databaseUrl, job)).result).toBe('unchanged');
    expect((await engine.api.post('/jobs', job)).result).toBe('unchanged');
    await createInTransaction(engine.databaseUrl, { ...waiting, ...webhook('/changed', 'hush-2') });
    await encrypted();
    await engine.advance('1m');

    await expectCall('/changed', 'hush-2');
    expect(receiver.requestsTo('/transaction')).toHaveLength(1);
  });

  it('that are under another key are named as the cause of a refusal', async () => {
    const channel = { type: 'webhook', ...call('/lost') };
    await engine.api.put('/channels/lost', channel);
    await engine.sql(
      `UPDATE tminus.channels SET settings = regexp_replace(settings::text, $1, '00000000', 'g')::jsonb
       WHERE name = 'lost'`,
      ['(?<=tminus-encrypted\\.)\\w{8}'],
    );

    const refusal = { status: 503, body: { detail: expect.stringContaining('another key') } };
    expect(await engine.api.send('POST', '/channels/lost/test', {})).toMatchObject(refusal);
    expect(await engine.api.send('PUT', '/channels/lost', channel)).toMatchObject(refusal);
  });
});

describe('the secret key', () => {
  const cluster = useCluster({ empty: true, env: { TMINUS_HTTP_ALLOW } });
  const NEW_KEY = 'c0'.repeat(32);

  async function refusal(role: string, TMINUS_SECRET_KEY: string | undefined) {
    const program = cluster.spawn([role], { TMINUS_SECRET_KEY });
    expect(await program.exited).toBe(1);
    return program.output;
  }

  /** A worker as `tminus/nest` makes it, with a handler in place of the built-in one. */
  function ownWorker(TMINUS_SECRET_KEY: string | undefined, handle) {
    @Module({})
    class OwnWorker {}
    const settings = new Settings({ DATABASE_URL: cluster.databaseUrl, TMINUS_SECRET_KEY });
    const handler = { name: 'httpJobHandler', options: {}, isBuiltIn: false, call: handle };
    const imports = [
      DatabaseModule.forRoot(settings),
      EngineModule,
      PayloadFactsModule,
      RunnerModule.register([handler]),
    ];
    return NestFactory.createApplicationContext({ module: OwnWorker, imports }, { logger: false });
  }

  it('is asked for before the database is touched', async () => {
    expect(await refusal('admin', undefined)).toMatch(
      /^tminus: TMINUS_SECRET_KEY .*openssl rand -hex 32.*\n$/,
    );
    expect(await cluster.sql("SELECT FROM pg_namespace WHERE nspname = 'tminus'")).toEqual([]);
  });

  it("lets consumers and users' own handlers read a payload, which fails clearly without it", async () => {
    const api = await cluster.host('admin');
    await api.put('/channels/hook', { type: 'webhook', ...call('/rotated-channel') });
    await api.post('/jobs', { ...webhook('/rotated'), key: 'kept', schedule: { manual: true } });

    const later = { startTime: '2150-01-01T00:00Z', timeZone: 'UTC', rrule: 'FREQ=DAILY' };
    await api.put('/events/daily', { ...later, reminders: [{ before: '1m', ...webhook('/x') }] });
    await api.get('/webhook-secret');

    await api.post('/jobs', webhook('/own'));
    const consumer = { handlers: ['httpJobHandler'] };
    const { items } = await api.post('/runs/claim', { ...consumer, wait: '10s' });
    expect(items[0].payload).toEqual(call('/own'));
    await api.post(`/runs/${items[0].id}/complete`, { token: items[0].token });
    await api.post('/consumers/leave', consumer);

    const handle = vi.fn();
    for (const [key, state] of [
      [undefined, 'failed'],
      [SECRET_KEY, 'succeeded'],
    ]) {
      const worker = await ownWorker(key, handle);
      const { runId } = await api.post('/jobs', webhook('/own'));
      const run = await api.runIn(state, runId).finally(() => worker.close());
      if (!key) expect(run.error).toContain('needs TMINUS_SECRET_KEY');
    }
    expect(handle.mock.calls.map(([payload]) => payload)).toEqual([call('/own')]);
    await eventually(() => api.delete('/overrides/httpJobHandler'));
    const article = { title: 'T', content: 'C', publishAt: later.startTime };
    await api.put('/articles/news', { ...article, webhookUrl: call('/x').url });
    const feed = { timeZone: 'UTC', reminders: [{ before: '1m', ...webhook('/x') }] };
    await api.put('/feeds/team', { ...feed, url: receiver.url('/hush.ics') });
    await cluster.stopHosted();
  });

  it('stops the start if it is wrong, and damages nothing', async () => {
    // Rows that are written again, unchanged, may come in another order.
    const stored = async () =>
      (await dumpOf(cluster.databaseUrl))
        .replace(/^\\(un)?restrict .*/gm, '')
        .split('\n')
        .sort();
    const before = await stored();

    expect(await refusal('worker', NEW_KEY)).toMatch(
      /^tminus: TMINUS_SECRET_KEY: .*another key.*\n$/,
    );
    expect(await stored()).toEqual(before);
  });

  it('can be replaced', async () => {
    const log = vi.spyOn(Logger.prototype, 'log');
    const api = await cluster.host('admin', {
      TMINUS_SECRET_KEY: NEW_KEY,
      TMINUS_OLD_SECRET_KEY: SECRET_KEY,
    });
    await eventually(() => log.mock.calls.join().includes('the old one is no longer needed'));
    await cluster.host('worker', { TMINUS_SECRET_KEY: NEW_KEY });

    await api.post('/jobs/key:kept/trigger');
    await api.post('/jobs', {
      handler: 'msgJobHandler',
      payload: { channel: 'hook', text: 'Hi' },
    });

    await expectCall('/rotated');
    await expectCall('/rotated-channel');
    const keyIds = (await dumpOf(cluster.databaseUrl)).match(/tminus-encrypted\.\w+/g);
    expect(new Set(keyIds).size).toBe(1);
  });
});
