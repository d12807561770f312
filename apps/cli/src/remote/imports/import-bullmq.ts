import type { Redis } from 'ioredis';
import type { ImportResult, ImportResults } from '#features/imports';
import type { TminusClient } from '#sdk/client';
import {
  type BullmqOptions,
  type Candidate,
  delayedJobOf,
  nextJobIdOf,
  Removed,
  schedulerOf,
  Unfit,
} from './bullmq-jobs';
import { BullmqQueue, dueAtOf, findHolds, findQueues, type Member } from './bullmq-queue';
import { type Outcome, refusal, type Report } from './report';

/** So many of the largest payloads fit in a request. */
const BATCH_SIZE = 50;

/** `signal` stops it between two batches, when it holds no job. */
export async function importBullmq(
  tminus: TminusClient,
  redis: Redis,
  options: BullmqOptions,
  signal?: AbortSignal,
): Promise<Report> {
  const { apply = false, prefix, handler } = options;
  const found = await findQueues(redis, prefix);
  const missing = options.queue?.find((name) => !found.includes(name));
  if (found.length === 0 || missing !== undefined) {
    const what = missing === undefined ? 'queue' : `queue "${missing}"`;
    throw new Error(`This Redis has no ${what} with the prefix "${prefix}"`);
  }
  const queues = [...new Set(options.queue ?? found)];
  const holder = holderOf(options);
  const other = (await findHolds(redis, prefix)).find(
    (hold) => queues.includes(hold.queue) && hold.holder !== holder,
  );
  if (other) {
    const given = other.holder || 'no --group, --handler or --time-zone';
    throw new Error(
      `An unfinished import holds jobs of "${other.queue}", and may have stored them; repeat it first, with ${given}`,
    );
  }
  if (!handler) {
    const handBack = { prefix, queues };
    await tminus.imports.take({ dryRun: true, group: options.group, handBack, items: [] });
  }

  let items: Outcome[] = [];
  for (const name of queues) {
    const queue = new BullmqQueue(redis, prefix, name, holder);
    items = items.concat(await new QueueImport(tminus, queue, options).run(signal));
  }
  const notes = [
    `What is taken ${apply ? 'has left' : 'will leave'} BullMQ, and what is refused stays there.`,
    ...(handler ? [] : ['When due, a job goes back to its queue.']),
  ];
  return { apply, items, notes };
}

/** The options that decide where a job goes, and whether it can. With others, it could go twice. */
function holderOf({ group, handler, timeZone }: BullmqOptions): string {
  return Object.entries({ group, handler, 'time-zone': timeZone })
    .flatMap(([name, value]) => (value ? `--${name} ${value}` : []))
    .join(' ');
}

/**
 * Moves each job in three steps: it is held in Redis, stored in tminus, and deleted from Redis. So it
 * can never fire in both, and after a failure at any point the next import finishes the move.
 */
class QueueImport {
  private readonly outcomes: Outcome[] = [];

  constructor(
    private readonly tminus: TminusClient,
    private readonly queue: BullmqQueue,
    private readonly options: BullmqOptions,
  ) {}

  async run(signal?: AbortSignal): Promise<Outcome[]> {
    const { queue, options } = this;
    const delayed = await queue.members('delayed');
    const schedulers = await queue.members('repeat');
    // A scheduler's next job goes with it or stays with it. Its id ends in the scheduler's score.
    const nextTimes = new Set(schedulers.map(({ score }) => score));
    const isNextJob = ({ id }: Member): boolean =>
      id.startsWith('repeat:') && nextTimes.has(id.replace(/.*:/s, ''));
    const members = [...schedulers, ...delayed.filter((one) => !isNextJob(one))];
    const nextJobs = await this.byPlainId(delayed.filter(isNextJob));

    for (let start = 0; start < members.length; start += BATCH_SIZE) {
      if (signal?.aborted) throw new Error('Stopped; repeat the import to move the rest');
      const read = members
        .slice(start, start + BATCH_SIZE)
        .map((member) =>
          this.read(
            member,
            member.set === 'repeat' ? nextJobs.get(nextJobIdOf(member)) : undefined,
          ),
        );
      const accepted = await this.check((await Promise.all(read)).flat());
      if (options.apply) await this.move(accepted);
    }
    return this.outcomes;
  }

