import { setTimeout as sleep } from 'node:timers/promises';
import type { Payload } from './probe.ts';
import { endAllProcesses } from './processes.ts';
import type { Subject } from './subjects/subject.ts';

const BATCH_SIZE = 1000;
const GIVE_UP_MS = 180_000;

/** When the jobs of a workload are due, as milliseconds after the first. */
export interface Shape {
  count: number;
  offsetOf: (n: number) => number;
  /** Time to store the jobs in. */
  leadMs: number;
  sleepMs?: number;
}

export const STEADY: Shape = { count: 2000, offsetOf: (n) => n * 5, leadMs: 2500 };
export const BURST: Shape = { count: 20_000, offsetOf: () => 0, leadMs: 4000 };
export const SPREAD: Shape = { count: 20_000, offsetOf: (n) => n % 2000, leadMs: 4000 };

export function percentile(values: readonly number[], fraction: number): number {
  const sorted = values.toSorted((a, b) => a - b);
  return sorted[Math.max(0, Math.ceil(fraction * sorted.length) - 1)] ?? NaN;
}

/** Calls `act` with each number below `count`, `width` calls at a time. */
export async function inParallel(
  count: number,
  width: number,
  act: (index: number) => Promise<unknown>,
): Promise<void> {
  let next = 0;
  const lane = async (): Promise<void> => {
    while (next < count) await act(next++);
  };
  await Promise.all(Array.from({ length: width }, lane));
}

/** Stores jobs in batches of 1,000, four batches at a time, and gives the jobs stored per second. */
export async function store(subject: Subject, jobs: readonly Payload[]): Promise<number> {
  const began = performance.now();
  await inParallel(Math.ceil(jobs.length / BATCH_SIZE), 4, (batch) =>
    subject.add(jobs.slice(batch * BATCH_SIZE, (batch + 1) * BATCH_SIZE)),
  );
  return jobs.length / ((performance.now() - began) / 1000);
}

export function jobsOf({ count, offsetOf, sleepMs }: Shape, first: number): Payload[] {
  return Array.from({ length: count }, (_, n) => ({ n, due: first + offsetOf(n), sleepMs }));
}

/** Waits for `count` starts, checks that each job started exactly once, and gives their lateness. */
export async function collect({ workers }: Subject, count: number): Promise<number[]> {
  const deadline = Date.now() + GIVE_UP_MS;
  const started = async (): Promise<number> =>
    (await Promise.all(workers.map((worker) => worker.ask('count')))).reduce((a, b) => a + b);
  while ((await started()) < count && Date.now() < deadline) await sleep(250);
  // Time for a double to show, and for the last results to be written.
  await sleep(1200);

  const starts = await Promise.all(workers.map((worker) => worker.ask('starts')));
  const numbers = starts.flatMap((each) => each.numbers);
  const distinct = new Set(numbers).size;
  if (numbers.length !== count || distinct !== count) {
    throw new Error(`Of ${count} jobs, ${distinct} started, ${numbers.length} times in all`);
  }
  return starts.flatMap((each) => each.lateness);
}

export async function lateness(subject: Subject, shape: Shape): Promise<number[]> {
  const first = Date.now() + shape.leadMs;
  await store(subject, jobsOf(shape, first));
  await subject.prepare?.();
  if (Date.now() > first) throw new Error('Storing the jobs took longer than their lead time');
  await sleep(first + shape.offsetOf(shape.count - 1) - Date.now());
  return collect(subject, shape.count);
}

/** Lets connections open and code get compiled, as in a process that has been up for a while. */
export async function warmUp(subject: Subject): Promise<void> {
  await store(
    subject,
    jobsOf({ ...SPREAD, count: 3000, offsetOf: (n) => n % 500 }, Date.now() + 500),
  );
  await collect(subject, 3000);
}

export async function using<Started extends Subject, Result>(
  starting: Promise<Started>,
  use: (subject: Started) => Promise<Result>,
): Promise<Result> {
  const subject = await starting;
  try {
    return await use(subject);
  } finally {
    await subject.close();
    await endAllProcesses();
  }
}
