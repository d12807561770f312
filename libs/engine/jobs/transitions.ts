/** What each call does to a job, as pure functions. `apply-transitions.ts` stores what they decide. */
import { isDeepStrictEqual } from 'node:util';
import { ConflictException } from '@nestjs/common';
import { coded, underField } from '#platform/http';
import { parseExact } from '#platform/json';
import { readDuration, readZone, shift, TimeZone } from '#schedule';
import type { JobDraft } from './intake';
import type { JobRecord } from './job-record';
import type { JobDefinition, Timing } from './job-spec';
import { dueFields, rereadSchedule, scheduleOf } from './stored-schedule';

export interface Transition {
  before: JobRecord;
  /** The very same object as `before` if nothing changes. */
  after: JobRecord;
  /** Open runs that get no further attempt: all, all but those triggered, or the one it points to. */
  withdraws?: { runs: 'all' | 'scheduled' | 'current'; reason: string };
  /** The occurrence at `after.dueAt` needs a run. */
  arms?: boolean;
  /** The run that it points to has not begun, and is now due at `after.dueAt`. */
  postpones?: boolean;
}

export type NewJob = Omit<JobRecord, 'id'>;

type ScheduleFields = Omit<
  NewJob,
  | keyof JobDefinition
  | 'key'
  | 'owner'
  | 'expiresAt'
  | 'version'
  | 'createdBy'
  | 'createdAt'
  | 'updatedAt'
>;

/** The fields that say how the schedule was written, which may change while it stays the same. */
function spelling({
  input,
  schedule,
}: Timing): Pick<JobRecord, 'schedule' | 'timeZone' | 'calendar'> {
  // As it will come back from the database, so that a repeated request changes nothing.
  const stored = JSON.parse(JSON.stringify(input)) as Timing['input'];
  return { schedule: stored, timeZone: schedule.timeZone, calendar: schedule.calendar };
}

function scheduleFields(timing: Timing, isActive: boolean, now: number): ScheduleFields {
  const { schedule, readAt } = timing;
  if (schedule.validationError) throw underField('schedule', schedule.validationError);
  const isPlanned = isActive && schedule.kind === 'recurring';
  const next = isPlanned ? (schedule.next(now) ?? null) : null;
  return {
    ...spelling(timing),
    state: isActive ? 'active' : 'stopped',
    kind: schedule.kind,
    scheduleIdentity: schedule.identity,
    cron: schedule.cron,
    cronTimeZone: schedule.cronTimeZone,
    scheduledAt: readAt,
    ...dueFields(schedule, schedule.kind === 'once' ? schedule.dueAt : next),
    planAt: isPlanned ? (next ?? now) : null,
    runId: null,
    finishedAt: null,
  };
}

export function expiryOf(
  { kind, dueAt, timeZone, policy }: Pick<JobRecord, 'kind' | 'dueAt' | 'timeZone' | 'policy'>,
  expiresAt?: number,
): number | null {
  if (kind !== 'once' || dueAt === null) return null;
  if (expiresAt !== undefined || policy?.expiresAfter === undefined) return expiresAt ?? null;
  const zone = timeZone === null ? TimeZone.utc : readZone(timeZone);
  return shift(dueAt, readDuration(policy.expiresAfter), zone);
}

export function needsRun({ state, dueAt }: NewJob): boolean {
  return state === 'active' && dueAt !== null;
}

function withoutRequest(job: JobRecord): JobRecord {
  return { ...job, metadata: { ...job.metadata, request: null } };
}

export function changed(before: JobRecord, changes: Partial<JobRecord>, now: number): JobRecord {
  const after = { ...before, ...changes };
  if (isDeepStrictEqual(withoutRequest(before), withoutRequest(after))) return before;
  return { ...after, version: before.version + 1, updatedAt: now };
}

export function create({ spec, definition, timing, createdBy }: JobDraft, now: number): NewJob {
  const job: NewJob = {
    key: spec.key ?? null,
    owner: spec.owner ?? null,
    expiresAt: null,
    version: 1,
    createdBy,
    createdAt: now,
    updatedAt: now,
    ...definition,
    ...scheduleFields(timing as Timing, spec.start ?? true, now),
  };
  job.expiresAt = expiryOf(job, spec.expiresAt);
  return job;
}

/** Whether `revise` needs to know if the job's run has begun, which takes a lock on that run. */
export function dependsOnRun(job: JobRecord, draft: JobDraft): boolean {
  const { identity = job.scheduleIdentity } = draft.timing?.schedule ?? {};
  return identity !== job.scheduleIdentity || isDebounced(draft) || asksForNewWork(job, draft);
}

/**
 * A changed schedule re-arms a job, and so does new work that comes too late for its run. A stopped
 * job stays stopped. `hasBegun` says whether the job's run has had an attempt or has ended.
 */
