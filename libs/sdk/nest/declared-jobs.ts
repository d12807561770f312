import { DEFAULT_GROUP, type Handler, type Jobs, timingOf } from '#engine';
import { JobInput } from '#features/jobs';
import { InputError, readInput } from '#platform/http';
import { Calendar, WEEKDAYS } from '#schedule';
import { assertEnded, declaredJobOf, declaredKeyOf, declaredWrongly } from './declared-job';

/** Stands in for the stored one, which is looked up when the job is stored. */
const ANY_CALENDAR = new Calendar('', {
  workdays: WEEKDAYS,
  holidays: [],
  extraWorkdays: [],
  knownYears: null,
});

/** The recurring jobs that an app's handlers declare, for a worker that has the database. */
export class DeclaredJobs {
  private readonly inputs = new Map<Handler, JobInput>();
  private readonly undeclaredKeys: string[] = [];

  /** Refuses a mistake before anything has connected. */
  constructor(handlers: readonly Handler[], defaultZone: string | undefined) {
    for (const handler of handlers) {
      const job = declaredJobOf(handler);
      try {
        if (job) this.inputs.set(handler, checked(job, defaultZone));
        else this.undeclaredKeys.push(declaredKeyOf(handler));
      } catch (error) {
        throw declaredWrongly(handler, error);
      }
    }
  }

  /** Like posting each key again, so a job that an operator has stopped stays stopped. */
  async store(jobs: Jobs): Promise<void> {
    const unwanted = [...this.undeclaredKeys];
    for (const [handler, input] of this.inputs) {
      try {
        await jobs.write((writer) => writer.put([input]));
      } catch (error) {
        if (!(error instanceof InputError)) throw error;
        assertEnded(handler, input, error, error.cause.code);
        unwanted.push(declaredKeyOf(handler));
      }
    }
    const keys = unwanted.map((key) => ({ groupId: DEFAULT_GROUP.id, key }));
    await jobs.write(async (writer) => {
      await writer.remove(await writer.lock({ keys }), 'Its handler no longer declares a schedule');
    });
  }
}

function checked(job: JobInput, defaultZone?: string): JobInput {
  const input = readInput(JobInput, job);
  timingOf(input, { now: Date.now(), defaultZone, calendars: { get: () => ANY_CALENDAR } });
  return input;
}
