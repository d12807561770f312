import { Injectable } from '@nestjs/common';
import { Clock, Database, isDeadlock, isLockTimeout, isUniqueViolation } from '#platform/database';
import type { Caller } from '#platform/http';
import { Batcher } from '#platform/runtime';
import { Settings } from '#platform/settings';
import type { ScheduleContext } from '#schedule';
import type { GroupRef } from '../groups/ensure-group';
import { insertJobs, type Receipt } from '../sql/insert-jobs';
import { Timers } from '../timers/timers';
import { Intake } from './intake';
import type { JobRecord } from './job-record';
import type { JobSpec } from './job-spec';
import { JobWriter } from './job-writer';
import { create, type NewJob } from './transitions';

/** With two statements, one that waits for a key in somebody's transaction does not stop the rest. */
const SHARED_INSERTS = { maxSize: 100, concurrency: 2 };

interface Insert {
  job: NewJob;
  receipt: Receipt | undefined;
}

/** The engine's commands for jobs. Every feature schedules through it. */
@Injectable()
export class Jobs {
  private readonly inserts = new Batcher((all: Insert[]) => this.insertAll(all), SHARED_INSERTS);

  constructor(
    private readonly database: Database,
    private readonly clock: Clock,
    private readonly timers: Timers,
    private readonly intake: Intake,
    private readonly settings: Settings,
  ) {}

  scheduleContext(): ScheduleContext {
    return { now: this.clock.checkedNow(), defaultZone: this.settings.timeZone };
  }

  /** Does `work` in a transaction, or in the one that is open, and arms its timers after the commit. */
  write<T>(work: (writer: JobWriter) => Promise<T>): Promise<T> {
    return this.database.transaction(async () => {
      const writer = new JobWriter(this.database, this.intake, this.scheduleContext());
      const result = await work(writer);
      this.timers.arm(writer.wakeUps);
      return result;
    });
  }

  /**
   * Checks a spec for `insert`. Gives undefined if only a writer's `put` can store it: a transaction
   * is open, its calendar must be kept from being removed, or it is valid only as a repeat.
   */
  async prepare(spec: JobSpec, group: GroupRef, caller: Caller): Promise<NewJob | undefined> {
    if (this.database.inTransaction || spec.schedule?.calendar !== undefined) return undefined;
    const context = { sql: this.database, caller, ...this.scheduleContext() };
    const draft = await this.intake.draft(spec, group, context);
    return draft.timing?.schedule.validationError ? undefined : create(draft, context.now);
  }

  /**
   * Stores a job in one statement and one commit with the others that are created at the same moment.
   * Gives undefined if its key or its receipt is taken, or one of its batch is contended.
   */
  async insert(job: NewJob, receipt?: Receipt): Promise<JobRecord | undefined> {
    return (await this.inserts.add({ job, receipt })).get(job);
  }

  private async insertAll(all: Insert[]): Promise<Map<NewJob, JobRecord>> {
    try {
      const inserted = await insertJobs(
        this.database.creates,
        all.map(({ job }) => job),
        { receipts: all.map(({ receipt }) => receipt) },
      );
      this.timers.arm(inserted.wakeUps);
      return inserted.jobs;
    } catch (error) {
      if (isLockTimeout(error) || isDeadlock(error) || isUniqueViolation(error)) return new Map();
      // In an outage, those that are waiting would only wait to fail in their turn.
      this.inserts.rejectWaiting(error as Error);
      throw error;
    }
  }
}
