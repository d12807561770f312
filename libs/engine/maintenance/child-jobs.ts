import { Injectable } from '@nestjs/common';
import { Jobs } from '../jobs/jobs';
import { holdOf } from '../sql/held-runs';
import type { EndedRun } from '../sql/report-ended-runs';
import { quietHoursOf } from '../worker/quiet-runs';
import { EndedRuns } from './ended-runs';

/** Triggers the children of runs that have succeeded, each outside its own quiet hours. */
@Injectable()
export class ChildJobs {
  constructor(
    private readonly jobs: Jobs,
    endedRuns: EndedRuns,
  ) {
    endedRuns.subscribe((runs) => this.trigger(runs));
  }

  private async trigger(runs: readonly EndedRun[]): Promise<void> {
    const ids = runs.flatMap(({ state, children }) => (state === 'succeeded' && children) || []);
    if (ids.length === 0) return;
    await this.jobs.write(async (writer) => {
      const jobs = new Map((await writer.lock({ ids })).map((job) => [job.id, job]));
      for (const id of ids) {
        const child = jobs.get(id);
        if (!child) continue;
        const dueAt = quietHoursOf(child.policy?.quiet)?.release(writer.now) ?? writer.now;
        const move = holdOf(writer.now, dueAt);
        await writer.trigger(child, undefined, dueAt > writer.now ? { dueAt, move } : undefined);
      }
    });
  }
}
