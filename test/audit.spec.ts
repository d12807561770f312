import { Api, Browser, useCluster, withKey } from './support';

const PASSWORD = 'secret-password';
const cluster = useCluster({ empty: true, env: { TMINUS_ADMIN_PASSWORD: PASSWORD } });
const later = { handler: 'work', schedule: { delay: '1h' } };
let server;
let api: Api, operator: Api, person: Browser;

beforeAll(async () => {
  server = await cluster.up({ TMINUS_LOG_LEVEL: 'debug', TMINUS_HTTP_ALLOW: '127.0.0.1' });
  api = server.api;
  operator = await withKey(api, 'operator');
  person = await new Browser(api.url).logIn('admin', PASSWORD);
});

/** Oldest first. */
async function trail(query: string, caller = api) {
  return (await caller.get(`/audit?${query}`)).items.reverse();
}
const lines = async (query: string) =>
  (await trail(query)).map(({ actor, action }) => `${actor} ${action}`);
const entryCount = async () => (await cluster.sql('SELECT FROM tminus.audit_entries')).length;

it("tells a job's story, whoever changed it and however they named it", async () => {
  const job = await operator.post('/jobs', { ...later, key: 'story', group: 'shop' });
  await person.patch('/jobs/key:story?group=shop', { priority: 1, schedule: { delay: '2h' } });
  await operator.post('/jobs/bulk', { jobs: [{ ...later, key: 'story', group: 'shop' }] });
  await person.post(`/jobs/${job.id}/trigger`);
  await person.post('/job-matches', { action: 'stop', filter: { key: 'story' } });
  await operator.post(`/jobs/${job.id}/start`);

  expect(await lines(`target=job:${job.id}`)).toEqual([
    'operator job.create',
    'admin job.change',
    'operator job.change',
    'admin job.trigger',
    'admin job.stop',
    'operator job.start',
  ]);
  expect(await trail('group=shop&actor=user:1&action=job.change')).toMatchObject([
    { address: '127.0.0.1', detail: { key: 'story', fields: ['priority', 'schedule'] } },
  ]);

  await person.delete(`/jobs/${job.id}`);
  expect((await trail(`target=job:${job.id}`)).at(-1)).toMatchObject({
    action: 'job.remove',
    group: 'shop',
    detail: { createdBy: 'operator' },
  });
});

it("writes nothing for a key's one-shot jobs, which name their creator themselves", async () => {
  const before = await entryCount();
  const job = await operator.post('/jobs', later);
  await operator.post('/jobs/bulk', { jobs: [later, later] });

  expect(await entryCount()).toBe(before);
  expect(await api.get(`/jobs/${job.id}`)).toMatchObject({ createdBy: 'operator' });
});

it('takes an action, and the kind of a target, in any letter case', async () => {
  const job = await operator.post('/jobs', later);
  await operator.post(`/jobs/${job.id}/stop`);

  expect(await lines(`target=Job:${job.id}`)).toEqual(['operator job.create', 'operator job.stop']);
  expect(await lines(`target=job:${job.id}&action=Job.Stop`)).toEqual(['operator job.stop']);
});

it("lists the creation of a recurring job, and of a person's job, once", async () => {
  const recurring = await operator.post('/jobs', { handler: 'work', schedule: { every: '1h' } });
  const personal = await person.post('/jobs', later);

  expect(await trail('action=job.create')).toMatchObject([
    { target: `job:${recurring.id}` },
    { target: `job:${personal.id}` },
  ]);
  expect(await lines(`target=job:${personal.id}`)).toEqual(['admin job.create']);
});

it('leaves out what changed nothing: refusals, repeats and dry runs', async () => {
  const job = await operator.post('/jobs', { ...later, key: 'quiet' });
  const event = { startTime: Date.now() + 3_600_000, reminders: [{ before: '5m' }] };
  const trigger = () => api.send('POST', `/jobs/${job.id}/trigger`, {}, { 'idempotency-key': 'k' });
  await trigger();
  await api.put('/events/quiet', event);
  const before = await entryCount();

  await trigger();
  await api.post('/jobs', { ...later, key: 'quiet' });
  await api.post(`/jobs/${job.id}/start`);
  await api.send('PATCH', `/jobs/${job.id}`, { priority: 'high' });
  await api.patch('/events/quiet?dryRun=true', { title: 'Not yet' });

  expect(await entryCount()).toBe(before);
  expect(await lines('target=event:quiet')).toEqual(['TMINUS_API_KEY event.create']);
});

