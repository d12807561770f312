import { createHmac, randomBytes } from 'node:crypto';
import { Webhook } from 'standardwebhooks';
import { TminusClient } from '#sdk/client';
import { eventually, useHttpReceiver, useSmtpReceiver, useCluster } from './support';
import { useCertificate } from './support/certificate';
import { smtpError } from './support/smtp-receiver';

const MASK = '********';
const PASSWORD = 'correct 马 horse';
const TOKEN = 'tok-0123456789';
const QUICKLY = { attempts: 3, delay: '10ms' };

const smtp = useSmtpReceiver();
const certificate = useCertificate();
const withLogin = {
  ...certificate,
  authOptional: false,
  disabledCommands: [],
  onAuth: ({ username, password }, _session, done) =>
    password === PASSWORD ? done(null, { user: username }) : done(new Error(`Not ${password}`)),
};
const secureSmtp = {
  starttls: useSmtpReceiver(withLogin),
  tls: useSmtpReceiver({ ...withLogin, secure: true, authMethods: ['LOGIN'] }),
};
const untrustedSmtp = useSmtpReceiver({ ...withLogin, ...useCertificate() });
const narrowSmtp = useSmtpReceiver({
  size: 2000,
  onRcptTo: (_address, { envelope }, done) =>
    done(envelope.rcptTo.length < 2 ? undefined : smtpError(552, 'Too many recipients')),
});
const http = useHttpReceiver();
// Node reads NODE_EXTRA_CA_CERTS as it starts, so this takes a process of its own.
const tminus = useCluster({
  env: { TMINUS_HTTP_ALLOW: '127.0.0.1', NODE_EXTRA_CA_CERTS: certificate.file },
});
beforeAll(() => tminus.up());

const channel = (name: string, settings: object) => tminus.api.put(`/channels/${name}`, settings);
const create = (payload: unknown, fields = {}) =>
  tminus.api.post('/jobs', { handler: 'msgJobHandler', payload, retry: QUICKLY, ...fields });
const send = async (payload: unknown, state = 'succeeded') =>
  tminus.api.runIn(state, (await create(payload)).runId);

beforeAll(() => channel('mail', smtp.channel));

describe('with no channel', () => {
  it.each([
    [{ text: 'Hello', orderId: 7 }, 'Hello'],
    ['{"channel":"mail"} as typed', '{"channel":"mail"} as typed'],
    [{ orderId: 7 }, '{"orderId":7}'],
    [[1, 2], '[1,2]'],
    [{ text: 'a\u0000b', to: { id: 1 } }, 'a\ufffdb'],
    [undefined, expect.stringMatching(/^Job \d+ is due$/)],
  ])('%j goes to the run log, and the result says so', async (payload, line) => {
    const run = await send(payload);

    expect(run.result).toEqual({ deliveredTo: 'log' });
    expect(await tminus.api.logOf(run.id)).toEqual([line]);
  });
});

