import { execFile } from 'node:child_process';
import {
  cpSync,
  existsSync,
  mkdirSync,
  mkdtempSync,
  readdirSync,
  readFileSync,
  rmSync,
  symlinkSync,
  writeFileSync,
} from 'node:fs';
import { tmpdir } from 'node:os';
import { basename, dirname, join, resolve } from 'node:path';
import { promisify } from 'node:util';
import { TSC } from '../scripts/project.mjs';
import { NODE_FLAGS, SHORT_LIFE } from './support/node-flags.cjs';
import { Api, API_KEY, eventually, Program, useCluster } from './support';

const scratch = mkdtempSync(join(tmpdir(), 'tminus-package-'));
/** An empty folder into which the tarball, and nothing else, is installed. */
const home = join(scratch, 'home');
/** The example app, compiled against the tarball. */
const example = join(home, 'example');
const programs: Program[] = [];
let packedFiles: string[];

async function run(cwd: string, command: string, ...args: string[]): Promise<string> {
  try {
    return (await promisify(execFile)(command, args, { cwd, maxBuffer: 2 ** 26 })).stdout;
  } catch (error) {
    throw new Error(`${error.message}\n${error.stdout}`, { cause: error });
  }
}

const tsc = (cwd: string, ...args: string[]) => run(cwd, process.execPath, TSC, ...args);

function start(cwd: string, script: string, args: string[], env: Record<string, string>) {
  const program = new Program(script, args, { cwd, env: { PATH: process.env.PATH, ...env } });
  programs.push(program);
  return program;
}

/** Packs a copy: `npm pack` builds first, which would rewrite `dist` under the other tests. */
async function pack(): Promise<string> {
  const copy = join(scratch, 'checkout');
  const left = ['node_modules', '.git', '.tminus', '.tools'];
  cpSync('.', copy, { recursive: true, filter: (path) => !left.includes(basename(path)) });
  const manifest = JSON.parse(readFileSync('package.json', 'utf8'));
  delete manifest.scripts.prepare;
  writeFileSync(join(copy, 'package.json'), JSON.stringify(manifest));
  const [{ filename, files }] = JSON.parse(await run(copy, 'npm', 'pack', '--json'));
  packedFiles = files.map(({ path }) => path);
  return join(copy, filename);
}

/**
 * Gives the folder the locked versions of what tminus needs at run time, and none of its development
 * tools. npm then has only the tarball to unpack, and no newer release can change a test's result.
 */
async function copyDependencies(): Promise<void> {
  const { packages } = JSON.parse(readFileSync('package-lock.json', 'utf8'));
  const needed = Object.keys(packages)
    .filter((path) => path.split('node_modules/').length === 2 && existsSync(path))
    .filter((path) => !packages[path].dev && !packages[path].devOptional);
  mkdirSync(home);
  // Source maps and Markdown are a fifth of the files.
  const copy = 'tar -cf - --exclude "*.map" --exclude "*.md" "$@" | tar -xf - -C "$0"';
  // npm would fetch and build a package again if it missed the links to its commands.
  await run('.', 'sh', '-c', copy, home, 'node_modules/.bin', ...needed);
}

beforeAll(async () => {
  const [tarball] = await Promise.all([pack(), copyDependencies()]);
  const quietly = ['--prefer-offline', '--no-audit', '--no-fund'];
  await run(home, 'npm', 'install', '--prefix', home, ...quietly, tarball);
  cpSync('examples/meeting-app', example, {
    recursive: true,
    filter: (path) => basename(path) !== 'node_modules',
  });
  await tsc(example, '--typeRoots', resolve('node_modules/@types'));
}, 600_000);

afterAll(async () => {
  await Promise.all(programs.map((program) => program.stop()));
  rmSync(scratch, { recursive: true, force: true });
});

