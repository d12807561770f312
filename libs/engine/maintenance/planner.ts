import { Injectable, Logger } from '@nestjs/common';
import { Clock, Database, type RunOrigin, type RunState } from '#platform/database';
import { describeError, Duty, only } from '#platform/runtime';
import { nextTimes, type Schedule } from '#schedule';
import { nearestOccurrence } from '../jobs/retime';
import {
  dueFields,
  keepsNewestOnly,
  occurrenceExpiry,
  occurrenceMove,
  scheduleOf,
} from '../jobs/stored-schedule';
import { stop } from '../jobs/transitions';
import { MISFIRE_AFTER_MS } from '../runs/policy';
import { findJobs } from '../sql/find-jobs';
import { type ExtraRun, insertExtraRuns, RETURNING_WAKE_UPS } from '../sql/insert-runs';
import {
  type Advance,
  advanceJobs,
  findFirstToPlan,
  lockJobsToPlan,
  type PlannedJob,
  type PlanningOrder,
  type Span,
} from '../sql/plan-jobs';
import { recordMissed } from '../sql/record-missed';
import { requestCancel } from '../sql/request-cancel';
import { updateJobs } from '../sql/update-jobs';
import { withdrawRuns } from '../sql/withdraw-runs';
import { Bookmark } from '../timers/bookmark';
import { Timers } from '../timers/timers';
import type { WakeUp } from '../timers/wake-up';
import { type Plan, planOccurrences } from './plan-occurrences';

const BATCH_SIZE = 250;
/** Far less than the minute after which a job without a short period may be due again. */
const BURST_MS = 15_000;
/** After a long outage one job can take this long, and the others must not stay locked meanwhile. */
const BATCH_BUDGET_MS = 250;
const MISFIRED = `It was not claimed within ${MISFIRE_AFTER_MS / 1000} s of its time`;
const OVERLAPPED = 'An earlier run of its job was still running';
const SUPERSEDED = 'A newer occurrence came due while it waited';

const OPEN_RUNS = `
  SELECT id::text, job_id::text AS "jobId", state, origin, attempt, failures, expires_at IS NULL AS "isExempt",
    tminus.to_ms(due_at) AS "dueAt", tminus.to_ms(started_at) AS "startedAt"
  FROM tminus.runs WHERE job_id = ANY ($1::bigint[]) AND finished_at IS NULL
  ORDER BY due_at`;

const EXEMPT = `
  UPDATE tminus.runs SET expires_at = NULL WHERE id = ANY ($1::bigint[]) ${RETURNING_WAKE_UPS}`;

const DROP_RETRIES = `
  UPDATE tminus.runs SET state = 'failed', reason = $2, finished_at = tminus.now()
  WHERE id = ANY ($1::bigint[]) AND state = 'pending'`;

type Next = (after: number) => number | undefined;

interface Progress {
  hasMore: boolean;
  /** When the first job of the batch came due for planning. */
  waitedSince: number;
}

interface OpenRun {
  id: string;
  jobId: string;
  state: RunState;
  origin: RunOrigin;
  attempt: number;
  failures: number;
  isExempt: boolean;
  dueAt: number;
  startedAt: number | null;
}

/** Keeps the next occurrence of every recurring job in the runs table, and applies its rules. */
@Injectable()
export class Planner {
  private readonly logger = new Logger(Planner.name);
  private readonly bookmark: Bookmark;

  constructor(
    private readonly database: Database,
    private readonly clock: Clock,
    private readonly timers: Timers,
  ) {
    this.bookmark = new Bookmark(clock);
  }

  /**
   * Twice in the shortest period that a job can have, so each occurrence has its timer in time.
   * When thousands of jobs come due together, starting their runs is more urgent than planning their
   * next ones. So it takes one batch a round, until they have waited for `BURST_MS`.
   */
  @Duty(500)
  async runOnce(): Promise<void> {
    const began = this.clock.now();
    for (;;) {
      const now = this.clock.now();
      const [oldest] = await this.bookmark.look((since) =>
        findFirstToPlan(this.database.firing, 'oldest', [since, now]),
      );
      if (!oldest) return;
      const { since } = this.bookmark;
      const short = await this.planBatch('shortest', [since, now]);
      const { hasMore, waitedSince } = await this.planBatch('oldest', [since, began]);
      const isUrgent = short.hasMore || (hasMore && now - waitedSince >= BURST_MS);
      if (!isUrgent) return;
    }
  }

  private async planBatch(order: PlanningOrder, due: Span): Promise<Progress> {
    const [, dueBy] = due;
    if ((await findFirstToPlan(this.database.firing, order, due)).length === 0) {
      return { hasMore: false, waitedSince: dueBy };
    }
    return this.database.transaction(async () => {
      const jobs = await lockJobsToPlan(this.database, order, due, BATCH_SIZE);
      const openRuns = await this.openRunsOf(jobs);
      const now = this.clock.now();
      const until = performance.now() + BATCH_BUDGET_MS;
      const advances: Advance[] = [];
      for (const job of jobs) {
        const advance = await this.planJob(job, openRuns.get(job.id) ?? [], now);
        if (advance) advances.push(advance);
        if (performance.now() > until) break;
      }
      this.timers.arm(await advanceJobs(this.database, advances));
      const isBehind = advances.some(({ job }) => (job.planAt ?? Infinity) <= dueBy);
      const hasMore = isBehind || jobs.length === BATCH_SIZE || advances.length < jobs.length;
      return { hasMore, waitedSince: jobs[0]?.planAt ?? dueBy };
    });
  }

