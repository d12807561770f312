import { Injectable } from '@nestjs/common';
import { Database, isDeadlock, isLockTimeout } from '#database';
import { Timers } from '#timers';
import type { JobRecord } from './job-record';
import { insertJobs } from './sql/insert-jobs';
import type { NewJob } from './transitions';

const MAX_BATCH_SIZE = 100;
/** With two, one that waits for a key in somebody's open transaction does not stop the rest. */
const MAX_STATEMENTS = 2;

interface Waiter {
  job: NewJob;
  resolve: (stored: JobRecord | undefined) => void;
  reject: (error: unknown) => void;
}

/**
 * Lets jobs that are created at the same moment share one statement and one commit. Nothing waits
 * for company: a batch is whatever arrived while the statements before it were under way.
 */
@Injectable()
export class SharedInserts {
  private readonly waiting: Waiter[] = [];
  private statements = 0;

  constructor(
    private readonly database: Database,
    private readonly timers: Timers,
  ) {}

  /**
   * Resolves after the commit, and joins no transaction. Gives undefined, with nothing stored, if the
   * job needs a transaction of its own: its key is taken, or some key in its batch is contended.
   */
  insert(job: NewJob): Promise<JobRecord | undefined> {
    return new Promise((resolve, reject) => {
      this.waiting.push({ job, resolve, reject });
      if (this.statements < MAX_STATEMENTS) void this.insertWaiting();
    });
  }

  private async insertWaiting(): Promise<void> {
    this.statements++;
    await new Promise(setImmediate);
    while (this.waiting.length > 0) {
      const batch = this.waiting.splice(0, MAX_BATCH_SIZE);
      try {
        const jobs = new Map(batch.map(({ job }, index) => [index, job]));
        const inserted = await insertJobs(this.database.firing, jobs);
        this.timers.arm(inserted.wakeUps);
        for (const [index, { resolve }] of batch.entries()) resolve(inserted.jobs.get(index));
      } catch (error) {
        this.giveUp(batch, error);
      }
    }
    this.statements--;
  }

  private giveUp(batch: Waiter[], error: unknown): void {
    if (isLockTimeout(error) || isDeadlock(error)) {
      for (const { resolve } of batch) resolve(undefined);
    } else {
      // In an outage, those that are waiting would only wait to fail in their turn.
      for (const { reject } of [...batch, ...this.waiting.splice(0)]) reject(error);
    }
  }
}
