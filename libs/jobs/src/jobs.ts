import { Injectable } from '@nestjs/common';
import { InputError, underField } from '#api';
import { Database, DatabaseClock } from '#database';
import type { GroupRef } from '#groups';
import { PayloadRules, WorkerDirectory } from '#runs';
import type { ScheduleContext } from '#schedule';
import { Settings } from '#settings';
import { Timers } from '#timers';
import { draftJob, type JobDraft } from './draft';
import type { JobInput } from './job-input.dto';
import { JobWriter } from './job-writer';

/** The door through which every feature schedules. */
@Injectable()
export class Jobs {
  constructor(
    private readonly database: Database,
    private readonly clock: DatabaseClock,
    private readonly timers: Timers,
    private readonly rules: PayloadRules,
    private readonly workers: WorkerDirectory,
    private readonly settings: Settings,
  ) {}

  scheduleContext(): ScheduleContext {
    return { now: this.clock.checkedNow(), defaultZone: this.settings.timeZone };
  }

  /** Refuses a payload that a built-in handler could do nothing with, or a slip in its name. */
  async checkPayload(group: GroupRef, handler: string, payload: unknown): Promise<void> {
    if (group.destination !== 'workers') return;
    const name = this.rules.nameOf(handler) ?? handler;
    if (name !== handler && !(await this.workers.usersHandlers()).has(handler)) {
      throw new InputError('handler', `is spelled ${name}`);
    }
    try {
      await this.rules.check(handler, payload);
    } catch (error) {
      if (!(await this.workers.usersHandlers()).has(handler)) throw underField('payload', error);
    }
  }

  draft(input: JobInput, group: GroupRef, context = this.scheduleContext()): JobDraft {
    return draftJob(input, { ...context, group, rules: this.rules });
  }

  /** Does `work` in a transaction, or in the one that is open, and arms its timers after the commit. */
  write<T>(work: (writer: JobWriter) => Promise<T>): Promise<T> {
    return this.database.transaction(async () => {
      const writer = new JobWriter(this.database, this.clock.now());
      const result = await work(writer);
      this.timers.arm(writer.wakeUps);
      return result;
    });
  }
}