  private async openRunsOf(jobs: readonly PlannedJob[]): Promise<Map<string, OpenRun[]>> {
    const byJob = new Map(jobs.map(({ id }): [string, OpenRun[]] => [id, []]));
    for (const run of await this.database.query<OpenRun>(OPEN_RUNS, [[...byJob.keys()]])) {
      byJob.get(run.jobId)?.push(run);
    }
    return byJob;
  }

  /** In the usual case, where nothing is late or dropped, it runs no statement. */
  private async planJob(
    job: PlannedJob,
    runs: OpenRun[],
    now: number,
  ): Promise<Advance | undefined> {
    let schedule: Schedule;
    try {
      schedule = scheduleOf(job);
      // A rule whose search has become too long must fail here, and not in the batch's statement.
      nextTimes(schedule, Math.max(now, job.dueAt ?? now), 2);
    } catch (error) {
      await this.setAside(job.id, `Its schedule cannot be read: ${describeError(error)}`);
      return undefined;
    }
    // An occurrence that was planned by older zone rules stands for the nearest one by today's.
    const inStep = (time: number): number =>
      time === job.dueAt ? Math.max(time, nearestOccurrence(schedule, time) ?? time) : time;
    const next: Next = (after) => schedule.next(inStep(after));

    if (job.dueAt !== null && job.dueAt > now && !runs.some(({ id }) => id === job.runId)) {
      // The coming occurrence was cancelled, so the one after it is next.
      const due = dueFields(schedule, next(job.dueAt) ?? null);
      return { job: { ...job, ...due, runId: null, planAt: now }, arms: due.dueAt !== null };
    }

    const decide = (open: OpenRun[]): Plan =>
      planOccurrences({
        now,
        next,
        policy: job.policy,
        cursor: job.dueAt,
        waiting: open
          .filter((run) => run.origin === 'recurring' && run.attempt === 0 && run.dueAt <= now)
          .map(({ id, dueAt, isExempt }) => ({ runId: id, dueAt, isExempt })),
        runningSince: open.find(({ state }) => state === 'running')?.startedAt ?? undefined,
        keepsNewestOnly: keepsNewestOnly(job),
      });
    let plan = decide(runs);
    if (plan.misfired.length + plan.overlapped.length + plan.superseded.length > 0) {
      // Claims step over locked runs, so runs are locked only when some are about to be dropped.
      const locked = `${OPEN_RUNS} FOR NO KEY UPDATE`;
      plan = decide(await this.database.query<OpenRun>(locked, [[job.id]]));
    }

    for (const [reason, occurrences] of [
      [MISFIRED, plan.misfired],
      [SUPERSEDED, plan.superseded],
      [OVERLAPPED, plan.overlapped],
    ] as const) {
      await recordMissed(this.database, { jobId: job.id, occurrences, reason, next });
    }
    await this.keep(job, plan, runs);
    await this.dropRetries(job, plan, runs);
    if (plan.replacesRunning) {
      const running = runs.filter(({ state }) => state === 'running').map(({ id }) => id);
      await requestCancel(this.database, running, 'The next occurrence replaced it');
    }

    const isOver = plan.cursor === null && runs.length === 0 && plan.kept.length === 0;
    const planAt = isOver ? null : plan.planAt;
    return { job: { ...job, ...dueFields(schedule, plan.cursor), planAt }, arms: plan.arms };
  }

  /** Stops the job. Its missed run shows the cause, and raises the alert that any missed run does. */
  private async setAside(id: string, reason: string): Promise<void> {
    const now = this.clock.now();
    const job = only(await findJobs(this.database, { ids: [id] }));
    await withdrawRuns(this.database, [{ job, runs: 'scheduled', reason }]);
    const stretch = { jobId: job.id, occurrences: [{ dueAt: now }], reason, next: () => undefined };
    await recordMissed(this.database, stretch);
    await updateJobs(this.database, [{ after: stop(job, now).after }]);
    this.logger.error(`Job ${job.id} was stopped. ${reason}`);
  }

  /** A newer occurrence takes the place of an older one's retries, so that those cannot pile up. */
  private async dropRetries(
    job: PlannedJob,
    { newestTaken }: Plan,
    runs: OpenRun[],
  ): Promise<void> {
    if (job.policy?.overlap === 'allow' || newestTaken === undefined) return;
    const ids = runs
      .filter((run) => run.origin === 'recurring' && run.failures > 0 && run.dueAt < newestTaken)
      .map(({ id }) => id);
    if (ids.length > 0) await this.database.query(DROP_RETRIES, [ids, SUPERSEDED]);
  }

  private async keep(job: PlannedJob, { kept }: Plan, runs: OpenRun[]): Promise<void> {
    const fresh = kept
      .filter(({ runId }) => runId === undefined)
      .map(({ dueAt, isExempt }): ExtraRun => {
        const expiresAt = isExempt ? null : occurrenceExpiry(job, dueAt);
        return {
          jobId: job.id,
          origin: 'recurring',
          dueAt,
          expiresAt,
          move: occurrenceMove(job, dueAt),
        };
      });
    if (fresh.length > 0) this.timers.arm(await insertExtraRuns(this.database, fresh));

    const newlyExempt = runs.filter(
      (run) => !run.isExempt && kept.some(({ runId, isExempt }) => isExempt && runId === run.id),
    );
    if (newlyExempt.length === 0) return;
    this.timers.arm(await this.database.query<WakeUp>(EXEMPT, [newlyExempt.map(({ id }) => id)]));
  }
}
