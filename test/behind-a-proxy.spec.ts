import { type APIRequestContext, request as requests } from 'playwright-core';
import { TminusClient } from '#sdk/client';
import { API_KEY, Browser, freePort, Program, useCluster } from './support';
import { useCertificate } from './support/certificate';
import { useChromium } from './support/chromium';
import { button, choose, link } from './support/controls';
import { startNginx } from './support/nginx';

const BASE = '/tools/tminus';
const PASSWORD = 'a password for tests';
const certificate = useCertificate();
const cluster = useCluster();
/** nginx leaves the prefix on at `keeping`, which has TLS, and takes it off at `stripping`. */
const urls = { keeping: '', stripping: '', issuer: '' };
const openPage = useChromium(
  () => urls.keeping,
  () => urls.stripping,
  () => urls.issuer,
  () => new URL(cluster.api.url).origin,
);
let admin, nginx, provider: Program;

beforeAll(async () => {
  const ports = new Set<number>();
  while (ports.size < 4) ports.add(await freePort());
  const [keeping, stripping, issuer, port] = ports;
  urls.keeping = `https://127.0.0.1:${keeping}${BASE}`;
  urls.stripping = `http://127.0.0.1:${stripping}${BASE}`;
  // Another site than tminus's, so that the browser holds back strict cookies as it would in use.
  urls.issuer = `https://localhost:${issuer}`;
  const redirectUrl = `${urls.keeping}/sso/callback`;
  const client = { client_id: 'tminus', client_secret: 's3cret', redirect_uris: [redirectUrl] };
  const options = JSON.stringify({ port, issuer: urls.issuer, client });
  provider = new Program(process.execPath, ['test/support/oidc-provider.mjs', options]);

  admin = await cluster.admin({
    NODE_EXTRA_CA_CERTS: certificate.file,
    TMINUS_BASE_PATH: 'tools/tminus/',
    TMINUS_ADMIN_PASSWORD: PASSWORD,
    TMINUS_TIME_ZONE: 'UTC',
    TMINUS_XXL_ACCESS_TOKEN: 'token',
    TMINUS_OIDC_ISSUER: urls.issuer,
    TMINUS_OIDC_CLIENT_ID: client.client_id,
    TMINUS_OIDC_CLIENT_SECRET: client.client_secret,
    TMINUS_OIDC_REDIRECT_URL: redirectUrl,
    TMINUS_OIDC_ROLES: 'leads=admin, staff=viewer',
    TMINUS_OIDC_GROUPS: 'leads=*, team-shop=shop, team-gone=gone',
  });
  const { origin } = new URL(admin.api.url);
  nginx = await startNginx(certificate, [
    `listen 127.0.0.1:${keeping} ssl; location ${BASE} { proxy_pass ${origin}; }`,
    `listen 127.0.0.1:${stripping}; location ${BASE}/ { proxy_pass ${origin}/; }`,
    `listen 127.0.0.1:${issuer} ssl; location / { proxy_pass http://127.0.0.1:${port}; }`,
  ]);
  await provider.waitFor(/listening/);
  await cluster.api.post('/jobs', { handler: 'work', group: 'shop', key: 'order-7' });
});
afterAll(() => Promise.all([nginx?.close(), provider?.stop('SIGKILL')]));

const newPage = () => openPage({ ignoreHTTPSErrors: true });
/** It keeps cookies and follows redirects, at a fraction of a page's cost. */
const newClient = () => requests.newContext({ ignoreHTTPSErrors: true });
const sessionOf = async (client: APIRequestContext) =>
  (await client.get(`${urls.keeping}/api/v1/session`)).json();

describe.each(['keeping', 'stripping'])('under a base path, with nginx %s it', (proxy) => {
  it("serves xxl-job's API", async () => {
    const request = await newClient();
    const xxl = `${urls[proxy]}/xxl-job-admin`;
    expect((await request.get(`${xxl}/jobgroup/pageList`)).url()).toMatch(`${xxl}/`);

    const form = { userName: 'admin', password: PASSWORD };
    const login = await request.post(`${xxl}/login`, { form });

    expect(login.headers()['set-cookie']).toContain(`Path=${BASE};`);
    expect(await (await request.get(`${xxl}/jobgroup/pageList`)).text()).toContain('"shop"');
  });
});

describe('under a base path', () => {
  it('serves the console', async () => {
    const page = await newPage();
    await page.goto(`${urls.stripping}/jobs`);
    await page.locator('[autocomplete=username]').fill('admin');
    await page.locator('[autocomplete=current-password]').fill(PASSWORD);
    await page.keyboard.press('Enter');
    await link(page, 'order-7').click();
    await page.waitForURL(`${urls.stripping}/jobs/*`);
    await page.reload();
    await page.getByRole('heading', { name: 'order-7' }).waitFor();

    expect(await link(page, 'API reference').getAttribute('href')).toBe(`${BASE}/docs`);
    expect((await page.context().cookies()).map(({ path }) => path)).toEqual([BASE, BASE]);
    await choose(page, 'admin (Admin)', 'Log out');
    await button(page, 'Log in').waitFor();
  });

  it('has an API reference that calls the right address', async () => {
    const page = await newPage();
    await page.goto(`${urls.stripping}/docs`);
    await page.locator('h3[data-tag="Session"]').click();
    await page.locator('[data-path="/api/v1/session/methods"]').click();
    await page.locator('.example').getByText('"singleSignOn"').waitFor();
    await button(page, 'Try it out').click();
    const answered = page.waitForResponse(`${urls.stripping}/api/v1/session/methods`);
    await button(page, 'Execute').click();

    expect(await (await answered).json()).toEqual({ password: true, singleSignOn: true });
  });

  it('names it at the start, and leads there a browser that comes without it', async () => {
    const { origin } = new URL(admin.api.url);
    expect(admin.output).toContain(`API reference: ${origin}${BASE}/docs`);

    const page = await newPage();
    await page.goto(`${origin}/runs?state=failed`);
    await button(page, 'Log in').waitFor();
    expect(page.url()).toBe(`${origin}${BASE}/runs?state=failed`);
  });

  it('serves the client and the command line', async () => {
    const client = new TminusClient({ url: urls.stripping, apiKey: API_KEY });
    expect((await client.jobs.list({ group: 'shop' })).items).toMatchObject([{ key: 'order-7' }]);

    const command = cluster.spawn(['jobs', 'list', '--url', `${urls.stripping}/`]);
    expect(await command.exited).toBe(0);
    expect(command.output).toContain('order-7');
  });
});