describe('email', () => {
  it('arrives with its subject and text, and no header of the text’s making', async () => {
    const run = await send({
      channel: 'mail',
      to: '张三 <zhang@example.com>； li@example.com',
      shared: true,
      subject: '周会\r\nBcc: other@example.com',
      text: '<b>九点</b>\n.\nend',
    });

    const [mail] = smtp.mailsTo('zhang@example.com');
    expect(mail).toMatchObject({
      to: ['zhang@example.com', 'li@example.com'],
      from: 'tminus@example.com',
      subject: '周会 Bcc: other@example.com',
      text: '<b>九点</b>\n.\nend',
    });
    expect(mail.headers.get('content-type')).toMatchObject({ value: 'text/plain' });
    expect(run.result).toEqual({ deliveredTo: ['mail'] });
  });

  it('goes to each recipient alone, and past one who is refused', async () => {
    smtp.refusals.set('left@example.com', [550]);
    const to = 'Ann <own-a@example.com>, left@example.com, own-b@example.com, OWN-A@example.com';
    await send({ channel: 'mail', to, text: 'Dear {{recipient}}' }, 'failed');

    const mails = smtp.mails.filter((mail) => /^own-/i.test(mail.to[0]));
    expect(mails.map(({ to, headers, text }) => [to, headers.get('to')['value'], text])).toEqual([
      [['own-a@example.com'], [{ name: 'Ann', address: 'own-a@example.com' }], 'Dear Ann'],
      [
        ['own-b@example.com'],
        [{ name: '', address: 'own-b@example.com' }],
        'Dear own-b@example.com',
      ],
    ]);
    expect(mails[0].headers.get('message-id')).not.toBe(mails[1].headers.get('message-id'));
  });

  it('carries HTML, its plain text and attachments', async () => {
    const bytes = randomBytes(300);
    const attachments = [
      { filename: '须知.pdf', content: bytes.toString('base64'), encoding: 'base64' },
      { filename: 'notes.txt', content: '请空腹' },
    ];
    const html = '<p>Dear {{name}}</p>';
    await send({ channel: 'mail', to: 'rich@example.com', html, name: '<Ann>', attachments });

    expect(smtp.mailsTo('rich@example.com')).toMatchObject([
      {
        subject: 'Dear <Ann>',
        text: 'Dear <Ann>',
        html: '<p>Dear &lt;Ann&gt;</p>',
        attachments: [
          { filename: '须知.pdf', contentType: 'application/pdf', content: bytes },
          { filename: 'notes.txt', content: Buffer.from('请空腹') },
        ],
      },
    ]);
  });

  it('goes to the channel’s own recipients when the message names none', async () => {
    await channel('ops', { ...smtp.channel, to: 'ops@example.com' });
    await send({ channel: 'ops', text: 'Disk full\nOn db-1' });

    expect(smtp.mailsTo('ops@example.com')).toMatchObject([{ subject: 'Disk full' }]);
  });

  it('is tried again only for the recipient who was put off', async () => {
    smtp.refusals.set('slow@example.com', [451]);
    const run = await send({ channel: 'mail', to: ['quick@example.com', 'slow@example.com'] });

    const mails = [...smtp.mailsTo('quick@example.com'), ...smtp.mailsTo('slow@example.com')];
    expect(mails.map(({ to }) => to)).toEqual([['quick@example.com'], ['slow@example.com']]);
    expect(run.attempts[0].error).toMatch(/^mail: slow@example.com: .*451/);
  });

  it('reaches everyone through a server that takes two recipients at a time', async () => {
    const to = ['a', 'b', 'c', 'd', 'e'].map((name) => `${name}@example.com`);
    await channel('narrow', narrowSmtp.channel);
    await send({ channel: 'narrow', to, shared: true });

    expect(narrowSmtp.mails.map((mail) => mail.to.length)).toEqual([2, 2, 1]);
    expect(narrowSmtp.mails.flatMap((mail) => mail.to)).toEqual(to);
    expect(new Set(narrowSmtp.mails.map(({ headers }) => headers.get('message-id'))).size).toBe(1);
  });

  it('fails at once when the same 552 says that the mail is too large', async () => {
    await channel('narrow', narrowSmtp.channel);
    const run = await send(
      { channel: 'narrow', to: 'big@example.com', text: 'x'.repeat(5000) },
      'failed',
    );

    expect(run).toMatchObject({ attempt: 1, error: expect.stringContaining('552') });
  });

  it('fails at once on a permanent refusal', async () => {
    smtp.refusals.set('gone@example.com', [550]);
    const run = await send({ channel: 'mail', to: 'gone@example.com' }, 'failed');

    expect(run).toMatchObject({ attempt: 1, error: expect.stringContaining('550') });
  });

  describe.each(['starttls', 'tls'])('over %s', (security) => {
    const server = secureSmtp[security];
    const login = (fields = {}) =>
      channel(security, {
        ...server.channel,
        host: 'localhost',
        security,
        user: 'me',
        password: PASSWORD,
        ...fields,
      });

    it('logs in, and keeps a long Chinese subject and Chinese names whole', async () => {
      const subject = `${'第三季度产品评审会议'.repeat(8)} 😀 Q3`;
      await login({ from: '会议助手 <tminus@example.com>' });
      await send({ channel: security, to: '"李，安" <an@example.com>', subject, text: '九点开始' });

      const [mail] = server.mailsTo('an@example.com');
      expect(mail).toMatchObject({ isEncrypted: true, user: 'me', subject, text: '九点开始' });
      expect(mail.headers.get('from').value).toMatchObject([{ name: '会议助手' }]);
      expect(mail.headers.get('to').value).toMatchObject([{ name: '李，安' }]);
    });

    it('keeps a wrong password out of the error, and sends once it is mended', async () => {
      await login({ password: 'wrong horse' });
      const run = await send({ channel: security, to: 'me@example.com' }, 'failed');
      expect(run).toMatchObject({ attempt: 1, error: expect.stringContaining(`535 Not ${MASK}`) });

      await login();
      await tminus.api.post(`/runs/${run.id}/retry`);
      await server.waitFor('me@example.com');
    });
  });

  it.each([
    ['a certificate that nobody vouches for', untrustedSmtp, {}, 'NODE_EXTRA_CA_CERTS'],
    [
      'a certificate for another name',
      secureSmtp.starttls,
      { host: '127.0.0.1' },
      'does not match',
    ],
    ['a login that needs encryption', secureSmtp.starttls, { security: 'none' }, 'STARTTLS'],
  ])('names the cause of %s', async (_case, server, fields, cause) => {
    const login = { host: 'localhost', security: 'starttls', user: 'me', password: PASSWORD };
    await channel('doubtful', { ...server.channel, ...login, ...fields });
    const test = await tminus.api.post('/channels/doubtful/test', { to: 'doubt@example.com' });

    expect(test).toEqual({ delivered: false, error: expect.stringContaining(cause) });
    expect(server.mailsTo('doubt@example.com')).toEqual([]);
  });

  it.each([
    ['starttls', 'STARTTLS'],
    ['tls', 'does not begin with TLS'],
  ])('sends nothing in the clear when %s is asked for and not offered', async (security, cause) => {
    await channel('strict', { ...smtp.channel, security });
    const test = await tminus.api.post('/channels/strict/test', { to: 'clear@example.com' });

    expect(test).toEqual({ delivered: false, error: expect.stringContaining(cause) });
    expect(smtp.mailsTo('clear@example.com')).toEqual([]);
  });
});

