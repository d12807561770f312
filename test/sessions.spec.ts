import { Api, Browser, useCluster } from './support';

const PASSWORD = 'correct horse';
const cluster = useCluster({ env: { TMINUS_ADMIN_PASSWORD: PASSWORD } });
/** Only the first believes X-Forwarded-For. */
let api: Api, direct: Api;

beforeAll(async () => {
  [api, direct] = await Promise.all([
    cluster.host('admin', { TMINUS_TRUSTED_PROXIES: '127.0.0.1' }),
    cluster.host('admin'),
  ]);
});

const browser = (admin = api, cookies?) => new Browser(admin.url, cookies);
const statusOf = async (caller: Api) => (await caller.send('GET', '/session')).status;
const addUser = (name: string, role = 'viewer', groups?) =>
  api.post('/users', { name, password: PASSWORD, role, groups });

describe('a session', () => {
  it('says who the user is, on every admin, however the name was typed', async () => {
    await addUser('Ada@example.com', 'operator', ' billing ');
    const { cookies } = await browser().logIn(' ADA@example.com ', PASSWORD);

    expect(await browser(direct, cookies).get('/session')).toMatchObject({
      name: 'ada@example.com',
      role: 'operator',
      groups: ['billing'],
      permissions: ['read', 'operate'],
    });
  });

  it.each([
    [{}, ''],
    [{ 'x-forwarded-proto': 'https' }, ' Secure;'],
    [{ origin: 'https://jobs.example', 'sec-fetch-site': 'same-origin' }, ' Secure;'],
  ])('has a cookie that scripts cannot read, given %j', async (headers, secure) => {
    const login = { name: 'admin', password: PASSWORD };
    const answer = await browser(direct).send('POST', '/session', login, headers);

    expect(answer.headers.getSetCookie()[0].replace(/=[\w-]{32};/, '=…;')).toBe(
      `tminus_session=…; Max-Age=604800; Path=/; HttpOnly;${secure} SameSite=Strict`,
    );
  });

  it('gives the same refusal for a wrong name as for a wrong password', async () => {
    const wrongName = await browser().send('POST', '/session', { name: '?', password: PASSWORD });
    const wrongPassword = await browser().send('POST', '/session', {
      name: 'admin',
      password: 'x',
    });

    expect(wrongName.status).toBe(401);
    expect(wrongPassword.body).toEqual(wrongName.body);
  });

  it('refuses a large login unread', async () => {
    const { body } = await browser().send('POST', '/session', '['.repeat(17_000));

    expect(body).toMatchObject({ status: 400, detail: 'body: is larger than the limit of 16 KiB' });
  });

  it('ends on every admin at logout', async () => {
    const user = await browser().logIn('admin', PASSWORD);
    const copy = browser(direct, new Map(user.cookies));
    expect(await statusOf(copy)).toBe(200);

    await user.delete('/session');

    expect(await statusOf(copy)).toBe(401);
  });

  it('expires', async () => {
    const user = await browser().logIn('admin', PASSWORD);
    await cluster.sql('UPDATE tminus.sessions SET expires_at = now()');

    expect(await statusOf(user)).toBe(401);
  });

  it('follows a change of role at once, and ends with its user', async () => {
    await addUser('bob', 'operator');
    const bob = await browser(direct).logIn('bob', PASSWORD);
    await bob.post('/jobs', { handler: 'work' });

    await api.patch('/users/bob', { role: 'viewer' });
    expect((await bob.send('POST', '/jobs', { handler: 'work' })).status).toBe(403);

    await api.delete('/users/Bob');
    expect(await statusOf(bob)).toBe(401);
  });

  it('outlives a change of password only where the change was made', async () => {
    await addUser('cy');
    const here = await browser().logIn('cy', PASSWORD);
    const elsewhere = await browser(direct).logIn('cy', PASSWORD);
    const change = (currentPassword) =>
      here.send('PUT', '/session/password', { currentPassword, password: 'caf\u00e9 au lait' });

    expect((await change('a guess')).body.detail).toBe('currentPassword: is wrong');
    expect(await statusOf(elsewhere)).toBe(200);
    await change(PASSWORD);

    expect([await statusOf(here), await statusOf(elsewhere)]).toEqual([200, 401]);
    await elsewhere.logIn('cy', 'cafe\u0301 au lait');
  });
});

describe('a page of another origin', () => {
  let user: Browser;
  beforeAll(async () => (user = await browser().logIn('admin', PASSWORD)));

  it.each([
    { 'sec-fetch-site': 'cross-site' },
    { 'sec-fetch-site': 'same-site' },
    { origin: 'http://127.0.0.1:1' },
    { origin: 'null' },
  ])('cannot write, log in or log out with %j', async (sign) => {
    const headers = { ...sign, 'content-type': 'text/plain' };
    const answers = [
      await user.send('POST', '/jobs', { handler: 'forged' }, headers),
      await user.send('POST', '/session', { name: 'admin', password: PASSWORD }, headers),
      await user.send('DELETE', '/session', undefined, headers),
    ];

    expect(answers.map(({ status }) => status)).toEqual([403, 403, 403]);
    expect((await user.get('/jobs?handler=forged')).items).toEqual([]);
  });

  it("is told apart from the console's own page, and from a caller with a key", async () => {
    const job = { handler: 'work' };
    const own = await user.send('POST', '/jobs', job, { origin: user.url });
    const keyed = await api.send('POST', '/jobs', job, { 'sec-fetch-site': 'cross-site' });

    expect([own.status, keyed.status]).toEqual([201, 201]);
  });

  it('can neither frame nor read an answer', async () => {
    const { headers } = await user.send('GET', '/nothing', undefined, { origin: 'null' });

    expect(headers.get('content-security-policy')).toContain("frame-ancestors 'none'");
    expect(headers.get('x-content-type-options')).toBe('nosniff');
    expect(headers.get('cache-control')).toBe('no-store');
    expect(headers.has('access-control-allow-origin')).toBe(false);
  });
});

