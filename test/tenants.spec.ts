import { readdirSync, readFileSync } from 'node:fs';
import { Webhook } from 'standardwebhooks';
import { TminusClient } from '#sdk/client';
import {
  type Api,
  createDatabase,
  eventually,
  query,
  useTminus,
  useHttpReceiver,
  withKey,
} from './support';
import { JOB, XXL_SETTINGS, XxlClient } from './xxl-job/support';

const MANUAL = { schedule: { manual: true } };

const http = useHttpReceiver();
const tminus = useTminus({
  redis: true,
  env: { ...XXL_SETTINGS, TMINUS_HTTP_ALLOW: '127.0.0.1', TMINUS_ALERT_CHANNEL: 'alerts' },
});
let admin: Api;
let shop: Api;

beforeAll(async () => {
  admin = tminus.api;
  await admin.put('/channels/alerts', { type: 'webhook', url: http.reply('/alert', {}) });
  await admin.put('/groups/bank', {});
  shop = await withKey(admin, 'operator', ['shop']);
});

describe("a group's secret", () => {
  const secretOf = async (group: string) =>
    (await admin.get(`/webhook-secret?group=${group}`)).secret;

  /** The groups whose secrets verify the first call to a path. */
  async function signersOf(path: string) {
    await eventually(() => http.requestsTo(path).length > 0);
    const [{ body, headers }] = http.requestsTo(path);
    const signers = [];
    for (const { name } of (await admin.get('/groups')).items) {
      const webhook = new Webhook(await secretOf(name));
      const time = new Date(Number(headers['webhook-timestamp']) * 1000);
      const signature = webhook.sign(headers['webhook-id'] as string, time, body);
      if (headers['webhook-signature'].includes(signature)) signers.push(name);
    }
    return signers;
  }

  it("signs the group's webhooks, messages and articles, and no other's", async () => {
    const group = 'shop';
    await admin.put('/channels/hook', { type: 'webhook', url: http.reply('/message', {}) });
    await shop.post('/jobs/bulk', {
      jobs: [
        { group, handler: 'httpJobHandler', payload: { url: http.reply('/call', {}) } },
        { group, handler: 'msgJobHandler', payload: { channel: 'hook', text: 'Hello' } },
      ],
    });
    const article = { title: 'News', content: 'Text', publishAt: Date.now() };
    await shop.put('/articles/news', { ...article, group, webhookUrl: http.reply('/article', {}) });

    for (const path of ['/call', '/message', '/article']) {
      expect([path, await signersOf(path)]).toEqual([path, ['shop']]);
    }
  });

  it("signs an alert if it is the alerts' group", async () => {
    const payload = { failUntil: 1, final: true };
    await shop.post('/jobs', { group: 'shop', handler: 'work', payload });

    expect(await signersOf('/alert')).toEqual(['tminus-alerts']);
  });

  it("is rotated without touching another's", async () => {
    const { webhookSecret } = new TminusClient({ url: admin.url, apiKey: admin.key });
    const [old, others] = [await secretOf('shop'), await secretOf('bank')];

    const byQuery = await admin.post('/webhook-secret/rotate?group=shop');
    const byBody = await webhookSecret.rotate({ group: 'shop', keepOldFor: '0s' });

    expect(new Set([old, byQuery.secret, byBody.secret]).size).toBe(3);
    expect(await webhookSecret.get({ group: 'shop' })).toEqual(byBody);
    expect(await webhookSecret.get({ group: 'bank' })).toMatchObject({ secret: others });
    expect(await webhookSecret.get()).toMatchObject({ group: 'default' });
  });

  it('goes with its group', async () => {
    await admin.put('/groups/brief', {});
    const secret = await secretOf('brief');
    await admin.delete('/groups/brief');
    expect((await admin.send('GET', '/webhook-secret?group=brief')).status).toBe(404);

    await admin.put('/groups/brief', {});
    expect(await secretOf('brief')).not.toBe(secret);
  });

  it("is the installation's old one for the groups that exist at the upgrade", async () => {
    const names = readdirSync('prisma/migrations').sort();
    const upgrade = names.findIndex((name) => name.endsWith('_group_secrets'));
    const sqlOf = (name: string) => readFileSync(`prisma/migrations/${name}/migration.sql`, 'utf8');
    const url = await createDatabase();
    await query(url, 'CREATE SCHEMA tminus');
    for (const name of names.slice(0, upgrade)) await query(url, sqlOf(name));
    await query(
      url,
      `INSERT INTO tminus.groups (number, name) VALUES (3, 'shop');
       INSERT INTO tminus.alert_states (kind, quiet_until, memory) VALUES ('failures', now(), '{}');
       INSERT INTO tminus.signing_secrets (secret, expires_at)
       VALUES ('older', now() + interval '1 day'), ('current', NULL)`,
    );

    await query(url, sqlOf(names[upgrade]));

    const kept = await query(
      url,
      `SELECT name, array_agg(secret ORDER BY secrets.id DESC) AS secrets
       FROM tminus.groups JOIN tminus.signing_secrets secrets ON group_id = groups.id
       GROUP BY name ORDER BY name`,
    );
    expect(kept).toEqual(
      ['default', 'shop', 'tminus-alerts'].map((name) => ({ name, secrets: ['current', 'older'] })),
    );
  });
});