describe('chat', () => {
  const hmac = (key: string, text: string) =>
    createHmac('sha256', key).update(text).digest('base64');

  it('posts to all four services in one run, signed as each asks', async () => {
    const ok = { body: { errcode: 0, errmsg: 'ok' } };
    await channel('slack', { type: 'Slack', url: http.url('/slack') });
    await channel('wecom', { type: 'wecom', url: http.reply('/wecom', ok) });
    const url = `${http.reply('/ding', ok)}?access_token=${TOKEN}`;
    await channel('ding', { type: 'dingtalk', url, secret: 'SECding' });
    const feishuUrl = http.reply('/feishu', { body: { code: 0, msg: 'success' } });
    await channel('feishu', { type: 'feishu', url: feishuUrl, secret: ' lark\n' });

    const run = await send({ channel: 'slack, wecom,ding,feishu', subject: 'Hi', text: '<@all>' });

    expect(run.result).toEqual({ deliveredTo: ['slack', 'wecom', 'ding', 'feishu'] });
    const bodyOf = (path: string) => JSON.parse(http.requestsTo(path)[0].body);
    expect(bodyOf('/slack')).toEqual({ text: 'Hi\n&lt;@all&gt;', mrkdwn: false });
    expect(bodyOf('/wecom')).toEqual({ msgtype: 'text', text: { content: 'Hi\n<\u200b@all>' } });
    expect(bodyOf('/ding')).toEqual({
      msgtype: 'text',
      msgUuid: expect.any(String),
      text: { content: 'Hi\n<@all>' },
    });
    const query = Object.fromEntries(http.requestsTo('/ding')[0].url.searchParams);
    expect(query).toEqual({
      access_token: TOKEN,
      timestamp: expect.stringMatching(/^\d{13}$/),
      sign: hmac('SECding', `${query.timestamp}\nSECding`),
    });
    expect(bodyOf('/feishu')).toEqual({
      timestamp: expect.stringMatching(/^\d{10}$/),
      sign: hmac(`${bodyOf('/feishu').timestamp}\nlark`, ''),
      msg_type: 'post',
      content: { post: { zh_cn: { content: [[{ tag: 'text', text: 'Hi\n<@all>' }]] } } },
    });
  });

  it('retries a failure inside an HTTP 200, without resending to the other channel', async () => {
    const busy = { body: { errcode: -1, errmsg: 'system busy' } };
    const url = http.reply('/busy', busy, { body: { errcode: 0 } });
    await channel('busy', { type: 'wecom', url });

    const run = await send({ channel: ['mail', 'busy'], to: 'once@example.com', text: 'Hi' });

    expect(run.attempts.map(({ error }) => error)).toEqual(['busy: Error -1: system busy', null]);
    expect(smtp.mailsTo('once@example.com')).toHaveLength(1);
    expect(http.requestsTo('/busy')).toHaveLength(2);
  });

  it('gives DingTalk one id for all the attempts of a message', async () => {
    const url = http.reply(
      '/ding-again',
      { body: '<html>Sign in</html>' },
      { body: { errcode: 0 } },
    );
    await channel('again', { type: 'dingtalk', url });
    await send({ channel: 'again' });
    await send({ channel: 'again' });

    const ids = http.requestsTo('/ding-again').map(({ body }) => JSON.parse(body).msgUuid);
    expect(ids.map((id) => id === ids[0])).toEqual([true, true, false]);
  });

  it('keeps the URL out of errors and logs, even when the service repeats it', async () => {
    const url = http.reply(`/hook/${TOKEN}`, (response, request) =>
      response.writeHead(404).end(`Cannot POST ${request.url} or ${TOKEN}`),
    );
    await channel('echo', { type: 'slack', url, rate: { count: 10, per: '1s' } });

    const run = await send({ channel: 'echo' }, 'failed');

    expect(run.error).toBe(`echo: HTTP 404 Not Found: Cannot POST ${MASK} or ${MASK}`);
    expect(JSON.stringify(await tminus.api.logOf(run.id))).not.toContain(TOKEN);
  });

  it('tries again within seconds by default', async () => {
    await channel('down', { type: 'slack', url: http.reply('/down', { status: 503 }, {}) });
    const job = await create({ channel: 'down' }, { retry: null });

    expect(await tminus.api.runIn('succeeded', job.runId)).toMatchObject({ attempt: 2 });
  });
});

