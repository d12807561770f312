import { Webhook } from 'standardwebhooks';
import { eventually, useCluster, useHttpReceiver } from './support';

const MASK = '********';
const TOKEN = 'tok-0123456789';
const QUICKLY = { attempts: 5, delay: '10ms' };
const MANUAL = { schedule: { manual: true } };

const http = useHttpReceiver();
const tminus = useCluster();
let program;
beforeAll(async () => (program = await tminus.up({ TMINUS_HTTP_ALLOW: '127.0.0.1' })));

const jobOf = (payload: unknown, fields = {}) => ({
  handler: 'httpJobHandler',
  payload,
  retry: QUICKLY,
  ...fields,
});
const create = (payload: unknown, fields = {}) => tminus.api.post('/jobs', jobOf(payload, fields));
const call = async (payload: unknown, state = 'succeeded', fields = {}) =>
  tminus.api.runIn(state, (await create(payload, fields)).runId);
const trigger = async (job, body?: unknown) =>
  tminus.api.runIn('succeeded', (await tminus.api.post(`/jobs/${job.id}/trigger`, body)).id);
const verify = (secret: string, { body, headers }) => new Webhook(secret).verify(body, headers);

describe('a call', () => {
  it('is verified by the reference library, and its body keeps its digits', async () => {
    const body = '{"id":1810000000000000123,"title":"会议\\u0000"}';
    const url = http.reply('/signed', { status: 201, body: 'made' });
    const job = await tminus.api.post(
      '/jobs',
      `{"handler":"httpJobHandler","payload":{"url":"${url}","body":${body}}}`,
    );

    const run = await tminus.api.runIn('succeeded', job.runId);

    const [request] = http.requestsTo('/signed');
    const { secret } = await tminus.api.get('/webhook-secret');
    expect(request).toMatchObject({ method: 'POST', body });
    expect(request.headers['content-type']).toBe('application/json');
    expect(verify(secret, request)).toMatchObject({ title: '会议\u0000' });
    expect(run.result).toEqual({ status: 201, body: 'made' });
  });

  it('uses the method, headers, credentials and text that it is given', async () => {
    await call({
      url: ` http://me:p%40ss@127.0.0.1:${http.port}/form?a=1 `,
      method: 'put',
      headers: { 'Content-Type': 'application/x-www-form-urlencoded', 'X-Count': 7 },
      body: 'a=1&b=2',
    });

    const [request] = http.requestsTo('/form');
    expect(request).toMatchObject({ method: 'PUT', body: 'a=1&b=2' });
    expect(request.url.search).toBe('?a=1');
    expect(request.headers).toMatchObject({
      'content-type': 'application/x-www-form-urlencoded',
      'x-count': '7',
      authorization: `Basic ${btoa('me:p@ss')}`,
    });
  });

  it('is retried after a lost connection, a 408 and a 5xx, with one id', async () => {
    const hangUp = (response) => response.destroy();
    const run = await call({
      url: http.reply('/flaky', hangUp, { status: 408 }, { status: 502 }, {}),
    });
    await call({ url: http.url('/flaky') });

    const ids = http.requestsTo('/flaky').map(({ headers }) => headers['webhook-id']);
    expect(run.attempts.map(({ error }) => error)).toEqual([
      'No answer: the connection was closed',
      'HTTP 408 Request Timeout: ok',
      'HTTP 502 Bad Gateway: ok',
      null,
    ]);
    expect(ids.map((id) => id === ids[0])).toEqual([true, true, true, true, false]);
  });

  it.each([401, 403, 404])(
    'outlasts a %i from a receiver that is being deployed',
    async (status) => {
      const run = await call({ url: http.reply(`/deploy-${status}`, { status }, {}) });

      expect(run).toMatchObject({ attempt: 2, result: { status: 200 } });
    },
  );

  it('waits as long as Retry-After says', async () => {
    const url = http.reply('/limited', { status: 429, headers: { 'retry-after': '600' } });
    const { runId } = await create({ url }, { retry: null });

    const run = await eventually(async () => {
      const found = await tminus.api.get(`/runs/${runId}`);
      return found.state === 'pending' && found.attempts.length === 1 && found;
    });
    const wait = Date.parse(run.availableAt) - Date.parse(run.attempts[0].finishedAt);
    expect(wait).toBeGreaterThanOrEqual(600_000);
    expect(wait).toBeLessThanOrEqual(750_000);
  });

  it('fails at once on another 4xx, and on a redirect, which it does not follow', async () => {
    const moved = { status: 307, headers: { location: http.url('/elsewhere') } };
    const runs = await Promise.all([
      call({ url: http.reply('/gone', { status: 410, body: 'No more' }) }, 'failed'),
      call({ url: http.reply('/moved', moved) }, 'failed'),
    ]);

    expect(runs).toMatchObject([
      { attempt: 1, error: 'HTTP 410 Gone: No more' },
      { attempt: 1, error: 'HTTP 307 Temporary Redirect: redirects are not followed' },
    ]);
    expect(http.requestsTo('/elsewhere')).toEqual([]);
  });

  it('hangs up on a silent receiver at its timeout', async () => {
    let isClosed = false;
    const url = http.reply('/silent', (response) => response.on('close', () => (isClosed = true)));
    const run = await call({ url }, 'failed', { timeout: '3s', retry: { attempts: 1 } });

    expect(run.attempts).toMatchObject([{ outcome: 'timedOut' }]);
    await eventually(() => isClosed);
  });

  it('keeps only the start of an answer that never ends', async () => {
    const url = http.reply('/endless', (response) => response.write('x'.repeat(1 << 20)));

    expect((await call({ url })).result).toEqual({ status: 200, body: `${'x'.repeat(1999)}…` });
  });
});

