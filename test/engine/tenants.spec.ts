import { Client } from 'pg';
import { jobsIn } from '#sdk/transactions';
import { Api, useHttpReceiver, withKey } from '../support';
import { useEngine } from '../support/engine';

const receiver = useHttpReceiver();
const engine = useEngine({
  settings: {
    TMINUS_ADMIN_PASSWORD: 'long enough',
    TMINUS_HTTP_ALLOW: '127.0.0.1',
    TMINUS_QUEUE_REDIS_URL: 'redis://127.0.0.1:1',
  },
});

const allow = (group: string, lists: object) =>
  engine.api.put(`/groups/${group}`, { allow: lists });
const message = (channel) => ({ handler: 'msgJobHandler', payload: { channel, text: 'Hi' } });
const refusal = (name: string) => ({
  status: 403,
  body: { detail: expect.stringContaining(`"${name}"`) },
});

async function newKey(role: string, ...groups: string[]) {
  const { id, key } = await engine.api.post('/api-keys', { name: `${role} key`, role, groups });
  return Object.assign(new Api(engine.api.url, key), { id });
}

beforeAll(async () => {
  for (const name of ['ours', 'theirs']) {
    await engine.api.put(`/channels/${name}`, { type: 'webhook', url: receiver.url(`/${name}`) });
  }
});

it("shows a caller who is limited to groups no channel's settings", async () => {
  await engine.api.put('/channels/mail', {
    type: 'email',
    host: '127.0.0.1',
    from: 'a@example.com',
  });
  const tenant = await withKey(engine.api, 'admin', ['default']);

  const shown = [(await tenant.get('/channels')).items, await tenant.get('/channels/mail')];

  expect(shown[1]).toMatchObject({ name: 'mail', type: 'email' });
  expect(JSON.stringify(shown)).not.toMatch(/example\.com|127\.0/);
});

describe("a group's allow lists", () => {
  it('are checked wherever a job is made', async () => {
    const group = 'listed';
    const handlers = 'ok, msgJobHandler, queueJobHandler';
    await allow(group, { handlers, channels: ['ours'], queues: ['mine'] });
    const tenant = await newKey('operator', group);
    const post = (job) => tenant.send('POST', '/jobs', { group, start: false, ...job });
    const toQueue = (queue) => ({ handler: 'queueJobHandler', payload: { queue } });

    expect(await post({ handler: 'fail' })).toMatchObject(refusal('fail'));
    expect(await post(message(['ours', 'theirs']))).toMatchObject(refusal('theirs'));
    expect(await post(toQueue('other'))).toMatchObject(refusal('other'));
    expect((await post(toQueue('mine'))).status).toBe(201);
    const { id } = (await post(message('ours'))).body;
    const { payload } = message('theirs');
    expect(await tenant.send('PATCH', `/jobs/${id}`, { payload })).toMatchObject(refusal('theirs'));
    expect(await tenant.send('POST', `/jobs/${id}/trigger`, { payload })).toMatchObject(
      refusal('theirs'),
    );
    const event = {
      group,
      startTime: engine.in('1d'),
      reminders: [{ before: '1h', ...message('theirs') }],
    };
    expect(await tenant.send('PUT', '/events/e', event)).toMatchObject(refusal('theirs'));

    const client = new Client(engine.databaseUrl);
    await client.connect();
    await client.query('BEGIN');
    const creating = jobsIn(client).create({ group, ...message('theirs') });
    await expect(creating.finally(() => client.end())).rejects.toMatchObject({ status: 403 });
  });

  it('change one at a time, and null lifts one', async () => {
    await allow('partly', { handlers: [], channels: ['ours'] });

    expect((await allow('partly', { channels: null, queues: ['q'] })).allow).toEqual({
      handlers: [],
      channels: null,
      queues: ['q'],
      restrictedHandlers: [],
    });
  });

  it('are checked again when a run starts, on a worker or a consumer', async () => {
    const group = 'narrowed';
    const post = (job) => engine.api.post('/jobs', { group, schedule: { delay: '1m' }, ...job });
    const jobs = [await post({ handler: 'ok' }), await post(message('theirs'))];
    jobs.push(await post({ handler: 'remote' }));
    await post(message('ours'));
    const article = { group, title: 'T', content: 'C', publishAt: engine.in('1m') };
    await engine.api.put('/articles/news', article);

    await allow(group, { handlers: ['msgJobHandler'], channels: ['ours'] });
    await engine.advance('1m');

    expect((await engine.api.post('/runs/claim', { handlers: ['remote'] })).items).toEqual([]);
    for (const { runId } of jobs) {
      expect((await engine.api.runIn('failed', runId)).error).toContain('may not use');
    }
    expect(engine.timesOf(jobs[0])).toEqual([]);
    expect(receiver.requests.map(({ url }) => url.pathname)).toEqual(['/ours']);
    expect((await engine.api.get(`/articles/news?group=${group}`)).state).toBe('published');
  });
});