describe('a webhook channel', () => {
  it('is signed, carries the user’s own fields, and has an id of its own', async () => {
    const secret = `whsec_${randomBytes(24).toString('base64')}`;
    await channel('app', { type: 'webhook', url: http.url('/app') });
    const headers = { 'X-Api-Key': TOKEN };
    await channel('sms', { type: 'webhook', url: http.url('/sms'), secret, headers });

    const run = await send({ channel: ['app', 'sms'], to: 13800138000, text: 'Hi', template: 7 });

    const [[app], [sms]] = [http.requestsTo('/app'), http.requestsTo('/sms')];
    const body = {
      type: 'message',
      timestamp: run.dueAt,
      data: { to: ['13800138000'], subject: null, text: 'Hi', event: null, template: 7 },
    };
    const installation = await tminus.api.get('/webhook-secret');
    expect(new Webhook(installation.secret).verify(app.body, app.headers)).toEqual(body);
    expect(new Webhook(secret).verify(sms.body, sms.headers)).toEqual(body);
    expect(sms.headers['x-api-key']).toBe(TOKEN);
    expect(sms.headers['webhook-id']).not.toBe(app.headers['webhook-id']);
  });
});

describe('channels', () => {
  it('never show their secrets, and keep them when they are sent back', async () => {
    const given = { type: 'webhook', url: http.url(`/kept/${TOKEN}`), headers: { key: TOKEN } };
    const created = await tminus.api.send('PUT', '/channels/kept', given);
    const { type, url, headers } = await tminus.api.get('/channels/kept');
    const replaced = await tminus.api.send('PUT', '/channels/kept', { type, url, headers });
    const list = await tminus.api.send('GET', '/channels');

    expect([created.status, replaced.status]).toEqual([201, 200]);
    expect({ url, headers }).toEqual({ url: MASK, headers: { key: MASK } });
    expect(list.body.items).toContainEqual(replaced.body);
    expect(created.text + list.text).not.toMatch(/tok-|horse|SECding|whsec_/);
    expect(await tminus.api.post('/channels/kept/test')).toEqual({ delivered: true, error: null });
    expect(http.requestsTo(`/kept/${TOKEN}`)).toMatchObject([{ headers: { key: TOKEN } }]);
  });

  it('hold no transaction open while a test waits for its answer', async () => {
    let held;
    const url = http.reply('/slow-test', (response) => (held = response));
    await channel('slow', { type: 'webhook', url });
    const test = tminus.api.send('POST', '/channels/slow/test', {}, { 'idempotency-key': 'slow' });
    await http.waitFor('/slow-test');

    const open = `SELECT FROM pg_stat_activity
      WHERE datname = current_database() AND state = 'idle in transaction'`;
    await eventually(async () => (await tminus.sql(open)).length === 0);
    held.end('ok');
    expect((await test).body).toEqual({ delivered: true, error: null });
    expect((await tminus.api.get('/audit?target=channel:slow')).items).toContainEqual(
      expect.objectContaining({ action: 'channel.test' }),
    );
  });

  it('can be removed, which fails the messages that still name them', async () => {
    await channel('brief', { type: 'slack', url: http.url('/brief') });
    const job = await create({ channel: 'brief' }, { schedule: { manual: true } });
    await tminus.api.delete('/channels/brief');
    const { id } = await tminus.api.post(`/jobs/${job.id}/trigger`);

    expect(await tminus.api.runIn('failed', id)).toMatchObject({
      attempt: 1,
      error: 'brief: there is no channel of this name',
    });
    expect((await tminus.api.send('GET', '/channels/brief')).status).toBe(404);
    await expect(create({ channel: 'brief' })).rejects.toThrow('there is no channel');
  });

  it('may not lead to an address that is not allowed', async () => {
    const url = `http://[::1]:${http.port}/${TOKEN}`;
    const { status, body } = await tminus.api.send('PUT', '/channels/x', { type: 'slack', url });

    expect([status, body.detail]).toEqual([
      400,
      'url: leads to the loopback address ::1, which TMINUS_HTTP_ALLOW does not list',
    ]);
  });

  it.each([
    [
      { channel: ['mail', 'nowhere'], to: 'a@example.com' },
      'channel: there is no channel "nowhere"',
    ],
    [{ channel: ' ' }, 'channel: must not be blank'],
    [{ channel: 'mail' }, 'to: is required'],
    [{ channel: 'mail', to: 'alice' }, 'to: "alice" is not an email address'],
    [{ channel: 'mail', to: 'a@example.com', text: {} }, 'text: must be text'],
    [{ channel: 'mail', to: 'a@example.com', text: '{{title}}' }, 'text: {{title}} needs a'],
    [{ channel: 'mail', to: 'a@example.com', text: '{{name}}' }, 'text: {{name}} cannot be filled'],
  ])('refuse %j when the job is created', async (payload, detail) => {
    const answer = await tminus.api.send('POST', '/jobs', { handler: 'msgJobHandler', payload });

    expect([answer.status, answer.body.detail]).toEqual([
      400,
      expect.stringContaining(`payload.${detail}`),
    ]);
  });
});

