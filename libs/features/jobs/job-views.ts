import { Injectable } from '@nestjs/common';
import {
  JobQueries,
  givenFieldsOf,
  type JobRecord,
  type JobReference,
  occurrenceMove,
  passOverCancelled,
  PayloadRules,
  queueOf,
  type ServedQueues,
  WorkerDirectory,
  type Written,
} from '#engine';
import { changedFields } from '#features/access';
import { MESSAGE_HANDLER } from '#features/delivery';
import { routeIn, XxlJobs } from '#features/xxl-job';
import { Database } from '#platform/database';
import { isoTime, movedView, type Page, type Scope } from '#platform/http';
import { parseExact } from '#platform/json';
import { only } from '#platform/runtime';
import { type JobFilter, searchOf } from './job-filter.dto';
import type { JobView, WrittenJobView } from './job-view.dto';
import { noWorker } from './waiting';

const LOGGED_ONLY = JSON.stringify({ deliveredTo: 'log' });

/** What callers of the API can read of jobs. */
@Injectable()
export class JobViews {
  constructor(
    private readonly database: Database,
    private readonly queries: JobQueries,
    private readonly workers: WorkerDirectory,
    private readonly rules: PayloadRules,
    private readonly xxlJobs: XxlJobs,
  ) {}

  async get(reference: JobReference): Promise<JobView> {
    return only(await this.ofRead([await this.queries.get(reference)]));
  }

  async list(query: JobFilter & { ids?: string[] }, scope: Scope): Promise<Page<JobView>> {
    const page = await this.queries.list(await searchOf(query, this.xxlJobs), scope);
    return { ...page, items: await this.ofRead(page.items) };
  }

  /** A new job may have been committed already, so nothing that its view needs may fail the request. */
  async ofWritten(written: readonly Written[]): Promise<WrittenJobView[]> {
    const servedQueues = await this.workers.servedQueues().catch(() => undefined);
    const keptRuns = written.flatMap(({ job, before }) => (before?.runId === job.runId ? job : []));
    const passedOver = await passOverCancelled(this.database, keptRuns);
    const shown = new Map(passedOver.map((job) => [job.id, job]));
    return written.map(({ job, before, result, outcome }) =>
      Object.assign(this.view(shown.get(job.id) ?? job, servedQueues), {
        result,
        outcome,
        changedFields:
          before && result === 'replaced'
            ? changedFields(givenFieldsOf(before), givenFieldsOf(job))
            : undefined,
      }),
    );
  }

  private async ofRead(jobs: readonly JobRecord[]): Promise<JobView[]> {
    const [shown, servedQueues, endings, xxlJobIds, files] = await Promise.all([
      passOverCancelled(this.database, jobs),
      this.workers.servedQueues(),
      this.queries.endingsOf(jobs),
      this.xxlJobs.idsOf(jobs.map(({ id }) => id)),
      this.filesOf(jobs),
    ]);
    return shown.map((job) => ({
      ...this.view(job, servedQueues),
      endedAs: endings.get(job.id)?.state,
      loggedOnly:
        (job.handler === MESSAGE_HANDLER && endings.get(job.id)?.result === LOGGED_ONLY) ||
        undefined,
      xxlJobId: xxlJobIds.get(job.id),
      scheduleFile: files.get(job.id),
    }));
  }

  private async filesOf(jobs: readonly JobRecord[]): Promise<Map<string, string>> {
    const rows = await this.database.prisma.appliedJob.findMany({
      where: { jobId: { in: jobs.map(({ id }) => BigInt(id)) } },
    });
    return new Map(rows.map(({ jobId, file }) => [String(jobId), file]));
  }

  private view(job: JobRecord, servedQueues: ServedQueues | undefined): JobView {
    const isActive = job.state === 'active';
    const isOwed = job.state === 'stopped' && job.kind === 'once' && job.finishedAt === null;
    const policy = job.policy && { ...job.policy, quiet: undefined };
    return {
      id: job.id,
      key: job.key,
      group: job.group.name,
      handler: job.handler,
      payload: this.rules.redact(job.handler, parseExact(job.payload)),
      description: job.description,
      tags: job.tags ?? [],
      state: job.state,
      kind: job.kind,
      schedule: job.schedule,
      timeZone: job.timeZone,
      cron: job.cron,
      cronTimeZone: job.cronTimeZone,
      nextRunAt: isActive ? isoTime(job.dueAt) : null,
      stoppedDueAt: isOwed ? (isoTime(job.dueAt) ?? undefined) : undefined,
      provisional: isActive && job.isProvisional,
      moved: isActive ? movedView(occurrenceMove(job)) : null,
      runId: job.runId,
      waiting:
        isActive && servedQueues ? noWorker(queueOf(job.group, job.handler), servedQueues) : null,
      priority: job.priority,
      route: routeIn(job.metadata),
      owner: job.owner,
      version: job.version,
      createdBy: job.createdBy,
      createdAt: isoTime(job.createdAt),
      updatedAt: isoTime(job.updatedAt),
      finishedAt: isoTime(job.finishedAt),
      ...policy,
    };
  }
}