it('lets a service create and claim, and manage nothing', async () => {
  const service = await newKey('service', 'served');

  const { runId } = await service.post('/jobs', { group: 'served', handler: 'pulled' });
  const { items } = await service.post('/runs/claim', { handlers: ['pulled'], wait: '10s' });

  expect(items).toMatchObject([{ id: runId, group: 'served' }]);
  await service.post(`/runs/${runId}/complete`, { token: items[0].token });
  expect((await service.send('GET', '/api-keys')).status).toBe(403);
});

it("changes a key's groups, within those of the admin, and for a poll that is open", async () => {
  const [key, admin] = [await newKey('worker', 'left'), await newKey('admin', 'left', 'right')];
  const poll = key.post('/runs/claim', { handlers: ['moved'], wait: '5s' });

  expect((await admin.send('PATCH', `/api-keys/${key.id}`, { groups: null })).status).toBe(403);
  await engine.client.apiKeys.change(key.id, { groups: ['right'] });
  const job = await engine.api.post('/jobs', { group: 'left', handler: 'moved' });

  expect((await poll).items).toEqual([]);
  expect(await key.get('/session')).toMatchObject({ role: 'worker', groups: ['right'] });
  // Every later advance would wait for its run to be claimed.
  await engine.api.delete(`/jobs/${job.id}`);
});

it('renames a group, with its jobs, keys and signing secret', async () => {
  const key = await newKey('operator', 'old');
  const job = await key.post('/jobs', { group: 'old', handler: 'ok', schedule: { every: '1m' } });
  const { secret } = await engine.api.get('/webhook-secret?group=old');
  await engine.advance('1m');

  await engine.client.groups.rename('old', 'new');
  await engine.advance('1m');

  const calls = engine.calls.filter(({ run }) => run.jobId === job.id);
  expect(calls.map(({ run }) => run.group)).toEqual(['old', 'new']);
  expect((await key.delete(`/jobs/${job.id}`)).group).toBe('new');
  expect((await engine.api.get('/webhook-secret?group=new')).secret).toBe(secret);
  const statusOf = async (from, name) =>
    (await engine.api.send('POST', `/groups/${from}/rename`, { name })).status;
  expect([
    await statusOf('old', 'x'),
    await statusOf('new', 'default'),
    await statusOf('default', 'x'),
  ]).toEqual([404, 409, 409]);
});

it('removes a group only without users and keys, and keeps its name in the history', async () => {
  const { api } = engine;
  const key = await newKey('viewer', 'gone');
  await api.post('/users', {
    name: 'ada',
    password: 'long enough',
    role: 'viewer',
    groups: ['gone'],
  });
  const job = await api.post('/jobs', { group: 'gone', handler: 'ok' });
  await engine.advance();
  await api.delete(`/jobs/${job.id}`);

  expect(await api.send('DELETE', '/groups/gone')).toMatchObject({
    status: 409,
    body: { detail: expect.stringContaining('the user "ada", the key "viewer key"') },
  });
  await Promise.all([api.delete('/users/ada'), api.delete(`/api-keys/${key.id}`)]);
  await api.delete('/groups/gone');

  expect((await api.get('/runs?group=gone')).items).toMatchObject([
    { id: job.runId, group: 'gone' },
  ]);
  expect((await api.get(`/audit?target=job:${job.id}`)).items[0].group).toBe('gone');
  expect((await api.send('GET', '/groups/gone')).status).toBe(404);
});
