import { Api, Browser, useCluster } from './support';

const cluster = useCluster({ empty: true, env: { TMINUS_API_KEY: undefined } });
const shown = (output: string, what: string) =>
  Array.from(
    output.matchAll(new RegExp(`${what}, shown only this once: (\\S+)`, 'g')),
    (m) => m[1],
  );
const logIn = async (password: string) =>
  (await new Browser(cluster.api.url).send('POST', '/session', { name: 'admin', password })).status;

async function run(...args: string[]) {
  const program = cluster.spawn(args);
  return { code: await program.exited, output: program.output.trim() };
}

// The tests follow one installation through its life.
it('shows one password and one key, once, and does not replace a revoked key', async () => {
  const admins = await Promise.all([cluster.admin(), cluster.admin()]);
  const output = admins.map((admin) => admin.output).join();
  const passwords = shown(output, 'Password of the user admin');
  const keys = shown(output, 'API key');
  expect([passwords.length, keys.length]).toEqual([1, 1]);
  expect(await logIn(passwords[0])).toBe(200);

  const api = new Api(cluster.api.url, keys[0]);
  const [first] = (await api.get('/api-keys')).items;
  await api.delete(`/api-keys/${first.id}`);
  const restarted = await cluster.admin();

  expect(restarted.output).not.toContain('shown only');
  expect(await cluster.sql('SELECT FROM tminus.api_keys WHERE revoked_at IS NULL')).toEqual([]);
});

it('takes a new TMINUS_ADMIN_PASSWORD, but lets no old one undo a reset', async () => {
  const env = { TMINUS_ADMIN_PASSWORD: 'from the setting' };
  expect((await cluster.admin(env)).output).not.toContain('from the setting');
  expect(await logIn('from the setting')).toBe(200);
  await logIn('a guess');
  await cluster.sql('UPDATE tminus.login_failures SET count = 1000');

  const { output: password } = await run('reset-password');
  await cluster.host('admin', env);

  expect([await logIn(password), await logIn('from the setting')]).toEqual([200, 401]);
});

it('makes a key from the command line', async () => {
  const { output: key } = await run('create-key', 'shop', '--role', 'Viewer', '--group', 'a, b');

  expect(await new Api(cluster.api.url, key).get('/session')).toMatchObject({
    name: 'shop',
    role: 'viewer',
    groups: ['a', 'b'],
  });
});

it('says in one line what is wrong with a command', async () => {
  const results = await Promise.all([
    run('reset-password', 'nobody'),
    run('create-key', 'shop', '--role', 'root'),
  ]);

  expect(results).toEqual([
    { code: 1, output: 'tminus: There is no user nobody' },
    { code: 1, output: 'tminus: role: must be one of admin, operator, viewer, worker, service' },
  ]);
});
