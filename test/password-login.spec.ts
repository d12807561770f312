import { Settings } from '#platform/settings';
import { SsoUsers } from '../libs/features/access/sso/sso-users';
import { Browser, COMMAND, Program } from './support';
import { useEngine } from './support/engine';
import { NODE_FLAGS } from './support/node-flags.cjs';

const PASSWORD = 'a password for tests';
const engine = useEngine({
  settings: {
    TMINUS_ADMIN_PASSWORD: PASSWORD,
    TMINUS_TIME_ZONE: 'UTC',
    TMINUS_XXL_ACCESS_TOKEN: 'token',
  },
});
const browser = () => new Browser(engine.api.url);

function xxl(path: string, init: RequestInit) {
  return fetch(`${engine.api.url}/xxl-job-admin/${path}`, { ...init, redirect: 'manual' });
}
function logInToXxl(password: string) {
  return xxl('login', {
    method: 'POST',
    body: new URLSearchParams({ userName: 'admin', password }),
  });
}

it('does not let even an admin change their own password without the current one', async () => {
  const admin = await browser().logIn('admin', PASSWORD);

  const { body } = await admin.send('PATCH', '/users/%20ADMIN', { password: 'another password' });

  expect(body).toMatchObject({ status: 400, field: 'password' });
  expect(await admin.get('/session')).toMatchObject({ name: 'admin' });
});

it('takes no password once that is turned off, but for an hour after reset-password', async () => {
  await engine.api.post('/users', { name: 'ada', password: PASSWORD, role: 'viewer' });
  const earlier = await browser().logIn('admin', PASSWORD);
  const [cookie] = (await logInToXxl(PASSWORD)).headers.get('set-cookie').split(';');
  const statusOf = async (name, password) =>
    (await browser().send('POST', '/session', { name, password })).status;

  // Stands for a restart with the setting.
  Object.assign(engine.get(Settings), { passwordLogin: false });
  expect(await statusOf('admin', PASSWORD)).toBe(403);
  expect((await (await logInToXxl(PASSWORD)).json()).msg).toMatch('Password login is turned off');
  expect((await earlier.send('GET', '/session')).status).toBe(401);
  expect((await xxl('jobgroup/pageList', { headers: { cookie } })).status).toBe(302);
  expect(await engine.client.session.methods()).toMatchObject({ password: false });

  const { TEST_CODE_CACHE } = process.env;
  const env = { DATABASE_URL: engine.databaseUrl, TMINUS_TEST_CLOCK: engine.now, TEST_CODE_CACHE };
  const command = new Program(process.execPath, [...NODE_FLAGS, COMMAND, 'reset-password'], {
    env,
  });
  await command.exited;
  const password = command.output.trim();
  expect(await engine.client.session.methods()).toMatchObject({ password: true });
  expect([await statusOf('admin', password), await statusOf('ada', PASSWORD)]).toEqual([200, 401]);

  await engine.sql("UPDATE tminus.users SET recovery_until = recovery_until - interval '1 hour'");
  expect(await statusOf('admin', password)).toBe(403);
});

it('removes a viewer where there is no admin to lose', async () => {
  await engine.sql("DELETE FROM tminus.users WHERE role = 'admin'");
  await engine.api.post('/users', {
    name: 'vera',
    role: 'viewer',
    password: 'seven-blue-kettles-sing',
  });

  expect(await engine.api.send('DELETE', '/users/vera')).toMatchObject({ status: 200 });
});

describe('a login by single sign-on', () => {
  const { oidc } = new Settings({
    TMINUS_OIDC_ISSUER: 'https://id.example.com',
    TMINUS_OIDC_CLIENT_ID: 'tminus',
    TMINUS_OIDC_REDIRECT_URL: 'https://jobs.example.com/sso/callback',
    TMINUS_OIDC_ROLES: 'staff=viewer',
  });
  const logIn = (name: string, groups: string[]) =>
    engine.get(SsoUsers).logIn({ iss: oidc.issuer, sub: name, groups }, oidc, '127.0.0.1');

  it('finds a free name when the one with a suffix is taken too', async () => {
    const first = await logIn('admin', ['staff']);
    await engine.sql('UPDATE tminus.users SET identity = NULL WHERE id = $1', [first.id]);

    const second = await logIn('admin', ['staff']);

    expect(second.name).toMatch(/^admin\+[0-9a-f]{8}$/);
    expect(second.name).not.toBe(first.name);
  });

  it('tells each of two tabs that the role is gone', async () => {
    await logIn('tabs', ['staff']);

    const logins = await Promise.allSettled([logIn('tabs', []), logIn('tabs', [])]);

    expect(logins).toMatchObject(Array(2).fill({ reason: { reason: 'noRole' } }));
  });
});
