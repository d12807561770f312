import {
  assertAllAllowed,
  assertUnowned,
  DEFAULT_GROUP,
  findGroup,
  type JobRecord,
  type JobWriter,
  type Written,
} from '#engine';
import { BulkJobsInput, CancellationInput, JobInput, specOf } from '#features/jobs';
import type { Sql } from '#platform/database';
import { IdField, InputError, isoTime, KeyField, NameField, readInput } from '#platform/http';
import { only } from '#platform/runtime';
import type { JobName, NewJob, WrittenJob } from '#sdk/client';
import type { Transaction } from './drivers';
import { allOrNothing } from './transaction';
import { asJson, rules, writeIn } from './write-in';

export type StoredJob = Pick<
  WrittenJob,
  'id' | 'key' | 'group' | 'state' | 'nextRunAt' | 'runId' | 'result' | 'outcome'
>;

class JobAddress {
  @IdField()
  id?: string;

  @KeyField()
  key?: string;

  @NameField()
  group?: string;
}

/** Schedules and cancels as part of your transaction. If it is rolled back, nothing happened. */
export function jobsIn(transaction: Transaction): JobsInTransaction {
  return new JobsInTransaction(transaction);
}

export class JobsInTransaction {
  constructor(private readonly transaction: Transaction) {}

  /** Creates a job, or replaces the one that has its key. */
  async create(job: NewJob): Promise<StoredJob> {
    return only(
      await this.write(async (writer, sql) => {
        const specs = [specOf(readInput(JobInput, asJson(job)))];
        await assertAllAllowed(sql, specs, rules);
        return writer.put(specs);
      }),
    );
  }

  /** Up to 1,000 jobs, all or nothing. */
  createMany(jobs: readonly NewJob[]): Promise<StoredJob[]> {
    const pathOf = (index: number): string => `jobs[${index}]`;
    return this.write(async (writer, sql) => {
      const specs = readInput(BulkJobsInput, asJson({ jobs })).jobs.map(specOf);
      await assertAllAllowed(sql, specs, rules);
      return allOrNothing(sql, () => writer.put(specs, { pathOf }));
    });
  }

  /** Gives null if there is no such job, which is no reason to roll your own work back. */
  async stop(job: JobName): Promise<StoredJob | null> {
    const [stopped] = await this.write(async (writer, sql) =>
      writer.stop(await lock(writer, sql, job)),
    );
    return stopped ?? null;
  }

  /** Gives null if there is no such job, which is no reason to roll your own work back. */
  async remove(job: JobName): Promise<StoredJob | null> {
    const [removed] = await this.write(async (writer, sql) => {
      const found = await lock(writer, sql, job);
      found.forEach(assertUnowned);
      return writer.remove(found);
    });
    return removed ?? null;
  }

  /** Stops every active job that has the tag, in one group or in all. */
  stopTagged(tagged: CancellationInput): Promise<StoredJob[]> {
    return this.write(async (writer, sql) => {
      const found = await lockTagged(writer, sql, tagged);
      return writer.stop(found.filter(({ state }) => state === 'active'));
    });
  }

  /** Removes every job that has the tag, but for those that belong to an event. */
  removeTagged(tagged: CancellationInput): Promise<StoredJob[]> {
    return this.write(async (writer, sql) => {
      const found = await lockTagged(writer, sql, tagged);
      return writer.remove(found.filter(({ owner }) => owner === null));
    });
  }

  private async write(
    work: (writer: JobWriter, sql: Sql) => Promise<Written[]>,
  ): Promise<StoredJob[]> {
    return (await writeIn(this.transaction, (writer) => work(writer, writer.sql))).map(view);
  }
}

async function lock(writer: JobWriter, sql: Sql, job: JobName): Promise<JobRecord[]> {
  const { id, key, group = DEFAULT_GROUP.name } = readInput(JobAddress, addressOf(job));
  if (id !== undefined) return writer.lock({ ids: [id] });
  if (key === undefined) throw new InputError('key', 'is required');
  const found = await findGroup(sql, group);
  return found ? writer.lock({ keys: [{ groupId: found.id, key }] }) : [];
}

async function lockTagged(
  writer: JobWriter,
  sql: Sql,
  tagged: CancellationInput,
): Promise<JobRecord[]> {
  const { tag, group } = readInput(CancellationInput, tagged);
  if (group === undefined) return writer.lock({ tag });
  const found = await findGroup(sql, group);
  return found ? writer.lock({ tag, groupId: found.id }) : [];
}

/** Plain JavaScript may give an id as a number. */
function addressOf(job: JobName | number): JobAddress {
  if (typeof job === 'object') return 'id' in job ? { id: job.id } : job;
  const name = String(job);
  return name.startsWith('key:') ? { key: name.slice('key:'.length) } : { id: name };
}

function view({ job, result, outcome }: Written): StoredJob {
  const { id, key, group, state, runId } = job;
  const nextRunAt = state === 'active' ? isoTime(job.dueAt) : null;
  return { id, key, group: group.name, state, nextRunAt, runId, result, outcome };
}
