import { Logger } from '@nestjs/common';
import { Api, Browser, eventually, useCluster, withKey } from './support';

const cluster = useCluster();
let logged: string;
let api: Api;

beforeAll(async () => {
  const log = vi.spyOn(Logger.prototype, 'log');
  api = await cluster.host('up');
  logged = log.mock.calls.join('\n');
});

/** Nest logs each route that it serves, whether or not the OpenAPI document lists it. */
function routes(): { method: string; path: string }[] {
  return Array.from(logged.matchAll(/Mapped \{\/api\/v1(\S+), (\w+)\}/g), (match) => ({
    method: match[2],
    path: match[1],
  }));
}

describe('every route', () => {
  const ADMINS = ['admin', 'limited admin'];
  const KNOWN = [...ADMINS, 'operator', 'service', 'viewer', 'worker'];
  /** The first match counts. A new route is held to the last two until it has a line of its own. */
  const POLICY: [RegExp, string[]][] = [
    [/^(POST|DELETE) \/session$|^GET \/session\/methods$/, [...KNOWN, 'no key', 'wrong key']],
    [/ \/session/, KNOWN],
    [/ \/(users|api-keys)/, ADMINS],
    [/ \/(webhook-secret|xxl-import|test-clock\/advance)/, ['admin']],
    [/^(PUT|DELETE) \/calendars/, ['admin']],
    [/^(?!GET)\w+ \/(channels|groups|limits|overrides|sensitive-words)/, ['admin']],
    [
      /^POST \/runs\/(claim|:id\/(heartbeat|logs|complete|fail|release))$/,
      [...ADMINS, 'service', 'worker'],
    ],
    [/^POST \/consumers\/(join|heartbeat|leave)$/, [...ADMINS, 'service', 'worker']],
    [/^GET |^POST \/schedules\/preview$/, [...ADMINS, 'operator', 'service', 'viewer']],
    [/./, [...ADMINS, 'operator', 'service']],
  ];

  it('lets in the roles that it should, and no others', async () => {
    const callers = {
      admin: await withKey(api, 'admin'),
      'limited admin': await withKey(api, 'admin', ['default']),
      operator: await withKey(api, 'operator'),
      service: await withKey(api, 'service'),
      viewer: await withKey(api, 'viewer'),
      worker: await withKey(api, 'worker'),
      'no key': new Browser(api.url),
      'wrong key': new Api(api.url, 'tm_wrong'),
    };
    const actual = {};
    const expected = {};

    for (const { method, path } of routes()) {
      const route = `${method} ${path}`;
      expected[route] = POLICY.find(([pattern]) => pattern.test(route))[1];
      actual[route] = [];
      for (const [who, caller] of Object.entries(callers)) {
        // Nothing has this id and no route takes this body, so the walk changes nothing.
        const body = method === 'GET' ? undefined : { unknownField: true };
        const { status } = await caller.send(method, path.replace(/:\w+/g, '999999'), body);
        if (status >= 500) actual[route].push(`${who}: ${status}`);
        else if (status !== (KNOWN.includes(who) ? 403 : 401)) actual[route].push(who);
      }
    }

    expect(Object.keys(actual)).toEqual(expect.arrayContaining(['POST /jobs', 'GET /audit']));
    expect(actual).toEqual(expected);
  });
});