describe('the installed tarball', () => {
  let api: Api;

  beforeAll(async () => {
    const env = { TMINUS_PORT: '0', TMINUS_API_KEY: API_KEY };
    const up = start(home, join(home, 'node_modules/.bin/tminus'), ['up'], env);
    api = new Api((await up.waitFor(/listening on (http\S+)/))[1], API_KEY);
  });

  it('holds the build, and neither sources nor tests', () => {
    expect(packedFiles).toEqual(expect.arrayContaining(['dist/types/client.d.ts', 'docs/cli.md']));
    expect(packedFiles.filter((path) => /\.spec\.|tsbuildinfo|(?<!\.d)\.tsx?$/.test(path))).toEqual(
      [],
    );
  });

  it('runs a reminder under tminus up, on a private PostgreSQL', async () => {
    const { runId } = await api.post('/jobs', {
      handler: 'msgJobHandler',
      payload: { text: 'The meeting starts in 15 minutes' },
      schedule: { startTime: Date.now() + 901_000, before: '15m' },
    });
    await api.runIn('succeeded', runId);
    expect((await api.logOf(runId)).join()).toContain('The meeting starts in 15 minutes');
  });

  it('serves the console with its script', async () => {
    const page = await (await fetch(api.url, { headers: { accept: 'text/html' } })).text();
    const script = await fetch(new URL(/<script[^>]* src="([^"]+)"/.exec(page)[1], api.url));
    expect(script.status).toBe(200);
    expect(script.headers.get('content-type')).toContain('javascript');
  });

  it('has a client with types for ESM and CommonJS, under the strictest settings', async () => {
    const source = `
      import { type Job, TminusClient, TminusError } from 'tminus/client';
      import type { StoredJob } from 'tminus/transactions';
      const { jobs } = new TminusClient({ url: '${api.url}', apiKey: '${API_KEY}' });
      const at = new Date('2099-01-01T00:00Z');
      void jobs.create({ handler: 'typed', schedule: { at } }).then(async (made) => {
        const job: Job & StoredJob = made;
        // @ts-expect-error: there is no such state
        const error = await jobs.list({ state: 'asleep' }).catch((error: unknown) => error);
        console.log(job.cron, error instanceof TminusError);
      });`;
    for (const file of ['esm.mts', 'cjs.cts']) writeFileSync(join(home, file), source);
    const strict = ['--strict', '--exactOptionalPropertyTypes', '--skipLibCheck', 'false'];
    await tsc(home, ...strict, '--module', 'nodenext', 'esm.mts', 'cjs.cts');

    for (const file of ['esm.mjs', 'cjs.cjs']) {
      expect(await run(home, process.execPath, file)).toBe('00 00 00 01 01 ? 2099 true\n');
    }
  });

  it('loads no server code with the client', async () => {
    const script = "require('tminus/client'); console.log(Object.keys(require.cache).join('\\n'))";
    const loaded = (await run(home, process.execPath, '-e', script)).trim().split('\n');
    const allowed =
      /\/dist\/libs\/(sdk\/client|platform\/(json|tracing))\/|\/(lossless-json|@opentelemetry\/api)\//;
    expect(loaded.filter((path) => !allowed.test(path))).toEqual([]);
  });
});

describe('the test kit in the installed tarball', () => {
  const TEST = `
    test('a day passes', { timeout: 60_000 }, async () => {
      const sent = [];
      const handlers = { send: (payload, run) => void sent.push(run.dueAt.toISOString()) };
      const tminus = await createTestTminus({ handlers, now: '2027-03-01T09:00Z' });
      await tminus.client.jobs.create({ handler: 'send', schedule: { delay: '24h' } });
      await tminus.advance('1 week');
      await tminus.close();
      assert.equal(sent.join(), '2027-03-02T09:00:00.000Z');
    });`;
  const esmTest = (runner: string) => `
    import assert from 'node:assert';
    import { test } from '${runner}';
    import { createTestTminus } from 'tminus/testing';
    ${TEST}`;
  const jestTest = `
    const assert = require('node:assert');
    const { createTestTminus } = require('tminus/testing');
    require('tminus/nest');
    jest.setTimeout(60_000);
    ${TEST.replace('{ timeout: 60_000 }, ', '')}`;
  const vitest = dirname(require.resolve('vitest/package.json'));

  function temporaryFolder() {
    const temporary = mkdtempSync(join(scratch, 't'));
    const leftOver = () => readdirSync(temporary).filter((name) => name.startsWith('tminus'));
    return { temporary, leftOver };
  }

  /** A project with one file, and a temporary folder of its own. */
  function project(file: string, source: string) {
    const cwd = mkdtempSync(join(home, 'project-'));
    writeFileSync(join(cwd, 'package.json'), '{}');
    writeFileSync(join(cwd, file), source);
    return { cwd, ...temporaryFolder() };
  }

  it.each([
    ['Jest', 'kit.test.js', jestTest, [require.resolve('jest/bin/jest')]],
    ['Vitest', 'kit.test.mjs', esmTest('vitest'), [join(vitest, 'vitest.mjs'), 'run']],
    ['node:test', 'kit.test.mjs', esmTest('node:test'), ['--test', 'kit.test.mjs']],
  ])('works under a plain %s, and leaves nothing behind', async (_runner, file, source, args) => {
    const { cwd, temporary, leftOver } = project(file, source);

    await run(cwd, 'env', `TMPDIR=${temporary}`, process.execPath, ...SHORT_LIFE, ...args);

    expect(leftOver()).toEqual([]);
  });

  it('leaves nothing behind when its process is killed', async () => {
    const source = `
      import { createTestTminus } from 'tminus/testing';
      await createTestTminus();
      console.log('ready');`;
    const { cwd, temporary, leftOver } = project('killed.mjs', source);
    const program = start(cwd, process.execPath, [...SHORT_LIFE, 'killed.mjs'], {
      TMPDIR: temporary,
    });
    await program.waitFor(/ready/);
    const lockFile = join(temporary, leftOver()[0], 'postgres/postmaster.pid');
    const server = Number.parseInt(readFileSync(lockFile, 'utf8'));

    await program.stop('SIGKILL');

    await eventually(() => expect(leftOver()).toEqual([]));
    // A process that has ended may stay listed until something reaps it.
    const stateOfServer = () => run(cwd, 'ps', '-o', 'stat=', '-p', `${server}`).catch(() => '');
    await eventually(async () => expect(await stateOfServer()).toMatch(/^\s*(Z|$)/));
  });

  it("runs the example app's own tests under node:test, with the handlers of a Nest app", async () => {
    const { temporary, leftOver } = temporaryFolder();
    const args = [...SHORT_LIFE, '--test', '--test-reporter=tap', 'dist/app.test.js'];

    const report = await run(example, 'env', `TMPDIR=${temporary}`, process.execPath, ...args);

    expect(report).toContain('# pass 2');
    expect(leftOver()).toEqual([]);
  });
});