describe('login throttling', () => {
  beforeEach(() => cluster.sql('DELETE FROM tminus.login_failures'));
  const attempt = (from: Browser, address: string, name: string, password: string) =>
    from.send('POST', '/session', { name, password }, { 'x-forwarded-for': address });
  /** Stands for many more guesses, each of which would take a slow hash. */
  const setFailures = (count: number) =>
    cluster.sql('UPDATE tminus.login_failures SET count = $1', [count]);

  it('allows ten guesses, even sent together, and then none on any admin for a while', async () => {
    const guesses = await Promise.all(
      Array.from({ length: 14 }, (_, n) => attempt(browser(direct), `10.0.0.${n}`, 'admin', 'x')),
    );
    expect(guesses.map(({ status }) => status).sort()).toEqual([
      ...Array(10).fill(401),
      ...Array(4).fill(429),
    ]);

    const refused = await attempt(browser(), '127.0.0.1', 'admin', PASSWORD);
    expect(refused.status).toBe(429);
    expect(Number(refused.headers.get('retry-after'))).toBeGreaterThan(600);
    expect((await attempt(browser(), '10.0.0.1', 'admin', PASSWORD)).status).toBe(200);

    await cluster.sql('UPDATE tminus.login_failures SET expires_at = now()');
    await browser().logIn('admin', PASSWORD);
  });

  it('stops one network from trying many names', async () => {
    await attempt(browser(), '2001:db8::1', 'nobody', 'x');
    await setFailures(50);

    expect((await attempt(browser(), '2001:db8::2', 'admin', PASSWORD)).status).toBe(429);
    expect((await attempt(browser(), '2001:db8:0:1::2', 'admin', PASSWORD)).status).toBe(200);
  });

  it("stops guesses from many addresses without locking out the user's own browser", async () => {
    const own = await browser().logIn('admin', PASSWORD);
    await attempt(browser(), '10.0.0.1', 'admin', 'x');
    await setFailures(100);

    expect((await attempt(browser(), '10.0.0.2', 'admin', PASSWORD)).status).toBe(429);
    expect((await attempt(own, '10.0.0.1', 'admin', PASSWORD)).status).toBe(200);
  });
});

describe('an API key', () => {
  it('is refused by every admin as soon as it is revoked', async () => {
    const { id, key, prefix } = await api.post('/api-keys', { name: 'shop', role: 'viewer' });
    const holder = new Api(direct.url, key);
    expect(key.startsWith(prefix)).toBe(true);

    let isRevoked = false;
    const revoking = api.delete(`/api-keys/${id}`).finally(() => (isRevoked = true));
    while (!isRevoked) await statusOf(holder);

    expect(await statusOf(holder)).toBe(401);
    expect((await api.get('/api-keys')).items).toEqual([]);
    expect((await api.get('/api-keys?revoked=true')).items).toMatchObject([{ id }]);
    expect((await api.delete(`/api-keys/${id}`)).revokedAt).toBe((await revoking).revokedAt);
  });

  it('shows when it was last used', async () => {
    const { key, lastUsedAt } = await api.post('/api-keys', { name: 'crm', role: 'worker' });
    expect(lastUsedAt).toBeNull();

    expect(await new Api(api.url, key).get('/session')).toMatchObject({ permissions: ['claim'] });

    expect((await api.get('/api-keys')).items).toMatchObject([{ lastUsedAt: expect.any(String) }]);
  });
});

describe('users', () => {
  it.each([
    [{ name: 'ADMIN' }, 409, 'name: "admin" is taken'],
    [{ name: 'two words' }, 400, 'name: must be 1 to 100 letters'],
    [{ password: 'short' }, 400, 'password: must have from 8 to 1000 characters'],
    [{ role: 'root' }, 400, 'role: must be one of admin, operator, viewer, worker'],
    [{ groups: [] }, 400, 'groups: must name at least one group'],
    [{ groups: [null] }, 400, 'groups: is required'],
    [{ groups: ['@1'] }, 400, 'groups: must be letters'],
  ])('are refused with %j', async (fields, status, detail) => {
    const user = { name: 'dee', password: PASSWORD, role: 'viewer', ...fields };

    expect((await api.send('POST', '/users', user)).body).toMatchObject({
      status,
      detail: expect.stringContaining(detail),
    });
  });

  it('always include an admin of all groups, even when two go at once', async () => {
    const statuses = [
      await api.send('DELETE', '/users/admin'),
      await api.send('PATCH', '/users/admin', { role: 'operator' }),
      await api.send('PATCH', '/users/admin', { groups: ['billing'] }),
    ].map(({ status }) => status);
    expect(statuses).toEqual([409, 409, 409]);

    await addUser('second', 'admin');
    const removals = await Promise.all([
      api.send('DELETE', '/users/admin'),
      direct.send('DELETE', '/users/second'),
    ]);

    expect(removals.map(({ status }) => status).sort()).toEqual([200, 409]);
  });
});