describe('an admin of one group', () => {
  const password = 'correct horse';
  let limited: Api;
  let theirs;

  beforeAll(async () => {
    limited = await withKey(api, 'admin', ['mine']);
    const group = 'theirs';
    const failing = { handler: 'work', payload: { throws: group }, retry: { attempts: 1 } };
    theirs = await api.post('/jobs', { ...failing, group, key: group });
    await api.post('/jobs', { handler: group, group });
    await api.post('/jobs', { handler: group, group, schedule: { every: '1h' } });
    await api.put(`/events/${group}`, {
      group,
      startTime: Date.now() + 3_600_000,
      reminders: [{ before: '5m' }],
    });
    const article = { title: group, content: group, publishAt: Date.now() };
    await api.put(`/articles/${group}`, { ...article, group });
    await api.post('/users', { name: group, password, role: 'viewer', groups: [group, 'mine'] });
    await withKey(api, 'viewer', [group]);
    await api.runIn('failed', theirs.runId);
    await eventually(async () => (await api.get('/articles')).items.length === 1);
  });

  it('finds no trace of another group in any list', async () => {
    const lists = routes().filter(({ method, path }) => method === 'GET' && !path.includes(':'));
    const showing = async (caller: Api, query = '') => {
      // One by one, since too many searches at once are refused.
      const answers = [];
      for (const { path } of lists) answers.push(await caller.send('GET', path + query));
      return lists.filter((_, index) => answers[index].text.includes('theirs')).map((l) => l.path);
    };

    expect(await showing(api)).toEqual(
      expect.arrayContaining([
        '/jobs',
        '/runs',
        '/events',
        '/articles',
        '/overview',
        '/audit',
        '/users',
      ]),
    );
    expect(await showing(limited)).toEqual([]);
    expect(await showing(limited, '?group=theirs')).toEqual([]);
    expect((await limited.get(`/audit?target=job:${theirs.id}`)).items).toEqual([]);
  });

  it('counts nothing of another group', async () => {
    expect(await limited.get('/job-matches')).toMatchObject({ count: 0 });
    expect(await limited.get('/overview')).toMatchObject({ outcomes: { failed: 0 }, due: [] });
    expect(await api.get('/overview')).toMatchObject({ outcomes: { failed: 1 } });
  });

  it('is told by every route that what belongs to another group does not exist', async () => {
    const ids = {
      jobs: theirs.id,
      runs: theirs.runId,
      events: 'theirs',
      articles: 'theirs',
      users: 'theirs',
    };
    const statuses = {};
    for (const { method, path } of routes()) {
      const id = ids[path.split('/')[1]];
      if (!id || !path.includes(':') || method === 'PUT') continue;
      const query = /^.(events|articles)/.test(path) ? '?group=theirs' : '';
      const body =
        method === 'POST' && /heartbeat|complete|fail|logs|release/.test(path)
          ? { token: crypto.randomUUID(), ...(path.endsWith('logs') && { lines: ['x'] }) }
          : undefined;
      const answer = await limited.send(method, path.replace(/:\w+/, id) + query, body);
      statuses[`${method} ${path}`] = answer.status;
    }

    expect(statuses).toHaveProperty(['DELETE /jobs/:job'], 404);
    expect(Object.entries(statuses).filter(([, status]) => status !== 404)).toEqual([]);
    expect((await limited.post('/runs/claim', { handlers: ['theirs'] })).items).toEqual([]);
  });

  it("cannot have the cleaner purge another group's jobs early", async () => {
    const done = await api.post('/jobs', { handler: 'work', group: 'theirs' });
    await api.runIn('succeeded', done.runId);
    await api.put('/groups/mine', { allow: { restrictedHandlers: ['clearJobHandler'] } });
    const payload = { olderThan: '0s' };
    const purge = await limited.post('/jobs', {
      handler: 'clearJobHandler',
      group: 'mine',
      payload,
    });

    expect((await limited.runIn('failed', purge.runId)).error).toContain('olderThan');
    expect(await api.get(`/jobs/${done.id}`)).toMatchObject({ state: 'finished' });
    await limited.delete(`/jobs/${purge.id}`);
  });

  it('gives its own groups to the users and keys that it makes', async () => {
    const user = await limited.post('/users', { name: 'eve', password, role: 'admin' });
    const key = await limited.post('/api-keys', { name: 'eve', role: 'admin' });

    expect([user.groups, key.groups]).toEqual([['mine'], ['mine']]);
  });

  it.each([[null], [['mine', 'theirs']], [['new']]])(
    'cannot give the groups %j',
    async (groups) => {
      const answers = [
        await limited.send('POST', '/users', { name: 'wide', password, role: 'viewer', groups }),
        await limited.send('POST', '/api-keys', { name: 'wide', role: 'viewer', groups }),
        await limited.send('PATCH', '/users/eve', { groups }),
      ];

      expect(answers.map(({ status }) => status)).toEqual([403, 403, 403]);
    },
  );

  it('cannot take over or shut out someone who reaches further', async () => {
    const { id } = await api.post('/api-keys', { name: 'wide', role: 'viewer' });

    expect((await limited.send('PATCH', '/users/admin', { password })).status).toBe(404);
    expect((await limited.send('DELETE', `/api-keys/${id}`)).status).toBe(404);
  });
});
