import { randomUUID } from 'node:crypto';
import { mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join, resolve } from 'node:path';
import type { INestApplication, INestApplicationContext } from '@nestjs/common';
import { Settings } from '#platform/settings';
import { type Handlers, handlersIn } from '#sdk/worker';
import { type Role, start } from '../../apps/cli/src/start';
import { Api } from './api';
import { createDatabase, createInstalledDatabase, dropDatabase, queryOften } from './database';
import { NODE_FLAGS } from './node-flags.cjs';
import { Program } from './program';
import { handlersRecordingIn } from './recording-handlers.cjs';
import { TestRedis } from './redis';

export const COMMAND = resolve('dist/apps/cli/src/main.js');
export const HANDLERS = resolve('test/support/handlers.cjs');
export const API_KEY = 'test-key-for-a-loopback-server';
export const SECRET_KEY = '5e'.repeat(32);

type Environment = Record<string, string | undefined>;

export interface ClusterOptions {
  redis?: boolean;
  /** For tests of a first start. Otherwise the database has its schemas and the user `admin`. */
  empty?: boolean;
  env?: Environment;
}

/** Admins and workers on the real time and a database of their own. */
export class Cluster {
  readonly folder = mkdtempSync(join(tmpdir(), 'tminus-cluster-'));
  /** The API of the admin that was started last. */
  api: Api;
  databaseUrl: string;
  redis: TestRedis | undefined;
  private env: Environment;
  /** The one that `open` made. A test may give `databaseUrl` another. */
  private ownDatabaseUrl: string | undefined;
  private readonly programs: Program[] = [];
  private readonly hosted: INestApplicationContext[] = [];
  private readonly recordFile = join(this.folder, 'record.jsonl');
  /** Those of the file that have been read so far. */
  private readonly entries = [];

  constructor(private readonly nodeFlags: string[] = []) {}

  async open({ redis = false, empty = false, env = {} }: ClusterOptions = {}): Promise<this> {
    writeFileSync(this.recordFile, '');
    this.databaseUrl = this.ownDatabaseUrl = await (empty
      ? createDatabase()
      : createInstalledDatabase(env.TMINUS_ADMIN_PASSWORD));
    this.redis = redis ? await TestRedis.start() : undefined;
    this.env = {
      PATH: process.env.PATH,
      TZ: process.env.TZ,
      DATABASE_URL: this.databaseUrl,
      REDIS_URL: this.redis?.url,
      TMINUS_PORT: '0',
      TMINUS_API_KEY: API_KEY,
      TMINUS_SECRET_KEY: SECRET_KEY,
      TMINUS_DATA_DIR: join(this.folder, 'data'),
      TEST_RECORD_FILE: this.recordFile,
      TEST_CODE_CACHE: process.env.TEST_CODE_CACHE,
      ...env,
    };
    return this;
  }

  /** The test handlers, for `host`. */
  get handlers() {
    return handlersRecordingIn(this.recordFile);
  }

  /**
   * Starts what that command would, inside the test's own process and at a fraction of the cost.
   * A test that signals tminus, or reads its output, needs `up`, `admin` or `worker` instead.
   */
  async host(role: Role, env: Environment = {}, handlers: Handlers = this.handlers): Promise<Api> {
    const settings = new Settings({ ...this.env, TMINUS_SHUTDOWN_GRACE: '0s', ...env });
    const { app } = await start(role, settings, handlersIn(handlers));
    this.hosted.push(app);
    if (role !== 'worker') this.api = new Api(await (app as INestApplication).getUrl(), API_KEY);
    return this.api;
  }

  /** Runs the tminus command from the build, without waiting for anything. */
  spawn(args: string[], env: Environment = {}): Program {
    const program = new Program(process.execPath, [...this.nodeFlags, COMMAND, ...args], {
      env: { ...this.env, ...env },
    });
    this.programs.push(program);
    return program;
  }

  up(env: Environment = {}, handlers = HANDLERS) {
    return this.listening(this.spawn(['up', '--handlers', handlers], env));
  }

  admin(env: Environment = {}) {
    return this.listening(this.spawn(['admin'], env));
  }

  async worker(env: Environment = {}, handlers = HANDLERS): Promise<Program> {
    const program = this.spawn(['worker', '--handlers', handlers], env);
    await program.waitFor(/Worker \S+ serves/);
    return program;
  }

  /** A worker without the database, which calls the admin that was started last. */
  async httpWorker(): Promise<Program> {
    const { TEST_RECORD_FILE } = this.env;
    const env = { TEST_RECORD_FILE, TMINUS_URL: this.api.url, TMINUS_API_KEY: API_KEY };
    const program = new Program(process.execPath, ['test/support/http-worker.cjs'], { env });
    this.programs.push(program);
    await program.waitFor(/has started/);
    return program;
  }

  sql(text: string, values?: unknown[]) {
    return queryOften(this.databaseUrl, text, values);
  }

  /** With `gate` in its payload, a test handler goes on running until `release` is called. */
  newGate() {
    const gate = join(this.folder, `gate-${randomUUID()}`);
    return { gate, release: () => writeFileSync(gate, '') };
  }

  /** What the test handlers have recorded, of one job or of all. */
  recorded(job?: { id: string }, event = 'start') {
    const lines = readFileSync(this.recordFile, 'utf8').split('\n');
    for (const line of lines.slice(this.entries.length, -1)) this.entries.push(JSON.parse(line));
    return this.entries.filter(
      (entry) => entry.event === event && (!job || entry.jobId === job.id),
    );
  }

  /** Shuts down all that `host` has started. */
  async stopHosted(): Promise<void> {
    await Promise.all(this.hosted.splice(0).map((app) => app.close()));
  }

  async close(): Promise<void> {
    await Promise.all(this.programs.map((program) => program.stop('SIGKILL')));
    await this.stopHosted();
    await this.redis?.kill();
    // Left to the end of the run, their files take ten seconds to remove.
    if (this.ownDatabaseUrl) await dropDatabase(this.ownDatabaseUrl);
    rmSync(this.folder, { recursive: true, force: true });
  }

  private async listening(program: Program) {
    const [, url] = await program.waitFor(/listening on (http\S+)/);
    this.api = new Api(url, API_KEY);
    return Object.assign(program, { api: this.api });
  }
}

/** A cluster for the tests of one `describe` or file. Nothing runs until a test starts it. */
export function useCluster(options: ClusterOptions = {}): Cluster {
  const cluster = new Cluster(NODE_FLAGS);
  beforeAll(() => cluster.open(options));
  afterAll(() => cluster.close());
  return cluster;
}

/** Like `useCluster`, with an admin and a worker running in the test's process. */
export function useTminus(options: ClusterOptions = {}): Cluster {
  const cluster = useCluster(options);
  beforeAll(() => cluster.host('up'));
  return cluster;
}
