import type { Sql } from '#platform/database';
import type { Caller } from '#platform/http';
import { parseExact } from '#platform/json';
import { only } from '#platform/runtime';
import type { ScheduleContext } from '#schedule';
import { deleteJobs } from '../sql/delete-jobs';
import { endPendingRuns } from '../sql/end-pending-runs';
import {
  findJobs,
  findLastOccurrences,
  type JobSelector,
  lockCurrentRuns,
  lockJobs,
} from '../sql/find-jobs';
import { type ExtraRun, insertExtraRuns } from '../sql/insert-runs';
import { reinstateRun } from '../sql/reinstate-run';
import { withdrawRuns } from '../sql/withdraw-runs';
import type { WakeUp } from '../timers/wake-up';
import { followQuietHours } from '../worker/quiet-runs';
import { applyDrafts, applyTransitions, type Changeset, type Written } from './apply-transitions';
import type { Intake, IntakeOptions } from './intake';
import type { JobRecord } from './job-record';
import type { JobEdit, JobSpec } from './job-spec';
import { retime } from './retime';
import { storeByKey } from './store-by-key';
import { changed, retire, start, stop, type Transition } from './transitions';

/**
 * Makes the changes to jobs of one transaction, which may be somebody else's. Whoever commits it
 * then registers `wakeUps`. Methods that take records need them locked.
 */
export class JobWriter {
  readonly wakeUps: WakeUp[] = [];
  private readonly changeset: Changeset;

  constructor(
    /** For what a feature stores beside its jobs. */
    readonly sql: Sql,
    private readonly intake: Intake,
    readonly context: ScheduleContext,
  ) {
    this.changeset = { sql, secrets: intake.secrets, now: context.now, wakeUps: this.wakeUps };
  }

  get now(): number {
    return this.context.now;
  }

  find(selector: JobSelector): Promise<JobRecord[]> {
    return findJobs(this.sql, selector);
  }

  lock(selector: JobSelector): Promise<JobRecord[]> {
    return lockJobs(this.sql, selector);
  }

  /**
   * Keeps claims off the runs that locked jobs point to, and gives the ids of the jobs whose run
   * has had an attempt or has ended.
   */
  lockRuns(jobs: readonly JobRecord[]): Promise<Set<string>> {
    return lockCurrentRuns(this.sql, jobs);
  }

  /** Creates the jobs whose keys are free, and replaces the others. Answers in the order given. */
  async put(specs: readonly JobSpec[], options: IntakeOptions = {}): Promise<Written[]> {
    const context = { sql: this.sql, ...this.context, ...options };
    return storeByKey(this.changeset, await this.intake.draftAll(specs, context), options.pathOf);
  }

  /** Changes the fields that `edit` has, and no other. */
  async change(stored: JobRecord, edit: JobEdit, caller?: Caller): Promise<Written> {
    const draft = await this.intake.draftEdit(stored, edit, {
      ...this.context,
      caller,
      sql: this.sql,
    });
    return only(await applyDrafts(this.changeset, [{ job: stored, draft }]));
  }

  /** Those of the jobs that `retime` may change. They need not be locked. */
  async outdated(jobs: readonly JobRecord[]): Promise<JobRecord[]> {
    const finished = jobs.filter(({ finishedAt }) => finishedAt !== null).map(({ id }) => id);
    const transitions = await this.retimings(jobs, new Set(finished));
    return transitions.filter(({ before, after }) => before !== after).map(({ before }) => before);
  }

  /** Moves each run that has not begun to the time that its job's schedule gives today. */
  async retime(jobs: readonly JobRecord[]): Promise<Written[]> {
    return applyTransitions(this.changeset, await this.retimings(jobs, await this.lockRuns(jobs)));
  }

  async start(job: JobRecord): Promise<Written> {
    const transition = start(job, this.now);
    const reinstated =
      transition.arms && job.kind === 'once' && job.runId !== null
        ? await reinstateRun(this.sql, job.runId)
        : undefined;
    if (reinstated) transition.arms = false;
    const written = only(await applyTransitions(this.changeset, [transition]));
    // The run may have been held for quiet hours that its job no longer has.
    if (reinstated) {
      this.wakeUps.push(reinstated, ...(await followQuietHours(this.sql, [job.id], this.now)));
    }
    return written;
  }

  stop(jobs: readonly JobRecord[]): Promise<Written[]> {
    return applyTransitions(
      this.changeset,
      jobs.map((job) => stop(job, this.now)),
    );
  }

  retire(jobs: readonly JobRecord[]): Promise<Written[]> {
    return applyTransitions(
      this.changeset,
      jobs.map((job) => retire(job, this.now)),
    );
  }

  /** Passes jobs to other owners, under keys that are free. Their runs go on as they were. */
  pass(
    passes: readonly { job: JobRecord; to: Pick<JobRecord, 'key' | 'owner'> }[],
  ): Promise<Written[]> {
    return applyTransitions(
      this.changeset,
      passes.map(({ job, to }) => ({ before: job, after: changed(job, to, this.now) })),
    );
  }

  /** Gives each job as it would be if it were only stopped. Its runs stay in the history. */
  async remove(jobs: readonly JobRecord[], reason = 'The job was removed'): Promise<Written[]> {
    const { outcomes } = await withdrawRuns(
      this.sql,
      jobs.map((job) => ({ job, runs: 'all', reason })),
    );
    await deleteJobs(
      this.sql,
      jobs.map(({ id }) => id),
    );
    return jobs.map((job) => ({
      job: stop(job, this.now).after,
      result: 'replaced',
      outcome: outcomes.get(job.id),
    }));
  }

  /** Makes one extra run now, whatever the job's state, and gives its id. `payload` is JSON text. */
  async trigger(
    job: JobRecord,
    payload?: string,
    own?: Pick<ExtraRun, 'queue' | 'metadata' | 'move'> & { dueAt?: number },
  ): Promise<string> {
    const target = payload && this.intake.rules.targetOf(job.handler, parseExact(payload));
    const runs = await insertExtraRuns(this.sql, [
      {
        jobId: job.id,
        origin: 'trigger',
        dueAt: this.now,
        payload: payload && this.intake.secrets.encrypted({ ...job, payload }),
        target,
        ...own,
      },
    ]);
    this.wakeUps.push(...runs);
    return only(runs).id;
  }

  /** Records the pending runs that these jobs point to as missed. */
  async miss(jobs: readonly JobRecord[], reason: string): Promise<void> {
    const ids = jobs.flatMap(({ runId }) => runId ?? []);
    if (ids.length > 0) await endPendingRuns(this.sql, { ids, state: 'missed', reason });
  }

  /** Cancels the pending runs that these jobs point to. */
  async cancel(jobs: readonly JobRecord[], reason: string): Promise<void> {
    const ids = jobs.flatMap(({ runId }) => runId ?? []);
    if (ids.length > 0) await endPendingRuns(this.sql, { ids, state: 'cancelled', reason });
  }

  private async retimings(jobs: readonly JobRecord[], begun: Set<string>): Promise<Transition[]> {
    const last = await findLastOccurrences(this.sql, jobs);
    return jobs.map((job) =>
      retime(job, { now: this.now, hasBegun: begun.has(job.id), lastDueAt: last.get(job.id) }),
    );
  }
}
