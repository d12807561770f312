import type { ChildProcess } from 'node:child_process';
import fs from 'node:fs';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { Logger } from '@nestjs/common';
import { DatabaseError, Pool } from 'pg';
import { describeError, Routine, StartupError } from '#platform/runtime';
import { Cluster } from './cluster';

const SUPERVISOR = 'tminus-supervisor';
const IS_LAST = `
  SELECT WHERE CASE WHEN NOT EXISTS (SELECT FROM pg_stat_activity WHERE application_name = '${SUPERVISOR}')
    THEN pg_try_advisory_lock(hashtext('${SUPERVISOR}')) END`;
const CANNOT_CONNECT_NOW = '57P03';
const POLL_MS = 100;
/** After a kill -9, the old server takes a moment to let go of the cluster. */
const MAX_LAUNCHES = 50;
const SHUTDOWN_WAIT_MS = 30_000;

/**
 * A PostgreSQL server in the data folder that no other user can reach. Every process that opens it
 * keeps it running, and the last one to close it shuts it down.
 */
export class PrivatePostgres {
  readonly url: string;
  private readonly probe: Pool;
  private readonly supervisor = new Routine(PrivatePostgres.name, () => this.ensureRunning());

  private constructor(private readonly cluster: Cluster) {
    this.url = cluster.url();
    this.probe = new Pool({
      connectionString: this.url,
      application_name: SUPERVISOR,
      max: 1,
      idleTimeoutMillis: 0,
    }).on('error', () => void this.supervisor.tick());
  }

  static existsIn(dataDir: string): boolean {
    return new Cluster(dataDir).exists;
  }

  /** Creates the server if need be, and starts it or adopts the one that is running. */
  static async open(dataDir: string): Promise<PrivatePostgres> {
    const cluster = new Cluster(dataDir);
    if (!cluster.exists) {
      new Logger(PrivatePostgres.name).log(`Creating a private PostgreSQL in ${dataDir}`);
      makeDataFolder(dataDir);
      await cluster.create();
    }
    const postgres = new PrivatePostgres(cluster);
    await postgres.ensureRunning();
    postgres.supervisor.every(1000);
    return postgres;
  }

  async close(): Promise<void> {
    await this.supervisor.stop();
    const isLast = await this.leave().catch(() => false);
    if (isLast) process.kill(this.cluster.serverPid(), 'SIGINT');
    await this.probe.end();
    if (!isLast) return;

    for (let waited = 0; this.cluster.isLocked && waited < SHUTDOWN_WAIT_MS; waited += POLL_MS) {
      await sleep(POLL_MS);
    }
  }

  /** Each steps down before it looks, so that of two that leave together, one is the last. */
  private async leave(): Promise<boolean> {
    await this.probe.query("SET application_name = ''");
    return (await this.probe.query(IS_LAST)).rowCount === 1;
  }

  /** PostgreSQL's own lock file makes a needless launch harmless. */
  private async ensureRunning(): Promise<void> {
    let server: ChildProcess | undefined;
    let launches = 0;
    for (let state = await this.state(); state !== 'up'; state = await this.state()) {
      const isLaunching = server?.exitCode === null && server.signalCode === null;
      if (state === 'down' && !isLaunching) {
        if (launches++ === MAX_LAUNCHES) {
          throw new StartupError(`PostgreSQL does not start; see ${this.cluster.logFile}`);
        }
        server = this.cluster.launch().on('error', () => (server = undefined));
        server.unref();
      }
      await sleep(POLL_MS);
    }
  }

  private async state(): Promise<'up' | 'recovering' | 'down'> {
    try {
      await this.probe.query('SELECT');
      return 'up';
    } catch (error) {
      const isRecovering = error instanceof DatabaseError && error.code === CANNOT_CONNECT_NOW;
      return isRecovering ? 'recovering' : 'down';
    }
  }
}

function makeDataFolder(dataDir: string): void {
  try {
    const isNew = fs.mkdirSync(dataDir, { recursive: true, mode: 0o711 }) !== undefined;
    fs.accessSync(dataDir, fs.constants.W_OK);
    if (isNew) fs.writeFileSync(join(dataDir, '.gitignore'), '*\n');
  } catch (error) {
    throw new StartupError(`TMINUS_DATA_DIR: ${describeError(error)}`);
  }
}
