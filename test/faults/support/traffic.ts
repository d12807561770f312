import { randomUUID } from 'node:crypto';
import { type Api, type Cluster, eventually, type Program, sleep } from '../../support';
import { check, type Crash, type Occurrence } from './checker';

/** `npm run test:faults` makes every phase longer, and adds the scenarios that take minutes. */
export const IS_LONG = process.env.FAULTS === 'long';
export const SEED = Number(process.env.FAULT_SEED ?? 1);

const CLIENTS = IS_LONG ? 40 : 8;
const MAX_JOBS = 20_000;
const MAX_MS = 10 * 60_000;
const STARTS_PER_PHASE = IS_LONG ? 400 : 15;

export function seededRandom(seed: number) {
  let state = (seed * 2_654_435_761) % 2_147_483_647 || 1;
  return () => (state = (state * 48_271) % 2_147_483_647) / 2_147_483_647;
}

/** A steady stream of creates, moves, stops and removes, many of them aimed at the due time itself. */
export class Traffic {
  readonly occurrences: Occurrence[] = [];
  readonly crashes: Crash[] = [];
  /** The statuses of calls that had to be repeated; 0 stands for no answer. */
  readonly refusals: number[] = [];
  /** What those refusals said. */
  readonly causes = new Set<string>();
  private readonly name = `traffic-${randomUUID().slice(0, 8)}`;
  private readonly deadline = Date.now() + MAX_MS;
  private readonly clients: Promise<void>[];
  private readonly acknowledgedAt = new Map<string, number>();
  private isStopping = false;
  private isAborted = false;

  constructor(
    private readonly cluster: Cluster,
    private readonly admins: () => Api[] = () => [cluster.api],
  ) {
    this.clients = Array.from({ length: CLIENTS }, (_, index) => this.client(index));
    for (const client of this.clients) client.catch(() => {});
  }

  /** Waits until a number of jobs that are created from now on have started. */
  async flows(): Promise<void> {
    const known = new Set(this.occurrences.map(({ key }) => key));
    const started = () => this.starts().filter(({ key }) => !known.has(key)).length;
    await eventually(() => started() >= STARTS_PER_PHASE, 60_000);
  }

  /** Waits until one call of each kind has been acknowledged. */
  async takesEveryCall(): Promise<void> {
    const key = randomUUID();
    const call = (method: string, path: string, body?: unknown) =>
      this.call(method, path, body, () => 0);
    await call('POST', '/jobs', { handler: 'work', key, schedule: { delay: '3m' } });
    await call('PATCH', `/jobs/key:${key}`, { schedule: { delay: '4m' } });
    await call('POST', `/jobs/key:${key}/stop`);
    await call('DELETE', `/jobs/key:${key}`);
  }

  async crash(program: Program): Promise<void> {
    this.crashes.push({ pid: program.child.pid, at: Date.now() });
    await program.stop('SIGKILL');
  }

  /** A claim that has committed may have lost its answer. That allows no repeat: no process dies. */
  expectLostAnswers(): void {
    this.crashes.push({ pid: 0, at: Date.now() });
  }

  /** Ends the stream, waits for every run to end, and gives the broken promises and the lateness. */
  async verdict(title: string) {
    this.isStopping = true;
    await Promise.all(this.clients);
    const open = 'SELECT FROM tminus.runs WHERE finished_at IS NULL AND starts_with(key, $1)';
    await eventually(async () => (await this.cluster.sql(open, [this.name])).length === 0, 60_000);

    await this.noteGivenBack();
    const starts = this.starts();
    const faults = check(this.occurrences, starts, this.crashes);
    const latestMs = starts.reduce((worst, start) => Math.max(worst, this.latenessOf(start)), 0);
    if (IS_LONG) {
      const withdrawn = this.occurrences.filter((each) => each.withdrawn).length;
      const repeats = starts.length - new Set(starts.map(({ id }) => id)).size;
      const figures = {
        acknowledged: this.occurrences.length,
        withdrawn,
        starts: starts.length,
        repeats,
        latestMs,
      };
      process.stdout.write(`${title}: ${JSON.stringify({ ...figures, faults: faults.length })}\n`);
    }
    return { faults, latestMs };
  }

