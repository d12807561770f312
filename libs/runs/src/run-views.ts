import { Injectable } from '@nestjs/common';
import { isoTime } from '#api';
import { type Attempt, Database, DatabaseClock, type Job, type Run } from '#database';
import { Groups } from '#groups';
import { parseExact } from '#json';
import { Timers, type WakeUp } from '#timers';
import { obstacleToRetry } from './obstacle-to-retry';
import { PayloadRules } from './payload-rules';
import type { AttemptView, MissedStretch, RunView } from './run.dto';
import { whyWaiting } from './waiting';
import { WorkerDirectory } from './worker-directory';

export type RunWithAttempts = Run & { attempts: Attempt[] };

/** Turns stored runs into answers, with what only the running system knows about pending ones. */
@Injectable()
export class RunViews {
  constructor(
    private readonly database: Database,
    private readonly clock: DatabaseClock,
    private readonly groups: Groups,
    private readonly timers: Timers,
    private readonly workers: WorkerDirectory,
    private readonly payloadRules: PayloadRules,
  ) {}

  async of(runs: readonly RunWithAttempts[]): Promise<RunView[]> {
    const pending = runs.filter(({ state }) => state === 'pending');
    const [groupNames, jobs, servedLanes, busyJobs, limitedLanes, isRegistered] = await Promise.all(
      [
        this.groups.namesOf(runs.map(({ groupId }) => groupId)),
        this.jobsOf(runs),
        this.workers.servedLanes(),
        this.busyJobs(pending.filter(({ exclusive }) => exclusive)),
        this.limitedLanes(pending),
        this.timers.registered(pending.map(wakeUpOf)),
      ],
    );
    const circumstances = { now: this.clock.now(), servedLanes, busyJobs, limitedLanes };

    return runs.map((run) => {
      const attempts = attemptsOf(run);
      const job = jobs.get(run.jobId) ?? null;
      const isPending = run.state === 'pending';
      return {
        id: String(run.id),
        jobId: String(run.jobId),
        key: run.key,
        group: groupNames.get(run.groupId) ?? '',
        handler: run.handler,
        payload: this.payloadRules.redact(run.handler, parseExact(run.payload)),
        priority: run.priority,
        origin: run.origin,
        state: run.state,
        timeZone: job?.timeZone ?? null,
        dueAt: isoTime(run.dueAt),
        availableAt: isoTime(run.availableAt),
        createdAt: isoTime(run.createdAt),
        startedAt: attempts[0]?.startedAt ?? null,
        finishedAt: isoTime(run.finishedAt),
        attempt: run.attempt,
        attempts,
        result: parseExact(run.result ?? 'null'),
        error: run.error,
        reason: run.reason,
        missed: stretchOf(run),
        waiting: isPending ? whyWaiting(run, circumstances) : null,
        canRetry: obstacleToRetry(run, job) === undefined,
        timerRegistered: isPending ? isRegistered(wakeUpOf(run)) : null,
      };
    });
  }

  private async limitedLanes(runs: readonly Run[]): Promise<Set<string>> {
    if (runs.length === 0) return new Set();
    const limits = await this.database.prisma.handlerLimit.findMany({ select: { handler: true } });
    return new Set(limits.map(({ handler }) => handler));
  }

  private async jobsOf(
    runs: readonly Run[],
  ): Promise<Map<bigint, Pick<Job, 'timeZone' | 'state' | 'runId'>>> {
    const jobs = await this.database.prisma.job.findMany({
      where: { id: { in: runs.map(({ jobId }) => jobId) } },
      select: { id: true, timeZone: true, state: true, runId: true },
    });
    return new Map(jobs.map((job) => [job.id, job]));
  }

  private async busyJobs(runs: readonly Run[]): Promise<Set<bigint>> {
    if (runs.length === 0) return new Set();
    const running = await this.database.prisma.run.findMany({
      where: { jobId: { in: runs.map(({ jobId }) => jobId) }, finishedAt: null, state: 'running' },
      select: { jobId: true },
    });
    return new Set(running.map(({ jobId }) => jobId));
  }
}

function wakeUpOf({ lane, availableAt }: Run): WakeUp {
  return { lane, at: availableAt.getTime() };
}

function stretchOf({ state, dueAt, missedUntil, missedCount }: Run): MissedStretch | null {
  if (state !== 'missed') return null;
  return { from: isoTime(dueAt), until: isoTime(missedUntil ?? dueAt), count: missedCount ?? 1 };
}

function attemptsOf(run: RunWithAttempts): AttemptView[] {
  const isOnRun = run.state === 'running' || run.state === 'succeeded';
  // The run and its attempts are read one after the other, so the attempts may be further on.
  const views: AttemptView[] = run.attempts
    .filter(({ number }) => number <= run.attempt - Number(isOnRun))
    .map(({ number, worker, outcome, error, startedAt, finishedAt }) => ({
      number,
      worker,
      outcome,
      error,
      startedAt: isoTime(startedAt),
      finishedAt: isoTime(finishedAt),
    }));
  if (isOnRun && run.worker !== null && run.startedAt !== null) {
    views.push({
      number: run.attempt,
      worker: run.worker,
      outcome: run.state === 'succeeded' ? 'succeeded' : null,
      error: null,
      startedAt: isoTime(run.startedAt),
      finishedAt: isoTime(run.finishedAt),
    });
  }
  return views;
}
