import { type ChildProcess, spawn, type SpawnOptions } from 'node:child_process';
import { once } from 'node:events';
import { eventually } from './wait';

/** A child process whose output can be waited for. */
export class Program {
  output = '';
  readonly child: ChildProcess;
  /** The exit code, or null after a signal. */
  readonly exited: Promise<number | null>;
  private hasExited = false;

  constructor(command: string, args: string[], options: SpawnOptions = {}) {
    this.child = spawn(command, args, { ...options, stdio: ['ignore', 'pipe', 'pipe'] });
    for (const stream of [this.child.stdout, this.child.stderr]) {
      stream.setEncoding('utf8').on('data', (text) => (this.output += text));
    }
    this.exited = once(this.child, 'close').then(([code]) => {
      this.hasExited = true;
      return code;
    });
  }

  async waitFor(pattern: RegExp): Promise<RegExpExecArray> {
    await eventually(() => {
      if (pattern.test(this.output) || this.hasExited) return;
      throw new Error(`The process is alive and has not printed ${pattern}:\n${this.output}`);
    });
    const match = pattern.exec(this.output);
    if (!match) throw new Error(`The process ended without printing ${pattern}:\n${this.output}`);
    return match;
  }

  stop(signal: NodeJS.Signals = 'SIGTERM'): Promise<number | null> {
    this.child.kill(signal);
    return this.exited;
  }
}