describe('a triggered run whose job gets another handler', () => {
  it.each([
    ['pending', { attempts: 2, delay: '1h' }],
    ['failed', { attempts: 1 }],
  ])('keeps its own, and so its secrets, when it is %s', async (state, retry) => {
    const url = http.reply(`/kept-${state}`, { status: 503 });
    const job = await create({ url, headers: { 'x-key': TOKEN } }, { ...MANUAL, retry });
    const { id } = await tminus.api.post(`/jobs/${job.id}/trigger`);
    await http.waitFor(`/kept-${state}`, 1);
    await tminus.api.runIn(state, id);

    await tminus.api.patch(`/jobs/${job.id}`, { handler: 'other', payload: {} });
    if (state === 'failed') {
      await tminus.api.post(`/runs/${id}/retry`);
      await http.waitFor(`/kept-${state}`, 2);
    }
    expect(await tminus.api.get(`/runs/${id}`)).toMatchObject({
      handler: 'httpJobHandler',
      payload: { headers: { 'x-key': MASK } },
    });
  });
});

it("refuses the handler's name in another letter case", async () => {
  const { status, text } = await tminus.api.send('POST', '/jobs', { handler: 'HTTPJobHandler' });
  expect([status, text]).toEqual([400, expect.stringContaining('is spelled httpJobHandler')]);
});

it("sends a reminder's event if the payload has no body and the request can carry one", async () => {
  const payloads = [{}, { body: 'mine' }, { method: 'GET' }];
  const reminders = payloads.map((fields, index) => ({
    id: `r${index}`,
    after: '1s',
    handler: 'httpJobHandler',
    payload: { url: http.url(`/reminder-${index}`), ...fields },
  }));
  await tminus.api.put('/events/launch', {
    title: 'Launch',
    startTime: Date.now() + 500,
    reminders,
  });

  const requests = await Promise.all(payloads.map((_, i) => http.waitFor(`/reminder-${i}`, 1)));
  const [event, ...others] = requests.map(([{ body }]) => body);
  expect(JSON.parse(event)).toMatchObject({ event: { key: 'launch', title: 'Launch' } });
  expect(others).toEqual(['mine', '']);
});

describe('header values', () => {
  const headers = { Authorization: `Bearer ${TOKEN}` };

  it('are in no answer, search or log, even when the receiver repeats them', async () => {
    const echo = (status) => (response, request) =>
      response.writeHead(status).end(`Saw ${request.headers.authorization.slice(7)}`);
    const job = await create({ url: http.reply('/echo', echo(500), echo(200)), headers });
    const run = await tminus.api.runIn('succeeded', job.runId);

    const shown = [job, run, await tminus.api.get('/jobs'), await tminus.api.logOf(run.id)];
    expect(job.payload.headers).toEqual({ Authorization: MASK });
    expect(run.result.body).toBe(`Saw ${MASK}`);
    expect(JSON.stringify(shown)).not.toContain(TOKEN);
    expect((await tminus.api.get(`/jobs?search=${TOKEN}`)).items).toEqual([]);
    expect((await tminus.api.get('/jobs?search=/echo')).items).toHaveLength(1);
  });

  it('survive being read and sent back by POST, PATCH and trigger', async () => {
    const fields = { key: 'round-trip', ...MANUAL };
    const job = await create({ url: http.url(`/kept?token=${TOKEN}`), headers }, fields);
    expect(JSON.stringify(job)).not.toContain(TOKEN);

    expect(await create(job.payload, fields)).toMatchObject({ result: 'unchanged' });
    await tminus.api.patch(`/jobs/${job.id}`, { payload: { ...job.payload, body: 1 } });
    await trigger(job);
    await trigger(job, { payload: { ...job.payload, body: 2 } });

    const seen = http
      .requestsTo('/kept')
      .map((request) => [request.body, request.headers.authorization, request.url.search]);
    expect(seen).toEqual([
      ['1', headers.Authorization, `?token=${TOKEN}`],
      ['2', headers.Authorization, `?token=${TOKEN}`],
    ]);
  });

  it('do not follow a job to another host or handler, or pass to a copy', async () => {
    const job = await create({ url: http.url('/stay'), headers }, MANUAL);
    const url = `http://localhost:${http.port}/stay`;

    const answers = [
      await tminus.api.send('PATCH', `/jobs/${job.id}`, { payload: { ...job.payload, url } }),
      await tminus.api.send('POST', '/jobs', jobOf(job.payload)),
      await tminus.api.send('PATCH', `/jobs/${job.id}`, { handler: 'work' }),
    ];

    expect(answers.map(({ status, body }) => [status, body.field])).toEqual([
      [400, 'payload.headers.Authorization'],
      [400, 'payload.headers.Authorization'],
      [400, 'payload'],
    ]);
  });
});