describe('single sign-on', () => {
  /** `callback` is where the provider sends the client, and `end` where tminus does. */
  async function logIn(claims: object | null, query = '') {
    const client = await newClient();
    const loginPage = (await client.get(`${urls.keeping}/sso/login${query}`)).url();
    const form = { claims: JSON.stringify(claims) };
    const { location } = (await client.post(loginPage, { form, maxRedirects: 0 })).headers();
    const callback = await redirectOf(client, location);
    return Object.assign(client, { callback, end: await redirectOf(client, callback) });
  }

  async function redirectOf(client: APIRequestContext, url: string) {
    return (await client.get(url, { maxRedirects: 0 })).headers().location;
  }

  it('leads from the button back to the page, with the rights of the claims', async () => {
    const page = await newPage();
    await page.goto(`${urls.keeping}/jobs?group=shop&ssoError=noRole`);
    await page.getByText('Your account has no role in tminus').waitFor();
    await link(page, 'Log in with single sign-on').click();
    const claims = { sub: '1', email: 'Ada@example.com', groups: ['staff', 'team-shop'] };
    await page.locator('[name=claims]').fill(JSON.stringify(claims));
    await page.keyboard.press('Enter');
    await link(page, 'order-7').waitFor();

    const rights = { role: 'viewer', groups: ['shop'], singleSignOn: true };
    expect(page.url()).toBe(`${urls.keeping}/jobs?group=shop`);
    expect(await sessionOf(page.request)).toMatchObject({ name: 'ada@example.com', ...rights });
    expect(await page.context().cookies(urls.keeping)).toMatchObject([
      { name: 'tminus_session', secure: true, httpOnly: true, sameSite: 'Strict' },
    ]);
    expect((await cluster.api.get('/audit?actor=ada@example.com')).items).toMatchObject([
      { action: 'user.login', detail: rights },
    ]);
  });

  it('follows the claims at each login, in every session of the user', async () => {
    const first = await logIn({ sub: '2', preferred_username: 'bob', groups: ['leads'] });
    expect(await sessionOf(first)).toMatchObject({ name: 'bob', role: 'admin', groups: null });

    await logIn({ sub: '2', preferred_username: 'robert', groups: ['staff', 'team-shop'] });
    expect(await sessionOf(first)).toMatchObject({ name: 'bob', role: 'viewer', groups: ['shop'] });

    const last = await logIn({ sub: '2', preferred_username: 'bob', groups: ['team-shop'] });
    expect(last.end).toBe(`${urls.keeping}/?ssoError=noRole`);
    expect(await sessionOf(first)).toMatchObject({ status: 401 });
    await admin.waitFor(/bob gets no role from the claim .*groups.*team-shop/);
  });

  it.each([
    [{ sub: '3', groups: ['staff', 'team-gone'] }, 'noGroup'],
    [null, 'denied'],
  ])('refuses %j', async (claims, reason) => {
    const client = await logIn(claims);

    expect(client.end).toBe(`${urls.keeping}/?ssoError=${reason}`);
    expect(await sessionOf(client)).toMatchObject({ status: 401 });
  });

  it('keeps an outside identity apart from the local user of its name', async () => {
    const client = await logIn({ sub: '4', preferred_username: 'Admin', groups: ['leads'] });
    const { id, name } = await sessionOf(client);
    const local = await new Browser(urls.stripping).logIn('admin', PASSWORD);

    expect(name).toMatch(/^admin\+\w{8}$/);
    expect((await local.get('/session')).id).not.toBe(id);
    expect((await local.send('PATCH', `/users/${name}`, { password: PASSWORD })).status).toBe(409);
    // The local admin is the way back in when the provider is down.
    expect((await local.send('DELETE', '/users/admin')).status).toBe(409);
  });

  it('stays on its own site, and takes a response only from the browser that asked', async () => {
    const { callback, end } = await logIn({ sub: '5', groups: ['leads'] }, '?page=@localhost');
    expect(end).toBe(`${urls.keeping}/`);

    const request = await newClient();
    const follow = (url) => redirectOf(request, url);
    expect(await follow(callback)).toBe(`${urls.keeping}/?ssoError=expired`);
    const own = new URL(await follow(`${urls.keeping}/sso/login`)).searchParams;
    expect(await follow(callback)).toBe(`${urls.keeping}/?ssoError=expired`);
    const withOwnState = callback.replace(/state=[^&]+/, `state=${own.get('state')}`);
    expect(await follow(withOwnState)).toBe(`${urls.keeping}/?ssoError=failed`);
    await admin.waitFor(/invalid_grant/);
  });
});
