import { STATUS_CODES } from 'node:http';
import { ConflictException, HttpException } from '@nestjs/common';
import { IdField, InputError, isoTime, KeyField, NameField, readInput, underField } from '#api';
import { type JobName, type NewJob, TminusError, type WrittenJob } from '#client';
import type { Sql } from '#database';
import { HTTP_HANDLER, redactHttpPayload, restoreHttpPayload } from '#delivery';
import { DEFAULT_GROUP, ensureGroup, findGroup } from '#groups';
import {
  BulkJobsInput,
  draftJob,
  type JobDraft,
  JobInput,
  type JobRecord,
  JobWriter,
  restorePayload,
  type Written,
} from '#jobs';
import { parseExact, stringifyJson } from '#json';
import { PayloadRules } from '#runs';
import { Settings } from '#settings';
import { armOnCommit } from '#timers';
import { allOrNothing, enter, type Transaction } from './transaction';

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

/** A webhook's secrets stay out of its job's search text, and are not overwritten by their masks. */
const rules = new PayloadRules();
rules.register(HTTP_HANDLER, { redact: redactHttpPayload, restore: restoreHttpPayload });

/** Schedules and cancels as part of your transaction. If it is rolled back, nothing happened. */
export function jobsIn(transaction: Transaction): JobsInTransaction {
  return new JobsInTransaction(transaction);
}

export class JobsInTransaction {
  constructor(private readonly transaction: Transaction) {}

  /** Creates a job, or replaces the one that has its key. */
  async create(job: NewJob): Promise<StoredJob> {
    const [stored] = await this.write(async (writer, sql) => {
      const input = readInput(JobInput, asJson(job));
      return writer.put(await draftAll(sql, [input], writer.now, () => ''));
    });
    return stored as StoredJob;
  }

  /** Up to 1,000 jobs, all or nothing. */
  createMany(jobs: readonly NewJob[]): Promise<StoredJob[]> {
    const pathOf = (index: number): string => `jobs[${index}]`;
    return this.write(async (writer, sql) => {
      const inputs = readInput(BulkJobsInput, asJson({ jobs })).jobs;
      const drafts = await draftAll(sql, inputs, writer.now, pathOf);
      return allOrNothing(sql, () => writer.put(drafts, pathOf));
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
      for (const { id, owner } of found) {
        if (owner) throw new ConflictException(`Job ${id} belongs to ${owner}; change that`);
      }
      return writer.remove(found);
    });
    return removed ?? null;
  }

  private async write(
    work: (writer: JobWriter, sql: Sql) => Promise<Written[]>,
  ): Promise<StoredJob[]> {
    const { sql, now } = await enter(this.transaction);
    const writer = new JobWriter(sql, now);
    const written = await work(writer, sql).catch((error: unknown) => {
      throw asTheClientWould(error);
    });
    await armOnCommit(sql, writer.wakeUps);
    return written.map(view);
  }
}

/** Takes the way that a request takes, so that Dates and big integers mean what they mean there. */
function asJson(value: unknown): unknown {
  return parseExact(stringifyJson(value));
}

async function draftAll(
  sql: Sql,
  inputs: readonly JobInput[],
  now: number,
  pathOf: (index: number) => string,
): Promise<JobDraft[]> {
  const defaultZone = new Settings({ TMINUS_TIME_ZONE: process.env.TMINUS_TIME_ZONE }).timeZone;
  const groups = new Map([[DEFAULT_GROUP.name, DEFAULT_GROUP]]);
  const drafts: JobDraft[] = [];
  for (const [index, input] of inputs.entries()) {
    const name = input.group ?? DEFAULT_GROUP.name;
    const group = groups.get(name) ?? (await ensureGroup(sql, name));
    groups.set(name, group);
    try {
      const payload = await restorePayload(input, { sql, group, rules });
      drafts.push(draftJob({ ...input, payload }, { now, defaultZone, group, rules }));
    } catch (error) {
      throw underField(pathOf(index), error);
    }
  }
  return drafts;
}

async function lock(writer: JobWriter, sql: Sql, job: JobName): Promise<JobRecord[]> {
  const { id, key, group = DEFAULT_GROUP.name } = readInput(JobAddress, addressOf(job));
  if (id !== undefined) return writer.lock({ ids: [id] });
  if (key === undefined) throw new InputError('key', 'is required');
  const found = await findGroup(sql, group);
  return found ? writer.lock({ keys: [{ groupId: found.id, key }] }) : [];
}

function addressOf(job: JobName): JobAddress {
  if (typeof job !== 'string') return 'id' in job ? { id: job.id } : job;
  return job.startsWith('key:') ? { key: job.slice('key:'.length) } : { id: job };
}

function asTheClientWould(error: unknown): unknown {
  if (!(error instanceof HttpException)) return error;
  const status = error.getStatus();
  const field = error instanceof InputError ? error.field : undefined;
  return new TminusError({
    status,
    title: STATUS_CODES[status] ?? '',
    detail: error.message,
    field,
  });
}

function view({ job, result, outcome }: Written): StoredJob {
  const { id, key, group, state, runId } = job;
  const nextRunAt = state === 'active' ? isoTime(job.dueAt) : null;
  return { id, key, group: group.name, state, nextRunAt, runId, result, outcome };
}
