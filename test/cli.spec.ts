import { execFile } from 'node:child_process';
import { once } from 'node:events';
import { createServer } from 'node:net';
import { API_KEY, COMMAND, useTminus } from './support';
import { runCommand } from './support/command';

const cluster = useTminus();

/** `line` is split at spaces; an argument that holds one goes in `more`. */
function tminus(line: string, more: string[] = [], env = {}) {
  const options = { env: { TMINUS_URL: cluster.api.url, TMINUS_API_KEY: API_KEY, ...env } };
  return new Promise<{ code: unknown; stdout: string; stderr: string }>((resolve) =>
    execFile(
      process.execPath,
      [COMMAND, ...line.split(' '), ...more],
      options,
      (error, stdout, stderr) => resolve({ code: error ? error.code : 0, stdout, stderr }),
    ),
  );
}

const done = (text: string) => ({ code: 0, stdout: expect.stringContaining(text) });

it('loads no server code for a command that calls the API', async () => {
  const { code, stderr } = await tminus('jobs list', [], { NODE_DEBUG: 'module' });

  expect([code, stderr.includes('commander'), stderr.includes('@nestjs')]).toEqual([
    0,
    true,
    false,
  ]);
});

it('takes a job through its life', async () => {
  const payload = '{"id":1810000000000000123,"price":1.50}';
  const added = await tminus(
    `jobs add work --key a/7 --group shop --delay 1h --priority -3 --attempts 5 --json --payload ${payload}`,
  );
  const job = JSON.parse(added.stdout);
  expect(added).toMatchObject(done(payload));
  expect(job).toMatchObject({ schedule: { delay: '1h' }, priority: -3, retry: { attempts: 5 } });

  const [shown, listed, runs] = await Promise.all([
    tminus('jobs show key:a/7 --group shop'),
    tminus('jobs list --group shop --state active,stopped'),
    tminus(`runs list --job-id ${job.id} --key ${job.key} --search ${job.key}`),
  ]);
  expect(shown).toMatchObject(done(payload));
  expect(listed.stdout.split('\n')[1].split(/ +/)).toEqual([
    job.id,
    'active',
    job.nextRunAt,
    'work',
    'shop',
    'a/7',
  ]);
  expect(runs).toMatchObject(done('pending'));

  expect(await tminus(`jobs stop ${job.id}`)).toMatchObject(done('will not run'));
  expect(await tminus(`jobs start ${job.id}`)).toMatchObject(done(`is due at ${job.nextRunAt}`));
  expect(await tminus(`jobs remove ${job.id}`)).toMatchObject(done(`Removed job ${job.id}`));
  expect(await tminus(`jobs show ${job.id}`)).toEqual({
    code: 1,
    stdout: '',
    stderr: `tminus: There is no job ${job.id}\n`,
  });
});

it('follows a log, and exits by the outcome of the run', async () => {
  const job = await cluster.api.post('/jobs', {
    handler: 'work',
    payload: { log: ['plain \u001b[2J text'], sleepMs: 800 },
    schedule: { manual: true },
  });
  const failing = await cluster.api.post('/jobs', {
    handler: 'work',
    payload: { log: ['Trying'], failUntil: 9 },
    retry: { attempts: 2, delay: '500ms' },
  });

  const [good, bad] = await Promise.all([
    tminus(`jobs trigger ${job.id} --follow`),
    tminus(`runs logs ${failing.runId} -f --json`),
  ]);

  expect(good).toMatchObject(done(String.raw`#1  plain \u001b[2J text`));
  expect(bad).toMatchObject({ code: 1, stderr: `Run ${failing.runId}: failed: Failure 2\n` });
  const lines = bad.stdout
    .trim()
    .split('\n')
    .map((line) => JSON.parse(line).message);
  expect(lines).toEqual(await cluster.api.logOf(failing.runId));
});

it('previews a schedule', async () => {
  const line = 'preview --time-zone America/New_York --from 2027-03-13T00:00Z --count 2 --cron';
  expect(await tminus(line, ['0 0 17 * * ?'])).toMatchObject(
    done('2027-03-13T22:00:00.000Z\n2027-03-14T21:00:00.000Z\n'),
  );
});

it.each([
  ['jobs add work --delay 30', {}, 1, 'schedule.delay'],
  ['jobs list', { TMINUS_API_KEY: 'wrong' }, 1, 'not valid'],
  ['jobs list', { TMINUS_API_KEY: '' }, 2, 'TMINUS_API_KEY'],
  ['jobs add work --payload {x}', {}, 2, 'cannot be read as JSON'],
  ['jobs stop', {}, 2, "missing required argument 'job'"],
  ['preview', {}, 2, 'give a schedule'],
])('refuses "%s" with %j', async (line, env, code, cause) => {
  expect(await tminus(line, [], env)).toEqual({
    code,
    stdout: '',
    stderr: expect.stringContaining(cause),
  });
});

it('refuses a second value for an option that takes one, and collects the others', async () => {
  const run = (line: string) => runCommand(cluster.api, ...line.split(' '));
  vi.spyOn(process.stderr, 'write').mockReturnValue(true);

  expect(await run('jobs add work --delay 1h --tag one --tag two')).toMatchObject({
    failed: false,
  });
  for (const line of [
    'cancel --tag one --tag two',
    'erase --recipient a@b.cd --recipient e@f.gh',
  ]) {
    expect(await run(line)).toEqual({ failed: true, output: expect.stringContaining('only once') });
  }
});

it('exits with 3 when the server does not answer', async () => {
  const server = createServer((socket) => socket.once('data', () => socket.destroy()));
  await once(server.listen(0, '127.0.0.1'), 'listening');
  const url = `http://127.0.0.1:${server.address().port}`;
  const result = await tminus(`jobs list --url ${url}`);
  server.close();
  expect(result).toMatchObject({
    code: 3,
    stderr: expect.stringContaining(`No answer from ${url}`),
  });
});

it('explains itself', async () => {
  expect(await tminus('jobs add --help')).toMatchObject(done('Exit codes'));
});

it('stops and erases by tag', async () => {
  await tminus('jobs add work --delay 1h --tag order:7 --tag other');

  expect(await tminus('jobs stop tag:order:7')).toMatchObject(done('Stopped 1 job'));
  expect(await tminus('erase --tag order:7')).toMatchObject(done('jobs: 1, runs: 1'));
});
