import { ConflictException, Injectable } from '@nestjs/common';
import {
  isNightlyCleaner,
  JobQueries,
  type JobQuery,
  type JobRecord,
  Jobs,
  type JobWriter,
  RestrictedHandlers,
} from '#engine';
import { AuditTrail } from '#features/access';
import { XxlJobs } from '#features/xxl-job';
import { type Caller, heavyRead, isoTime, type Scope } from '#platform/http';
import { jobChange } from './job-audit';
import { type JobFilter, searchOf } from './job-filter.dto';
import type { Action, MatchesInput } from './job-matches.dto';
import { countTimeOf, type MatchCount, type MatchesResult } from './matches.dto';

/** Acts on locked jobs, and gives those that it was done to. */
type Act = (jobs: JobRecord[], writer: JobWriter) => Promise<JobRecord[]>;

const ACTS: Record<Action, Act> = {
  async start(jobs, writer) {
    const started = [];
    for (const job of jobs.filter(({ state }) => state === 'stopped')) {
      try {
        started.push((await writer.start(job)).job);
      } catch (error) {
        if (!(error instanceof ConflictException)) throw error;
      }
    }
    return started;
  },

  async stop(jobs, writer) {
    const active = jobs.filter(({ state }) => state === 'active');
    await writer.stop(active);
    return active;
  },

  async trigger(jobs, writer) {
    for (const job of jobs) await writer.trigger(job);
    return jobs;
  },

  async remove(jobs, writer) {
    const removable = jobs.filter((job) => job.owner === null && !isNightlyCleaner(job));
    await writer.remove(removable);
    return removable;
  },
};

/** Whether a job that matches now would also have matched at `time`. */
function matchedAt(time: number, { updatedAt, finishedAt }: JobRecord, filter: JobQuery): boolean {
  const couldHaveBeenActive = !filter.endedAs && (filter.state?.includes('active') ?? true);
  return updatedAt <= time && (couldHaveBeenActive || (finishedAt ?? 0) <= time);
}

/** Does one thing to all the jobs that a search finds, a page at a time so that no lock is held long. */
@Injectable()
export class JobMatches {
  constructor(
    private readonly queries: JobQueries,
    private readonly jobs: Jobs,
    private readonly audit: AuditTrail,
    private readonly restricted: RestrictedHandlers,
    private readonly xxlJobs: XxlJobs,
  ) {}

  async count(given: JobFilter, scope: Scope): Promise<MatchCount> {
    const filter = await searchOf(given, this.xxlJobs);
    const { now, ...counted } = await heavyRead(() => this.queries.count(filter, scope));
    return { ...counted, countedAt: isoTime(now) };
  }

  async apply(input: MatchesInput, caller: Caller): Promise<MatchesResult> {
    const { action } = input;
    const filter = await searchOf(input.filter, this.xxlJobs);
    const countTime = countTimeOf(input) ?? Infinity;
    const { scope } = caller;
    const { items, nextCursor } = await this.queries.list(filter, scope);
    return this.jobs.write(async (writer) => {
      const locked = await writer.lock({ ids: items.map(({ id }) => id) });
      // A job may have changed between the search and the lock, as when a finished one is re-armed.
      const matching = await this.queries.filter(locked, filter, scope);
      const counted = matching.filter((job) => matchedAt(countTime, job, filter));
      const done = await ACTS[action](await this.permitted(counted, action, scope), writer);
      await this.audit.record(caller, ...done.map((job) => jobChange(action, job)));
      return { done: done.map(({ id }) => id), skipped: items.length - done.length, nextCursor };
    });
  }

  private async permitted(jobs: JobRecord[], action: Action, scope: Scope): Promise<JobRecord[]> {
    const may = action === 'start' || action === 'trigger' ? 'mayUse' : 'mayStop';
    const permitted = [];
    for (const job of jobs) if (await this.restricted[may](scope, job)) permitted.push(job);
    return permitted;
  }
}
