import {
  existsSync,
  mkdtempSync,
  readdirSync,
  readFileSync,
  statSync,
  writeFileSync,
} from 'node:fs';
import { join } from 'node:path';
import { connect } from '#platform/database';
import { createDatabase, eventually, query, useCluster } from './support';

const cluster = useCluster({ empty: true });
const file = join(cluster.folder, 'tminus.backup');
const PRIVATE = { DATABASE_URL: undefined };
const TEXT = 'tab\t line\n\\.\n back\\slash \u2028 会议 🎉';
let done, overdue, later;

async function tminus(args: string[], env = {}) {
  const program = cluster.spawn(args, env);
  return { code: await program.exited, output: program.output };
}

beforeAll(async () => {
  const up = await cluster.up(PRIVATE);
  const { api } = up;
  done = await api.post('/jobs', { handler: 'work', description: TEXT, payload: { log: [TEXT] } });
  await api.runIn('succeeded', done.runId);
  await api.put('/limits/other', { concurrency: 0 });
  overdue = await api.post('/jobs', { handler: 'other' });
  await api.put('/events/meeting', {
    startTime: '2100-01-01T09:00:00Z',
    reminders: [{ before: '15m' }],
  });

  expect(await tminus(['backup', file], PRIVATE)).toEqual({
    code: 0,
    output: expect.stringContaining('secret key'),
  });
  later = await api.post('/jobs', { handler: 'nobody' });
  expect(await tminus(['restore', file, '--overwrite'], PRIVATE)).toEqual({
    code: 1,
    output: expect.stringContaining('stop every admin and worker'),
  });
  await up.stop();
});

it('writes a file that only its owner can read, and never over another', async () => {
  const before = readFileSync(file);

  expect(await tminus(['backup', file], PRIVATE)).toEqual({
    code: 1,
    output: `tminus: ${file} exists, and a backup is never written over\n`,
  });

  expect(readFileSync(file)).toEqual(before);
  expect(statSync(file).mode & 0o777).toBe(0o600);
});

it('moves an installation to another server, where nothing fires until it is resumed', async () => {
  const restored = await tminus(['restore', file]);
  expect(restored).toEqual({ code: 0, output: expect.stringMatching(/other: 1, since .*paused/s) });
  const api = await cluster.host('up');
  await api.delete('/limits/other');

  expect(await api.get(`/jobs/${done.id}`)).toMatchObject({ description: TEXT, state: 'finished' });
  expect(await api.logOf(done.runId)).toEqual([TEXT]);
  expect((await api.get('/events/meeting')).reminders).toMatchObject([{ state: 'pending' }]);
  expect((await api.get(`/runs/${overdue.runId}`)).waiting.code).toBe('paused');
  const created = await api.post('/jobs', { handler: 'nobody' });
  expect(Number(created.runId)).toBeGreaterThan(Number(later.runId));

  expect(await tminus(['resume', '--url', api.url])).toEqual({
    code: 0,
    output: 'Nothing is paused\n',
  });
  await eventually(() => cluster.recorded(overdue).length === 1);
});

/** Starts a backup into a new folder, and keeps it waiting for a lock until `release`. */
async function heldBackup() {
  const folder = mkdtempSync(join(cluster.folder, 'held-'));
  const path = join(folder, 'tminus.backup');
  const { client } = await connect(cluster.databaseUrl);
  await client.query('BEGIN; LOCK TABLE tminus.audit_entries');
  const { pid } = (await client.query('SELECT pg_backend_pid() AS pid')).rows[0];
  const program = cluster.spawn(['backup', path]);
  const waiting =
    "SELECT FROM pg_stat_activity WHERE query LIKE 'LOCK TABLE%' AND $1 = ANY (pg_blocking_pids(pid))";
  await eventually(async () => (await cluster.sql(waiting, [pid])).length > 0);
  return { folder, path, program, release: () => client.end() };
}

it('outlives a hang-up away from a terminal, and leaves no file when it is interrupted', async () => {
  const { folder, program, release } = await heldBackup();

  program.child.kill('SIGHUP');
  expect(await program.stop('SIGINT').finally(release)).toBe(1);

  expect([program.output, readdirSync(folder)]).toEqual(['tminus: stopped by SIGINT\n', []]);
});

it('leaves nothing under its name when it is killed', async () => {
  const { path, program, release } = await heldBackup();

  await program.stop('SIGKILL').finally(release);

  expect(existsSync(path)).toBe(false);
});

it('spares a file that has taken its name meanwhile', async () => {
  const { folder, path, program, release } = await heldBackup();

  writeFileSync(path, 'another backup');
  await release();

  expect([await program.exited, program.output]).toEqual([
    1,
    `tminus: ${path} exists, and a backup is never written over\n`,
  ]);
  expect(readdirSync(folder)).toEqual(['tminus.backup']);
  expect(readFileSync(path, 'utf8')).toBe('another backup');
});

it('replaces what a database holds only when it is told to, and only with a whole backup', async () => {
  const env = { DATABASE_URL: await createDatabase() };
  const countGroups = async () =>
    (await query(env.DATABASE_URL, 'SELECT FROM tminus.groups')).length;
  const cut = join(cluster.folder, 'cut.backup');
  writeFileSync(cut, readFileSync(file).subarray(0, -20));
  await tminus(['restore', file], env);
  await query(
    env.DATABASE_URL,
    "INSERT INTO tminus.groups (id, number, name) VALUES (9, 9, 'newer')",
  );

  expect(await tminus(['restore', file], env)).toEqual({
    code: 1,
    output: expect.stringContaining('--overwrite'),
  });
  expect(await tminus(['restore', cut, '--overwrite'], env)).toEqual({
    code: 1,
    output: expect.stringContaining('damaged'),
  });
  expect(await countGroups()).toBe(2);

  expect(await tminus(['restore', file, '--overwrite'], env)).toMatchObject({ code: 0 });
  expect(await countGroups()).toBe(1);
});
