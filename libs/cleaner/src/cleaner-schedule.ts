import { Injectable, type OnModuleInit } from '@nestjs/common';
import { readInput } from '#api';
import { DEFAULT_GROUP } from '#groups';
import { type JobInput, Jobs } from '#jobs';
import { PayloadRules } from '#runs';
import { Settings } from '#settings';
import { CLEANER, CleanerPayload } from './cleaner-payload.dto';

const NIGHTLY = '0 0 3 * * ?';

/** Makes sure that the cluster has its one cleaner job. */
@Injectable()
export class CleanerSchedule implements OnModuleInit {
  constructor(
    private readonly jobs: Jobs,
    private readonly rules: PayloadRules,
    private readonly settings: Settings,
  ) {}

  /** The job follows `TMINUS_TIME_ZONE`. An operator's stop, or another schedule, is left alone. */
  async onModuleInit(): Promise<void> {
    this.rules.register(CLEANER, {
      check: (payload) => void readInput(CleanerPayload, payload ?? {}),
    });
    const input: JobInput = {
      key: CLEANER,
      handler: CLEANER,
      description: 'Purges finished jobs and old runs',
      schedule: { cron: NIGHTLY },
    };
    const context = {
      ...this.jobs.scheduleContext(),
      defaultZone: this.settings.timeZone ?? 'UTC',
    };
    const draft = this.jobs.draft(input, DEFAULT_GROUP, context);

    await this.jobs.write(async (writer) => {
      const [job] = await writer.lock({ keys: [{ groupId: DEFAULT_GROUP.id, key: CLEANER }] });
      if (!job) await writer.put([draft]);
      else if (job.schedule?.cron === NIGHTLY && job.schedule.timeZone === undefined) {
        await writer.revise(job, {
          definition: { ...job, expiresAt: undefined },
          timing: draft.timing,
        });
      }
    });
  }
}
