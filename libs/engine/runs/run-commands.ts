import { ConflictException, Injectable } from '@nestjs/common';
import { Database, type Run } from '#platform/database';
import { coded, type RunObstacle, type Scope } from '#platform/http';
import type { GroupRef } from '../groups/ensure-group';
import { RestrictedHandlers } from '../groups/restricted-handlers';
import { endPendingRuns } from '../sql/end-pending-runs';
import { lockJobs } from '../sql/find-jobs';
import { requestCancel } from '../sql/request-cancel';
import { findTwinned, retryRuns } from '../sql/retry-run';
import { Timers } from '../timers/timers';
import { obstacleToRetry } from './obstacle-to-retry';
import { RunQueries } from './run-queries';

/** The other obstacles are the run's own state. */
const CLAUSES: Partial<Record<RunObstacle, string>> = {
  jobRemoved: 'its job has been removed',
  jobStopped: 'its job is stopped',
  jobMoved: 'its job has since been stopped or moved, or its data erased',
  severalOccurrences: 'it stands for several occurrences; trigger the job',
  anotherRun: 'its occurrence has another run',
};

function refusal(
  { id, state }: { id: string; state: string },
  verb: string,
  obstacle: RunObstacle,
): ConflictException {
  const message = `Run ${id} cannot be ${verb}: ${CLAUSES[obstacle] ?? `its state is ${state}`}`;
  return new ConflictException(coded({ code: 'conflict', obstacle, message }));
}

/** What a person can do to one run. */
@Injectable()
export class RunCommands {
  constructor(
    private readonly database: Database,
    private readonly queries: RunQueries,
    private readonly timers: Timers,
    private readonly restricted: RestrictedHandlers,
  ) {}

  /** A pending run is cancelled at once; a running one when its worker has aborted it. */
  cancel(id: string, scope: Scope, reason: string): Promise<void> {
    return this.withJobLocked(id, scope, async ({ state, groupId, handler, key }) => {
      const group = await this.groupOf(groupId);
      if (group) await this.restricted.assertMayStop(scope, { group, handler, key });
      // With the job locked no attempt can end, so the run can only go from pending to running.
      if (state === 'pending' || state === 'running') {
        await endPendingRuns(this.database, { ids: [id], state: 'cancelled', reason });
        await requestCancel(this.database, [id], reason);
      } else if (state !== 'cancelled') {
        throw refusal({ id, state }, 'cancelled', 'ended');
      }
    });
  }

  /** Gives a run that did not succeed a fresh set of attempts, under the same id. */
  retry(id: string, scope: Scope): Promise<void> {
    return this.withJobLocked(id, scope, async (run) => {
      const { prisma } = this.database;
      const job = await prisma.job.findUnique({ where: { id: run.jobId } });
      const hasTwin = (await findTwinned(this.database, [run])).size > 0;
      const obstacle = obstacleToRetry(run, job) ?? (hasTwin && 'anotherRun');
      if (obstacle) throw refusal({ id, state: run.state }, 'retried', obstacle);
      const group = job && (await this.groupOf(job.groupId));
      if (group) {
        const { handler } = run.origin === 'trigger' ? run : job;
        await this.restricted.assertMayUse(scope, { group, handler, key: job.key });
      }

      this.timers.arm(await retryRuns(this.database, [id]));
    });
  }

  private groupOf(id: number): Promise<GroupRef | null> {
    return this.database.prisma.group.findUnique({ where: { id } });
  }

  private withJobLocked(id: string, scope: Scope, act: (run: Run) => Promise<void>): Promise<void> {
    return this.database.transaction(async () => {
      const { jobId } = await this.queries.find(id, scope);
      await lockJobs(this.database, { ids: [String(jobId)] });
      await act(await this.queries.find(id, scope));
    });
  }
}
