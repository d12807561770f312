import { Injectable } from '@nestjs/common';
import { isoTime } from '#api';
import { laneOf } from '#groups';
import { parseExact } from '#json';
import { noWorker, PayloadRules, type ServedLanes, WorkerDirectory } from '#runs';
import type { JobRecord } from './job-record';
import type { JobView, WrittenJobView } from './job-view.dto';
import type { Written } from './job-writer';

/** Turns stored jobs into answers. */
@Injectable()
export class JobViews {
  constructor(
    private readonly workers: WorkerDirectory,
    private readonly rules: PayloadRules,
  ) {}

  async of(jobs: readonly JobRecord[]): Promise<JobView[]> {
    const servedLanes = await this.workers.servedLanes();
    return jobs.map((job) => this.view(job, servedLanes));
  }

  /** The writes have been committed, so nothing here may fail the request. */
  async ofWritten(written: readonly Written[]): Promise<WrittenJobView[]> {
    const servedLanes = await this.workers.servedLanes().catch(() => undefined);
    return written.map(({ job, result, outcome }) =>
      Object.assign(this.view(job, servedLanes), { result, outcome }),
    );
  }

  private view(job: JobRecord, servedLanes: ServedLanes | undefined): JobView {
    const isActive = job.state === 'active';
    return {
      id: job.id,
      key: job.key,
      group: job.group.name,
      handler: job.handler,
      payload: this.rules.redact(job.handler, parseExact(job.payload)),
      description: job.description,
      state: job.state,
      kind: job.kind,
      schedule: job.schedule,
      timeZone: job.timeZone,
      cron: job.cron,
      cronTimeZone: job.cronTimeZone,
      nextRunAt: isActive ? isoTime(job.dueAt) : null,
      runId: job.runId,
      waiting:
        isActive && servedLanes ? noWorker(laneOf(job.group, job.handler), servedLanes) : null,
      priority: job.priority,
      ...job.policy,
      owner: job.owner,
      version: job.version,
      createdBy: job.createdBy,
      createdAt: isoTime(job.createdAt),
      updatedAt: isoTime(job.updatedAt),
      finishedAt: isoTime(job.finishedAt),
    };
  }
}