  /** For a test that has failed half-way. */
  abort(): void {
    this.isStopping = this.isAborted = true;
  }

  starts() {
    return this.cluster.recorded().filter(({ key }) => key?.startsWith(this.name));
  }

  /** A run that a worker claimed ahead shows as running. Withdrawn and then given back, it is cancelled. */
  private async noteGivenBack(): Promise<void> {
    const unstarted = await this.cluster.sql(
      `SELECT key, due_at FROM tminus.runs_view
       WHERE state = 'cancelled' AND attempt = 0 AND starts_with(key, $1)`,
      [this.name],
    );
    const names = new Set(unstarted.map(({ key, due_at }) => `${key} ${due_at.getTime()}`));
    for (const { key, dueAt, withdrawn } of this.occurrences) {
      if (withdrawn?.outcome === 'running' && names.has(`${key} ${dueAt}`))
        withdrawn.outcome = 'cancelled';
    }
  }

  /** A job that was acknowledged after its time is late only from then. */
  private latenessOf({ key, dueAt, at }): number {
    return at - Math.max(dueAt, this.acknowledgedAt.get(`${key} ${dueAt}`) ?? 0);
  }

  private acknowledge(occurrence: Occurrence): void {
    this.occurrences.push(occurrence);
    this.acknowledgedAt.set(`${occurrence.key} ${occurrence.dueAt}`, Date.now());
  }

  private async client(index: number): Promise<void> {
    const random = seededRandom(SEED * 1000 + index);
    for (
      let count = 0;
      count < MAX_JOBS / CLIENTS && !this.isStopping && Date.now() < this.deadline;
      count++
    ) {
      await this.oneJob(`${this.name}-${index}-${count}`, random);
      await sleep(random() * 200);
    }
  }

  private async oneJob(key: string, random: () => number): Promise<void> {
    const at = Date.now() + Math.ceil(random() * 1000);
    const payload = { sleepMs: Math.ceil(random() * 300) };
    await this.call('POST', '/jobs', { handler: 'work', key, payload, schedule: { at } }, random);
    const occurrence: Occurrence = { key, dueAt: at };
    this.acknowledge(occurrence);

    const choice = random();
    if (choice < 0.55) return;
    await sleep(
      Math.max(0, at - Date.now() + (random() < 0.7 ? random() * 60 - 40 : random() * 800 - 400)),
    );
    const path = `/jobs/key:${key}`;
    const movedTo = Math.max(at, Date.now()) + Math.ceil(random() * 1000);
    const { outcome } = await (choice < 0.7
      ? this.call('PATCH', path, { schedule: { at: movedTo } }, random)
      : choice < 0.85
        ? this.call('POST', `${path}/stop`, undefined, random)
        : this.call('DELETE', path, undefined, random));
    occurrence.withdrawn = { at: Date.now(), outcome };
    if (choice < 0.7) this.acknowledge({ key, dueAt: movedTo });
  }

  /** Repeats a call, as a client would, until some admin acknowledges it. */
  private async call(method: string, path: string, body: unknown, random: () => number) {
    // A keyed create is safe to repeat by itself.
    const headers = path === '/jobs' ? {} : { 'idempotency-key': randomUUID() };
    for (
      let turn = Math.floor(random() * 10);
      !this.isAborted && Date.now() < this.deadline;
      turn++
    ) {
      const admins = this.admins();
      const answer = await admins[turn % admins.length]
        .send(method, path, body, headers)
        .catch(() => undefined);
      if (answer?.status < 300) return answer.body;
      if (answer && answer.status !== 503) throw new Error(`${method} ${path}: ${answer.text}`);
      this.refusals.push(answer?.status ?? 0);
      this.causes.add(answer?.body.detail ?? 'No answer');
      await sleep(200);
    }
    throw new Error(`${method} ${path} was never acknowledged`);
  }
}

/** Starts a stream that is ended with the test, however the test ends. */
export function useTraffic(cluster: Cluster) {
  let traffic: Traffic | undefined;
  afterEach(() => traffic?.abort());
  return (admins?: () => Api[]) => (traffic = new Traffic(cluster, admins));
}
