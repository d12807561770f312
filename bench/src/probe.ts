/** Loaded into every measured process. It holds the one handler that all subjects run. */
import { setTimeout as sleep } from 'node:timers/promises';

export interface Payload {
  /** The job's number in its workload. */
  n: number;
  due: number;
  sleepMs?: number;
}

export interface Answers {
  count: number;
  /** The starts since this was last asked. */
  starts: { numbers: number[]; lateness: number[] };
  cpuMs: number;
  /** After a garbage collection. */
  megabytes: { resident: number; heap: number };
}

let starts: Answers['starts'] = { numbers: [], lateness: [] };

export function work({ n, due, sleepMs }: Payload): Promise<void> | undefined {
  starts.lateness.push(Date.now() - due);
  starts.numbers.push(n);
  return sleepMs ? sleep(sleepMs) : undefined;
}

const answers: { [Question in keyof Answers]: () => Answers[Question] } = {
  count: () => starts.numbers.length,
  starts() {
    const taken = starts;
    starts = { numbers: [], lateness: [] };
    return taken;
  },
  cpuMs() {
    const { user, system } = process.cpuUsage();
    return (user + system) / 1000;
  },
  megabytes() {
    globalThis.gc?.();
    const { rss, heapUsed } = process.memoryUsage();
    return { resident: rss / 2 ** 20, heap: heapUsed / 2 ** 20 };
  },
};

process.on('message', (question: keyof Answers) => process.send?.(answers[question]()));
process.on('disconnect', () => process.exit(1));