it('records the action that each route declares', async () => {
  await api.put('/articles/news', { title: 'a', content: 'b', publishAt: Date.now() + 3_600_000 });
  await api.delete('/articles/news');
  const { runId } = await api.post('/jobs', later);
  await api.post(`/runs/${runId}/cancel`);
  await api.put('/sensitive-words', { words: ['spam'] });

  expect(await trail('limit=4')).toMatchObject([
    { action: 'article.create', target: 'article:news', group: 'default' },
    { action: 'article.remove', target: 'article:news', group: 'default' },
    { action: 'run.cancel', target: `run:${runId}`, group: 'default' },
    { action: 'sensitive-words.change', target: 'sensitive-words', group: null },
  ]);

  await api.put('/groups/brief', {});
  await api.put('/groups/brief?dryRun=true', { title: 'Only events have dry runs' });
  await api.delete('/groups/brief');
  await api.put('/limits/brief', { concurrency: 1 });
  await api.delete('/limits/brief');
  await api.delete('/overrides/brief');

  expect((await trail('limit=6')).map(({ action, target }) => `${action} ${target}`)).toEqual([
    'group.create group:brief',
    'group.change group:brief',
    'group.remove group:brief',
    'limit.change limit:brief',
    'limit.remove limit:brief',
    'override.remove override:brief',
  ]);
});

it('makes no change whose entry cannot be written', async () => {
  const job = await operator.post('/jobs', later);
  await cluster.sql(`ALTER TABLE tminus.audit_entries ADD CHECK (target <> 'job:${job.id}')`);

  expect((await operator.send('POST', `/jobs/${job.id}/stop`)).status).toBe(500);
  expect(await api.get(`/jobs/${job.id}`)).toMatchObject({ state: 'active' });
});

it('shows a viewer what was done in groups, without addresses', async () => {
  const entries = await trail('', await withKey(api, 'viewer'));

  expect(new Set(entries.map(({ action }) => action.split('.')[0]))).toEqual(
    new Set(['job', 'event', 'article', 'run']),
  );
  expect(new Set(entries.map(({ address }) => address))).toEqual(new Set([null]));
});

it('pages from the newest entry back to the creation of the job', async () => {
  const job = await operator.post('/jobs', later);
  await operator.post(`/jobs/${job.id}/stop`);

  const first = await api.get(`/audit?target=job:${job.id}&limit=1`);
  const second = await api.get(`/audit?target=job:${job.id}&limit=1&cursor=${first.nextCursor}`);

  expect(first.items).toMatchObject([{ action: 'job.stop' }]);
  expect(second).toMatchObject({ items: [{ action: 'job.create' }], nextCursor: null });
});

it('keeps secrets out of answers, the log, the trail and its own tables', async () => {
  const url = 'http://127.0.0.1/secret-path';
  const headers = { authorization: 'secret-header' };
  const payload = { url: 'http://127.0.0.1/', headers };
  const answers = [
    await api.put('/channels/ops', { type: 'webhook', url, headers }),
    await person.post('/jobs', { ...later, handler: 'httpJobHandler', payload }),
    await api.post('/users', { name: 'ada', password: 'secret-first', role: 'viewer' }),
    await api.patch('/users/ada', { password: 'secret-second' }),
    await api.send('POST', '/session', { name: 'ada', password: 'secret-wrong' }),
    await api.send('POST', '/session', { name: 'secret-as-name', password: 'x' }),
    await api.send('POST', '/session', '{"name": "ada", "password": "secret-cut'),
    await api.send('DELETE', `/api-keys/${operator.key}`),
    await api.get('/api-keys'),
    await api.get('/audit?limit=1000'),
  ];
  const { secret: signingSecret } = await api.post('/webhook-secret/rotate');
  const tables = await Promise.all(
    ['users', 'sessions', 'login_failures', 'api_keys', 'audit_entries'].map((table) =>
      cluster.sql(`SELECT * FROM tminus.${table}`),
    ),
  );

  const everything = JSON.stringify([answers, tables, server.output]);
  expect(everything.match(/secret-\w+/g)).toBeNull();
  for (const secret of [operator.key, api.key, signingSecret, ...person.cookies.values()]) {
    expect(everything).not.toContain(secret);
  }
  expect(await lines('target=user:ada')).toEqual([
    'TMINUS_API_KEY user.create',
    'TMINUS_API_KEY user.change',
    'ada user.loginFailed',
  ]);
  expect(await lines('action=channel')).toEqual(['TMINUS_API_KEY channel.create']);
  expect(await lines('target=webhook-secret')).toEqual(['TMINUS_API_KEY webhook-secret.rotate']);
});

it('has the cleaner purge old entries, sessions and login failures, and no others', async () => {
  // At 03:00 its own run would come first.
  await api.post('/jobs/key:clearJobHandler/stop');
  await new Browser(api.url).logIn('admin', PASSWORD);
  await cluster.sql(`
    UPDATE tminus.audit_entries SET at = now() - interval '91 days' WHERE id = 1;
    UPDATE tminus.audit_entries SET at = now() - interval '89 days' WHERE id = 2;
    UPDATE tminus.sessions SET expires_at = now() WHERE hash = (SELECT min(hash) FROM tminus.sessions);
    UPDATE tminus.login_failures SET expires_at = now() WHERE subject LIKE 'address %'`);

  const { id } = await api.post('/jobs/key:clearJobHandler/trigger');

  expect((await api.runIn('succeeded', id)).result).toMatchObject({
    auditEntries: 1,
    sessions: 1,
    loginFailures: 1,
  });
});