describe('the example meeting app, in two instances', () => {
  const cluster = useCluster();
  const instances: (Program & { url: string })[] = [];

  /** The first instance shares the tarball's Nest. The second has tminus linked, with another. */
  beforeAll(async () => {
    const linked = join(home, 'linked');
    await cluster.host('admin');
    cpSync(example, linked, { recursive: true });
    mkdirSync(join(linked, 'node_modules'));
    symlinkSync(resolve('.'), join(linked, 'node_modules/tminus'));

    const env = {
      TEST_CODE_CACHE: process.env.TEST_CODE_CACHE,
      PORT: '0',
      PAY_WITHIN: '4s',
      DATABASE_URL: cluster.databaseUrl,
      TMINUS_URL: cluster.api.url,
      TMINUS_API_KEY: API_KEY,
    };
    const apps = [example, linked].map((cwd) =>
      start(cwd, process.execPath, [...NODE_FLAGS, 'dist/main.js'], env),
    );
    for (const app of apps) {
      instances.push(Object.assign(app, { url: (await app.waitFor(/listening on (http\S+)/))[1] }));
    }
  }, 180_000);

  async function call(method: string, path: string, body?: object) {
    const headers = body && { 'content-type': 'application/json' };
    const response = await fetch(instances[1].url + path, {
      method,
      headers,
      body: JSON.stringify(body),
    });
    const text = await response.text();
    return text ? JSON.parse(text) : response.status;
  }

  it('has one nightly job, and a worker in each instance', async () => {
    const { items } = await cluster.api.get('/jobs?handler=purgeNotices');
    expect(items).toMatchObject([{ cron: '0 4 * * *', state: 'active', waiting: null }]);
    for (const { output } of instances) expect(output).toMatch(/Worker \S+ serves .*purgeNotices/);
  });

  it('reminds of a meeting as it is after a move, and not of a cancelled one', async () => {
    const meeting = (title: string, inMs: number) => ({
      title,
      startTime: new Date(Date.now() + 900_000 + inMs).toISOString(),
      attendees: ['ana', 'bo'],
    });
    await call('PUT', '/meetings/1', meeting('Draft', 3_600_000));
    await call('PUT', '/meetings/2', meeting('Dropped', 3_600_000));
    expect(await call('DELETE', '/meetings/2')).toBe(200);
    const moved = meeting('Review', 1000);
    await call('PUT', '/meetings/1', moved);

    const text = `Review starts at ${moved.startTime}`;
    await eventually(async () =>
      expect(await call('GET', '/meetings/1/notices')).toEqual([
        { attendee: 'ana', text },
        { attendee: 'bo', text },
      ]),
    );
    expect((await cluster.api.get('/runs?handler=remindAttendee&state=pending')).items).toEqual([]);
    const impossible = { ...moved, startTime: '2027-02-30T10:00Z' };
    expect(await call('PUT', '/meetings/3', impossible)).toMatchObject({ statusCode: 400 });
  });

  it('cancels an unpaid order and not a paid one, with the linked instance alone', async () => {
    await instances[0].stop();
    const paid = await call('POST', '/orders');
    await call('POST', `/orders/${paid.id}/pay`);
    const unpaid = await call('POST', '/orders');

    await eventually(async () => (await call('GET', `/orders/${unpaid.id}`)).state === 'cancelled');

    expect(await call('GET', `/orders/${paid.id}`)).toMatchObject({ state: 'paid' });
    const { items } = await cluster.api.get('/runs?handler=cancelUnpaidOrder&state=cancelled');
    expect(items).toMatchObject([{ payload: { orderId: paid.id }, attempt: 0 }]);
  });
});