describe('the signing secret', () => {
  const signedCall = async () => {
    await call({ url: http.url('/rotation'), body: { n: 1 } });
    return http.requestsTo('/rotation').at(-1);
  };

  it('signs beside its successor after a rotation, until it is cut off', async () => {
    const first = await tminus.api.get('/webhook-secret');
    const second = await tminus.api.post('/webhook-secret/rotate');
    const during = await signedCall();
    const third = await tminus.api.post('/webhook-secret/rotate', { keepOldFor: '0s' });
    const after = await signedCall();

    expect(first).toMatchObject({ secret: expect.stringMatching(/^whsec_.{44}$/) });
    expect(Date.parse(second.oldSecretExpiresAt)).toBeGreaterThan(Date.now() + 23 * 3_600_000);
    expect(third.oldSecretExpiresAt).toBeNull();
    expect(verify(third.secret, after)).toEqual({ n: 1 });
    for (const { secret } of [first, second]) {
      expect(verify(secret, during)).toEqual({ n: 1 });
      expect(() => verify(secret, after)).toThrow('No matching signature');
    }
  });

  it('stays good for each of several admins who rotate at once', async () => {
    const made = await Promise.all([1, 2, 3].map(() => tminus.api.post('/webhook-secret/rotate')));
    const request = await signedCall();

    expect(new Set(made.map(({ secret }) => secret)).size).toBe(3);
    for (const { secret } of made) expect(verify(secret, request)).toEqual({ n: 1 });
  });
});

it.each([
  [{ url: undefined }, 'url: is required'],
  [{ url: 'file:///tmp/x' }, 'url: must start with https:// or http://'],
  [{ url: 'http://' }, 'url: is not a valid URL'],
  [{ method: 'CONNECT' }, 'method: must be one of'],
  [{ method: 'GET', body: {} }, 'body: cannot be sent with GET'],
  [{ data: {} }, 'data: is not a known field'],
  [{ headers: ['a: b'] }, 'headers: must be an object'],
  [{ headers: { a: `${TOKEN}\r\nb: c` } }, 'headers.a: must be one line'],
  [
    { headers: { [`Authorization: ${TOKEN}`]: '' } },
    'headers: has a name that HTTP does not allow',
  ],
  [{ headers: { 'Webhook-Id': 'x' } }, 'headers.Webhook-Id: is set by tminus'],
  [{ headers: { 'content-type': 'text/xml' }, body: {} }, 'body: must be text'],
])('refuses a payload with %j', async (fields, detail) => {
  const job = jobOf({ url: http.url('/refused'), ...fields });
  const { status, body } = await tminus.api.send('POST', '/jobs', job);

  expect([status, body.detail]).toEqual([400, expect.stringContaining(`payload.${detail}`)]);
  expect(body.detail).not.toContain(TOKEN);
});

describe('TMINUS_HTTP_ALLOW', () => {
  it('lets a name through to those of its addresses that are listed', async () => {
    await call({ url: `http://localhost:${http.port}/by-name` });

    expect(http.requestsTo('/by-name')).toHaveLength(1);
  });

  it('is applied at creation, and again to the connection', async () => {
    const hosts = ['127.0.0.1', 'localhost', '2130706433', '[::ffff:127.0.0.1]'];
    const payloads = hosts.map((host) => ({ url: `http://${host}:${http.port}/closed` }));
    const jobs = await Promise.all(payloads.map((payload) => create(payload, MANUAL)));
    expect(await program.stop()).toBe(0);
    expect(program.output).not.toContain(TOKEN);
    await tminus.host('up');

    const refusal = /leads to the loopback address \S+, which TMINUS_HTTP_ALLOW does not list/;
    for (const [index, payload] of payloads.entries()) {
      await expect(create(payload)).rejects.toThrow(refusal);
      const { id } = await tminus.api.post(`/jobs/${jobs[index].id}/trigger`);
      const run = await tminus.api.runIn('failed', id);
      expect(run).toMatchObject({ attempt: 1, error: expect.stringMatching(refusal) });
    }
    expect(http.requestsTo('/closed')).toEqual([]);
  });
});