it('is managed through the client', async () => {
  const { channels, webhookSecret } = new TminusClient({
    url: tminus.api.url,
    apiKey: tminus.api.key,
  });
  const name = '值班/sms';

  const made = await channels.put(name, { type: 'webhook', url: http.url('/client') });
  const { secret } = await webhookSecret.rotate({ keepOldFor: '1h' });
  await channels.test(name, { text: 'Hi' });

  const [{ body, headers }] = http.requestsTo('/client');
  expect(new Webhook(secret).verify(body, headers)).toMatchObject({ data: { text: 'Hi' } });
  expect(await webhookSecret.get()).toMatchObject({ secret });
  expect(await channels.get(name)).toEqual(made);
  await channels.remove(name);
  expect((await channels.list()).items).not.toContainEqual(made);
});

it('delivers a burst of mail, each message once', async () => {
  const jobs = Array.from({ length: 40 }, (_, index) => ({
    handler: 'msgJobHandler',
    payload: { channel: 'mail', to: 'burst@example.com', text: `Number ${index}` },
  }));
  const { items } = await tminus.api.post('/jobs/bulk', { jobs });
  await smtp.waitFor('burst@example.com', jobs.length);
  for (const { runId } of items) await tminus.api.runIn('succeeded', runId);

  const texts = smtp.mailsTo('burst@example.com').map(({ text }) => text);
  expect(texts.sort()).toEqual(jobs.map(({ payload }) => payload.text).sort());
});
