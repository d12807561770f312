import { execSync } from 'node:child_process';
import { existsSync, readFileSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { PrivatePostgres } from '#platform/database';
import { Api, eventually, freePort, HANDLERS, useCluster } from './support';

const cluster = useCluster({
  env: { DATABASE_URL: undefined, TMINUS_API_KEY: undefined, TMINUS_SECRET_KEY: undefined },
});
// Too long a path for a socket, inside a folder that only this user can enter.
const dataDir = join(
  cluster.folder,
  process.platform === 'linux' ? 'my data '.repeat(12).trim() : 'd',
);
const lockFile = join(dataDir, 'postgres/postmaster.pid');
const serverPid = () => Number.parseInt(readFileSync(lockFile, 'utf8'));
let tminus;
let key: string;
let api: Api;

async function up() {
  tminus = await cluster.up({ TMINUS_DATA_DIR: dataDir });
  key ??= (await tminus.waitFor(/API key.*: (\S+)/))[1];
  api = new Api(tminus.api.url, key);
}

afterAll(() => existsSync(lockFile) && process.kill(serverPid(), 'SIGQUIT'));

it('is made by the first start, which prints a curl line that shows a reminder fire', async () => {
  await up();
  const [curl] = await tminus.waitFor(/curl .*/);

  const [job] = execSync(curl, { encoding: 'utf8' })
    .split('\n')
    .map((line) => JSON.parse(line));

  expect(Date.parse(job.nextRunAt)).toBe(job.schedule.startTime * 1000 - 15 * 60_000);
  await api.runIn('succeeded', job.runId);
  expect((await api.logOf(job.runId)).join()).toContain('The meeting starts in 15 minutes');
});

it('can be reached by nobody else', () => {
  const listenAddress = readFileSync(lockFile, 'utf8').split('\n')[5];

  expect(listenAddress).toBe('');
  expect(statSync(join(dataDir, 'postgres')).mode & 0o777).toBe(0o700);
});

it('is adopted after a kill -9 of tminus, and the key is not shown again', async () => {
  const job = await api.post('/jobs', { handler: 'work', schedule: { delay: '2s' } });
  const pid = serverPid();

  await tminus.stop('SIGKILL');
  await up();

  await api.runIn('succeeded', job.runId);
  expect(serverPid()).toBe(pid);
  expect(tminus.output).not.toContain(key);
});

it('is started again after a kill -9 of its own', async () => {
  const job = await api.post('/jobs', { handler: 'work', schedule: { delay: '2s' } });

  process.kill(serverPid(), 'SIGKILL');

  await api.runIn('succeeded', job.runId);
  await eventually(() => api.post('/jobs', { handler: 'work' }));
});

it('outlives a second start that fails', async () => {
  const pid = serverPid();
  const second = cluster.spawn(['up'], {
    TMINUS_DATA_DIR: dataDir,
    TMINUS_PORT: new URL(api.url).port,
  });

  expect(await second.exited).toBe(1);
  expect(second.output).toMatch(/^tminus: TMINUS_PORT: .* is in use\n$/);
  expect(serverPid()).toBe(pid);
});

it('stops with tminus, and keeps its data for a start whose log nobody reads', async () => {
  const job = await api.post('/jobs', { handler: 'work', schedule: { delay: '2s' } });

  expect(await tminus.stop('SIGINT')).toBe(0);
  expect(existsSync(lockFile)).toBe(false);

  const port = await freePort();
  const env = { TMINUS_DATA_DIR: dataDir, TMINUS_PORT: `${port}` };
  tminus = cluster.spawn(['up', '--handlers', HANDLERS], env);
  tminus.child.stdout.destroy();
  api = new Api(`http://127.0.0.1:${port}`, key);
  await api.runIn('succeeded', job.runId);
});

it('outlives a hang-up away from a terminal, as under nohup', async () => {
  tminus.child.kill('SIGHUP');

  await api.runIn('succeeded', (await api.post('/jobs', { handler: 'work' })).runId);
  expect(await tminus.stop()).toBe(0);
});

it('stops when its last two users leave together', async () => {
  const users = [await PrivatePostgres.open(dataDir), await PrivatePostgres.open(dataDir)];

  await Promise.all(users.map((user) => user.close()));

  expect(existsSync(lockFile)).toBe(false);
});