it("tells handlers and consumers a run's group", async () => {
  const job = await shop.post('/jobs', { group: 'shop', handler: 'work' });
  await admin.runIn('succeeded', job.runId);
  expect(tminus.recorded(job)).toMatchObject([{ group: 'shop' }]);

  const groups = ['bank', 'default', 'shop'];
  await admin.post('/jobs/bulk', { jobs: groups.map((group) => ({ group, handler: 'claimed' })) });
  const { items } = await admin.post('/runs/claim', { handlers: ['claimed'], max: 3, wait: '5s' });
  expect(items.map(({ group }) => group).sort()).toEqual(groups);
});

describe.each([
  ['queueJobHandler', { queue: 'orders' }, 'clearJobHandler'],
  ['clearJobHandler', {}, 'queueJobHandler'],
])('%s, for a caller who is limited to groups,', (handler, payload, otherHandler) => {
  const group = `uses-${handler}`;
  const job = { group, handler, payload };
  const allow = (...restrictedHandlers: string[]) =>
    admin.put(`/groups/${group}`, { allow: { restrictedHandlers } });
  let limited: Api;

  beforeAll(async () => (limited = await withKey(admin, 'admin', [group])));

  it('is refused by every road until an admin allows it for the group', async () => {
    const made = await admin.post('/jobs', { ...job, schedule: { delay: '1h' } });
    await limited.post(`/runs/${made.runId}/cancel`);
    const stopped = await admin.post('/jobs', { ...job, ...MANUAL, start: false });
    const ordinary = { group, handler: 'work', ...MANUAL };
    const [renamed, parent] = (await limited.post('/jobs/bulk', { jobs: [ordinary, ordinary] }))
      .items;
    const event = { group, startTime: '2099-01-01T00:00Z', reminders: [{ before: '1h', ...job }] };
    delete event.reminders[0].group;
    await admin.put('/events/theirs', event);
    const roads: Record<string, [string, string, unknown?]> = {
      create: ['POST', '/jobs', { ...job, ...MANUAL }],
      bulk: ['POST', '/jobs/bulk', { jobs: [ordinary, { ...job, ...MANUAL }] }],
      'new handler': ['PATCH', `/jobs/${renamed.id}`, { handler, payload }],
      'new payload': ['PATCH', `/jobs/${stopped.id}`, { payload }],
      trigger: ['POST', `/jobs/${stopped.id}/trigger`],
      start: ['POST', `/jobs/${stopped.id}/start`],
      retry: ['POST', `/runs/${made.runId}/retry`],
      child: ['POST', '/jobs', { ...ordinary, children: [stopped.id] }],
      'new child': ['PATCH', `/jobs/${parent.id}`, { children: [stopped.id] }],
      reminder: ['PUT', '/events/mine', event],
      'moved reminder': ['PATCH', `/events/theirs?group=${group}`, { startTime: 4e12 }],
    };
    const matches = { action: 'trigger', filter: { handler } };

    await allow(otherHandler);
    for (const [road, request] of Object.entries(roads)) {
      const { status, body } = await limited.send(...request);
      expect([road, status, body.detail]).toEqual([road, 403, expect.stringContaining(handler)]);
    }
    const shouted = await limited.send('POST', '/jobs', { ...job, handler: handler.toUpperCase() });
    expect(shouted.status).toBe(403);
    expect(await limited.post('/job-matches', matches)).toMatchObject({ done: [], skipped: 3 });
    expect((await limited.send('PUT', `/groups/${group}`, {})).status).toBe(403);

    expect((await allow(handler.toLowerCase())).allow).toMatchObject({
      restrictedHandlers: [handler],
    });
    for (const request of Object.values(roads)) await limited.call(...request);
    expect(await limited.post('/job-matches', matches)).toMatchObject({ skipped: 0 });
  });

  it("is refused by xxl-job's API too", async () => {
    const user = { name: group, password: 'correct horse', role: 'operator', groups: [group] };
    await admin.post('/users', user);
    const client = await new XxlClient(tminus).logIn(user.name, user.password);
    const { number: jobGroup } = await allow(handler);
    const form = { ...JOB, jobGroup, executorHandler: handler };
    const restricted = { ...form, executorParam: JSON.stringify(payload) };
    const ordinary = { ...form, executorHandler: 'work' };
    const [id, otherId] = [await client.add(restricted), await client.add(ordinary)];

    await allow();

    for (const [path, fields] of [
      ['add', restricted],
      ['add', { ...ordinary, childJobId: id }],
      ['update', { ...restricted, id: otherId }],
      ['trigger', { ...restricted, id }],
      ['start', { id }],
    ] as const) {
      const { msg } = await client.send(`jobinfo/${path}`, fields);
      expect([path, msg]).toEqual([path, expect.stringContaining('allow.restrictedHandlers')]);
    }
    await client.call('jobinfo/remove', { id });
  });
});

it('keeps a caller who is limited to the default group from turning off the nightly purge', async () => {
  const limited = await withKey(admin, 'operator', ['default']);
  const key = 'clearJobHandler';
  const before = await admin.get(`/jobs/key:${key}`);

  const answers = [
    await limited.send('POST', `/jobs/key:${key}/stop`),
    await limited.send('DELETE', `/jobs/key:${key}`),
    await limited.send('PATCH', `/jobs/key:${key}`, { handler: 'work' }),
    await limited.send('POST', '/jobs', { key, handler: 'work' }),
  ];
  await limited.post('/job-matches', { action: 'stop', filter: { key } });

  expect(answers.map(({ status }) => status)).toEqual([403, 403, 403, 403]);
  expect(await admin.get(`/jobs/key:${key}`)).toMatchObject({ version: before.version });
});
