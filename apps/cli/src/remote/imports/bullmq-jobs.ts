/** What BullMQ's delayed jobs and schedulers become in tminus, or why they cannot be taken. */
import { createHash } from 'node:crypto';
import type { JobsOptions } from 'bullmq';
import { inOrder, parseExact, stringifyJson } from '#platform/json';
import type { NewJob, Schedule } from '#sdk/client';
import { type BullmqQueue, dueAtOf, type Fields, type Member } from './bullmq-queue';

const MAX_DATA_BYTES = 256 * 1024;

export interface BullmqOptions {
  apply?: boolean;
  group?: string;
  /** Calls this handler with the job's data, in place of handing the job back to its queue. */
  handler?: string;
  timeZone?: string;
  prefix: string;
  queue?: string[];
}

export interface Candidate {
  source: string;
  origin: string;
  revision?: string;
  job: NewJob;
  /** A delayed job; or a scheduler, and then its next job if that is delayed. */
  members: [Member, Member?] & Member[];
  notes: string[];
}

/** Why something stays in BullMQ. */
export class Unfit extends Error {}

export class Removed extends Unfit {}

type Converted = Omit<Candidate, 'source' | 'members'>;

export function nextJobIdOf(scheduler: Member): string {
  return `repeat:${scheduler.id}:${scheduler.score}`;
}

export async function delayedJobOf(
  queue: BullmqQueue,
  member: Member,
  options: BullmqOptions,
): Promise<Converted> {
  const { id } = member;
  const [fields, hasChildren] = await Promise.all([queue.job(id), queue.hasChildren(id)]);
  if (!fields.timestamp) throw new Removed('it was removed meanwhile');
  if (fields.parentKey || hasChildren) throw new Unfit('it is part of a flow');
  if (fields.processedOn) throw new Unfit('it has been started, and waits to go on or be retried');
  if (fields.deid) throw new Unfit('it has a deduplication id, which only BullMQ can honour');
  const { work, notes } = workOf(queue, fields, options);
  const schedule = { at: new Date(dueAtOf(member)).toISOString(), allowPast: true };
  return {
    // An id is used again once its job has gone, or its queue has been emptied.
    origin: `bullmq ${queue.prefix}:${queue.name}:${id} ${fields.timestamp}`,
    job: { key: `bullmq:${queue.name}:${id}`, schedule, ...work },
    notes,
  };
}

export async function schedulerOf(
  queue: BullmqQueue,
  member: Member,
  next: Member | undefined,
  options: BullmqOptions,
): Promise<Converted> {
  const [scheduler, nextJob] = await Promise.all([
    queue.scheduler(member.id),
    queue.job(next?.id ?? nextJobIdOf(member)),
  ]);
  if (!scheduler.pattern && !scheduler.every) {
    throw new Unfit('it is in the format of an early BullMQ; add it again as a job scheduler');
  }
  // A repeatable job of BullMQ 5 has no template: its data and options are only in its next job.
  if (!scheduler.ic && !nextJob.timestamp) throw new Unfit('it has no next job, so it has ended');
  const template = scheduler.ic ? scheduler : nextJob;
  const { repeat } = JSON.parse(nextJob.opts ?? '{}') as { repeat?: { limit?: number } };
  if (scheduler.limit ?? repeat?.limit) throw new Unfit('it has a limit on the number of its runs');

  const { work, notes } = workOf(queue, template, options);
  const schedule = scheduleOf(scheduler, member, next, options);
  return {
    origin: `bullmq ${queue.prefix}:${queue.name}:repeat:${member.id}`,
    revision: revisionOf(schedule, work),
    job: { key: `bullmq:${queue.name}:scheduler:${member.id}`, schedule, ...work },
    notes,
  };
}

/** A scheduler that an app adds again begins at a later time, and is the same one still. */
function revisionOf(schedule: Schedule, work: object): string {
  const text = stringifyJson(inOrder([{ ...schedule, notBefore: null }, work]));
  return createHash('sha256').update(text).digest('base64url');
}

/** It begins with its delayed job. A next job that is not delayed is already BullMQ's to run. */
function scheduleOf(
  { pattern, every, tz, endDate }: Fields,
  scheduler: Member,
  next: Member | undefined,
  options: BullmqOptions,
): Schedule {
  const first = next ? dueAtOf(next) : dueAtOf(scheduler) + Number(every ?? 1);
  const bounds = {
    notBefore: new Date(first).toISOString(),
    until: endDate && new Date(Number(endDate)).toISOString(),
  };
  if (!pattern) return { every: `${Number(every) / 1000}s`, ...bounds };

  // With a question mark, tminus would count weekdays as Quartz does.
  const cron = pattern.replaceAll('?', '*');
  const [day = '*', , weekday = '*'] = cron.trim().split(/\s+/).slice(-3);
  if (day !== '*' && weekday !== '*' && (day.startsWith('*') || weekday.startsWith('*'))) {
    throw new Unfit('BullMQ fires on either of its two day fields, and tminus would need both');
  }
  return { cron, timeZone: tz || options.timeZone, ...bounds };
}

function workOf(
  queue: BullmqQueue,
  fields: Fields,
  { handler }: BullmqOptions,
): { work: Pick<NewJob, 'handler' | 'payload' | 'tags' | 'retry'>; notes: string[] } {
  const { name, data: text = '{}', opts = '{}' } = fields;
  if (Buffer.byteLength(text) > MAX_DATA_BYTES) throw new Unfit('its data is over 256 KiB');
  const data = parseExact(text);
  const given = JSON.parse(opts) as JobsOptions;
  const attempts = given.attempts || undefined;
  const priority = Number(fields.priority ?? given.priority) || undefined;
  const tags = [`bullmq:${queue.name}`];
  if (handler) {
    const notes = priority || given.backoff ? ['its priority and back-off are left out'] : [];
    return { work: { handler, payload: data, tags, retry: { attempts: attempts ?? 1 } }, notes };
  }

  const backoff = backoffOf(given);
  const removals = (['removeOnComplete', 'removeOnFail'] as const).filter((key) => key in given);
  const kept = removals.filter((key) => typeof given[key] === 'boolean');
  const options = {
    attempts,
    backoff,
    priority,
    ...Object.fromEntries(kept.map((key) => [key, given[key]])),
  };
  const payload = { queue: queue.name, name, data, options };
  const jitter =
    backoff && typeof given.backoff === 'object' && given.backoff.jitter ? ['backoff.jitter'] : [];
  const leftOut = [...removals.filter((key) => !kept.includes(key)), ...jitter];
  return {
    work: { handler: 'queueJobHandler', payload, tags },
    notes: leftOut.map((key) => `${key} is left out`),
  };
}

function backoffOf({ backoff }: JobsOptions): { type: string; delay: number } | undefined {
  if (!backoff) return undefined;
  const { type, delay = 0 } =
    typeof backoff === 'number' ? { type: 'fixed', delay: backoff } : backoff;
  if (type !== 'fixed' && type !== 'exponential') throw new Unfit('its back-off is your own code');
  return { type, delay };
}