export function revise(
  before: JobRecord,
  draft: JobDraft,
  { now, hasBegun }: { now: number; hasBegun: boolean },
): Transition {
  const { definition, timing, spec } = draft;
  const inBatch = timing?.schedule.inBatch?.(before.scheduledAt);
  if (timing && inBatch && !hasBegun && hasOpenBatch(before, now)) {
    return joinBatch(before, definition, { ...timing, schedule: inBatch }, now);
  }
  const runsAgain = isDebounced(draft) || (hasBegun && asksForNewWork(before, draft));
  const moves = timing !== undefined && (runsAgain || !isSameSchedule(before, timing, hasBegun));
  const isActive =
    before.state === 'active' || (before.state === 'finished' && spec.start !== false);
  const scheduled = moves ? scheduleFields(timing, isActive, now) : respelled(before, timing);
  const expiresAt = expiryOf({ ...before, ...scheduled, ...definition }, spec.expiresAt);

  const after = changed(before, { ...definition, ...scheduled, expiresAt }, now);
  if (!moves) return { before, after };
  const reason = runsAgain ? 'The job was given new work' : 'The job was moved';
  return { before, after, withdraws: { runs: 'scheduled', reason }, arms: needsRun(after) };
}

function isDebounced({ timing }: JobDraft): boolean {
  return timing?.schedule.inBatch !== undefined;
}

/** A post must not join a run that has expired, and is about to be recorded as missed. */
function hasOpenBatch({ schedule, state, expiresAt }: JobRecord, now: number): boolean {
  return schedule?.debounce !== undefined && state === 'active' && (expiresAt ?? Infinity) > now;
}

/** The batch keeps its run, and `scheduledAt` stays the time of its first post. */
function joinBatch(
  before: JobRecord,
  definition: JobDefinition,
  timing: Timing,
  now: number,
): Transition {
  const { scheduledAt, runId } = before;
  const wanted = { ...scheduleFields(timing, true, now), scheduledAt, runId };
  // Of two posts at one moment, the one that read the clock first may get the lock last.
  const isOvertaken =
    wanted.scheduleIdentity === before.scheduleIdentity &&
    (wanted.dueAt ?? 0) < (before.dueAt ?? 0);
  const job = { ...before, ...(!isOvertaken && wanted), ...definition };
  const after = changed(before, { ...job, expiresAt: expiryOf(job) }, now);
  return { before, after, postpones: true };
}

/**
 * A local time that was stored under other zone rules is still the same time. A run that has not
 * begun is moved by `Retiming`, which knows whose rules are newest, or by a request in other words.
 */
function isSameSchedule(job: JobRecord, { input, schedule }: Timing, hasBegun: boolean): boolean {
  if (schedule.identity === job.scheduleIdentity) return true;
  const isRepeat = isDeepStrictEqual(job.schedule, JSON.parse(JSON.stringify(input)));
  return (hasBegun || isRepeat) && rereadSchedule(job)?.identity === schedule.identity;
}

/** An absolute time fires once whatever the payload, but "now" and a delay count from the request. */
function asksForNewWork(job: JobRecord, { definition, timing }: JobDraft): boolean {
  if (timing === undefined || (timing.input && timing.input.delay === undefined)) return false;
  // Some clients write an object's members in another order each time.
  const isSamePayload = isDeepStrictEqual(parseExact(job.payload), parseExact(definition.payload));
  return !isSamePayload || job.handler !== definition.handler;
}

function respelled(job: JobRecord, timing: Timing | undefined): Partial<JobRecord> {
  if (!timing) return {};
  // A delay that is read again gives a later instant, and a cron to match; neither applies.
  const isSameInstant = timing.schedule.kind === 'once' && timing.schedule.dueAt === job.dueAt;
  const { cron, cronTimeZone } = isSameInstant ? timing.schedule : job;
  const due = isSameInstant && dueFields(timing.schedule, job.dueAt);
  return { ...spelling(timing), ...due, cron, cronTimeZone };
}

export function stop(before: JobRecord, now: number): Transition {
  const after =
    before.state === 'active' ? changed(before, { state: 'stopped', planAt: null }, now) : before;
  return { before, after, withdraws: { runs: 'all', reason: 'The job was stopped' } };
}

/** Stops a job even if it has finished, so that nobody can retry its run until it is started. */
export function retire(before: JobRecord, now: number): Transition {
  return { ...stop(before, now), after: changed(before, { state: 'stopped', planAt: null }, now) };
}

/** A one-shot keeps its instant, and runs at once if that has passed. */
export function start(before: JobRecord, now: number): Transition {
  if (before.state === 'active') return { before, after: before };
  if (before.state === 'finished') {
    throw new ConflictException(
      coded({
        code: 'jobFinished',
        message: 'The job has finished; trigger it, or give it a new schedule',
      }),
    );
  }
  if (before.finishedAt !== null) {
    // It was retired, or its occurrence was under way when it was stopped and has ended since.
    return { before, after: changed(before, { state: 'finished' }, now) };
  }
  if (before.kind !== 'recurring') {
    const after = changed(before, { state: 'active' }, now);
    return { before, after, arms: needsRun(after) };
  }
  const schedule = scheduleOf(before);
  const next = schedule.next(now);
  if (next === undefined)
    throw new ConflictException(
      coded({ code: 'noFutureTime', message: "The job's schedule has no future time" }),
    );
  const after = changed(
    before,
    { state: 'active', ...dueFields(schedule, next), planAt: next },
    now,
  );
  return { before, after, arms: true };
}
