import { execFileSync } from 'node:child_process';
import { tmpdir } from 'node:os';
import { delimiter, resolve } from 'node:path';
import { freePort } from './ports';
import { Program } from './program';

/** The set-up script may have put Redis in one of its own folders. */
const PATH = [process.env.PATH, resolve('.tools/bin'), '/opt/tminus-tools/bin'].join(delimiter);

/** A real Redis that keeps nothing on disk. */
export class TestRedis {
  private program: Program;

  constructor(readonly port: number) {}

  static async start(): Promise<TestRedis> {
    const redis = new TestRedis(await freePort());
    await redis.start();
    return redis;
  }

  get url(): string {
    return `redis://127.0.0.1:${this.port}`;
  }

  start(...options: string[]): Promise<void> {
    return this.launch(['--save', '', ...options], /Ready to accept connections/);
  }

  startSentinel(configFile: string): Promise<void> {
    return this.launch([configFile, '--sentinel'], /\+monitor master/);
  }

  command(...words: string[]): string {
    const args = ['-p', `${this.port}`, ...words];
    return execFileSync('redis-cli', args, { env: { PATH }, encoding: 'utf8' }).trim();
  }

  async kill(): Promise<void> {
    await this.program?.stop('SIGKILL');
  }

  private async launch(options: string[], ready: RegExp): Promise<void> {
    const args = [...options, '--port', `${this.port}`, '--bind', '127.0.0.1'];
    this.program = new Program('redis-server', args, { cwd: tmpdir(), env: { PATH } });
    await this.program.waitFor(ready);
  }
}