  /** If a repeatable job's key has colons, BullMQ 5 puts a hash in its place in the next job's id. */
  private async byPlainId(nextJobs: Member[]): Promise<Map<string, Member>> {
    const entries = nextJobs.map(async (job) => {
      const id = await this.queue.schedulerIdOf(job.id);
      const score = job.id.replace(/.*:/s, '');
      return [id === null ? job.id : nextJobIdOf({ set: 'repeat', id, score }), job] as const;
    });
    return new Map(await Promise.all(entries));
  }

  /** Gives nothing for one that is unfit. `next` is a scheduler's next job, if that is delayed. */
  private async read(member: Member, next: Member | undefined): Promise<Candidate[]> {
    const { queue, options } = this;
    const isJob = member.set === 'delayed';
    const source = `${queue.name} ${isJob ? 'job' : 'scheduler'} ${member.id}`;
    const members: Candidate['members'] = next ? [member, next] : [member];
    try {
      const converted = await (isJob
        ? delayedJobOf(queue, member, options)
        : schedulerOf(queue, member, next, options));
      return [{ ...converted, source, members }];
    } catch (error) {
      if (!(error instanceof Unfit || error instanceof SyntaxError)) throw error;
      // If it was removed while it was held, putting it back would give a worker an empty job.
      if (error instanceof Removed && options.apply) await queue.forgetHeld(member);
      await this.refuse({ source, members }, error.message);
      return [];
    }
  }

  /** Gives those that tminus would take. In a dry run, that is their outcome. */
  private async check(candidates: Candidate[]): Promise<Candidate[]> {
    const { items, now } = await this.send(candidates, true);
    const accepted: Candidate[] = [];
    for (const [index, candidate] of candidates.entries()) {
      const result = items[index] as ImportResult;
      const obstacle = obstacleTo(candidate, result, Date.parse(now));
      if (obstacle) await this.refuse(candidate, obstacle);
      else if (this.options.apply) accepted.push(candidate);
      else this.record(candidate, result);
    }
    return accepted;
  }

  private async move(candidates: Candidate[]): Promise<void> {
    const { queue } = this;
    const isHeld = await Promise.all(candidates.map(({ members }) => queue.hold(members)));
    const held = candidates.filter((_, index) => isHeld[index]);
    for (const { source } of candidates.filter((_, index) => !isHeld[index])) {
      this.outcomes.push(refusal(source, 'it came due or was changed meanwhile'));
    }

    const { items, now } = await this.send(held, false).catch((error: unknown) => {
      const waiting = `${held.length} jobs of "${queue.name}" are held, and fire nowhere`;
      throw new Error(`${waiting} until you repeat the import: ${(error as Error).message}`);
    });
    const finish = async (candidate: Candidate, index: number): Promise<void> => {
      const result = items[index] as ImportResult;
      if (result.result === 'refused') return this.refuse(candidate, result.detail ?? '');
      const [member, next] = candidate.members;
      // The schedule in tminus begins now, so an occurrence that is overdue is still BullMQ's to run.
      const isOverdue = next && result.result === 'created' && dueAtOf(next) <= Date.parse(now);
      if (isOverdue) await queue.putBack([next]);
      await queue.drop(isOverdue ? [member] : candidate.members);
      this.record(candidate, result);
    };
    await Promise.all(held.map(finish));
  }

  private send(candidates: Candidate[], dryRun: boolean): Promise<ImportResults> {
    const items = candidates.map(({ origin, revision, job }) => ({ origin, revision, job }));
    return this.tminus.imports.take({ dryRun, group: this.options.group, items });
  }

  private async refuse(
    { source, members }: Pick<Candidate, 'source' | 'members'>,
    detail: string,
  ): Promise<void> {
    if (this.options.apply) await this.queue.putBack(members);
    this.outcomes.push(refusal(source, detail));
  }

  private record({ source, job, notes }: Candidate, result: ImportResult): void {
    this.outcomes.push({ source, key: job.key ?? null, ...result, notes });
  }
}

function obstacleTo({ members }: Candidate, result: ImportResult, now: number): string | null {
  const [member, next] = members;
  if (member.set === 'repeat' && result.result === 'gone') {
    return 'it was imported before, and its job has been removed since';
  }
  // A pattern with no zone is read in that of the app's host, which Redis does not know.
  const dueAt = next && dueAtOf(next) > now ? new Date(dueAtOf(next)).toISOString() : undefined;
  if (dueAt && result.nextRunAt && result.nextRunAt !== dueAt) {
    return `BullMQ fires it next at ${dueAt}, but tminus would at ${result.nextRunAt}; check --time-zone`;
  }
  return result.detail;
}
