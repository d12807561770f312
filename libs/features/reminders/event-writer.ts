import { isDeepStrictEqual } from 'node:util';
import { Injectable } from '@nestjs/common';
import type { JobRecord, JobWriter, Outcome, Written } from '#engine';
import { type EventRecord, isListed, type ReminderRecord } from './event-record';
import type { EventPlan } from './plan-event';
import { MISSED_BECAUSE } from './plan-reminder';
import { jobOf, keyAndOwnerOf } from './reminder-jobs';
import { SKIPPED_BECAUSE } from './sent-reminders';
import { findEvents } from './sql/find-events';
import { storeEvents } from './sql/store-events';
import { type Slot, storeReminders } from './sql/store-reminders';

const FIND_JOB_IDS =
  'SELECT job_id::text AS "jobId" FROM tminus.reminders WHERE event_id = ANY ($1::bigint[])';
const DELETE = 'DELETE FROM tminus.events WHERE id = ANY ($1::bigint[])';
const STORE_GIVEN_START = 'UPDATE tminus.events SET given_start = $2::jsonb WHERE id = $1::bigint';

/** The jobs that a change may touch, locked in the transaction of `writer`. */
export interface LockedJobs {
  jobs: ReadonlyMap<string, JobRecord>;
  writer: JobWriter;
}

export interface EventChange {
  record: EventRecord;
  plan: EventPlan;
}

/** Carries out plans, in a number of statements that grows with neither events nor reminders. */
@Injectable()
export class EventWriter {
  /** Locks the jobs and runs of locked events before reading them, so that no reminder starts or ends meanwhile. */
  async open(ids: string[], writer: JobWriter): Promise<LockedJobs & { records: EventRecord[] }> {
    const reminders = await writer.sql.query<{ jobId: string }>(FIND_JOB_IDS, [ids]);
    const jobIds = reminders.map(({ jobId }) => jobId);
    const locked = await this.lockJobs(jobIds, writer);
    await writer.lockRuns([...locked.jobs.values()]);
    return { ...locked, records: await findEvents(writer.sql, ids) };
  }

  async lockJobs(ids: string[], writer: JobWriter): Promise<LockedJobs> {
    const jobs = ids.length > 0 ? await writer.lock({ ids }) : [];
    return { jobs: new Map(jobs.map((job) => [job.id, job])), writer };
  }

  /** Gives the outcomes by event id. */
  async apply(
    changes: readonly EventChange[],
    locked: LockedJobs,
  ): Promise<Map<string, Outcome | undefined>> {
    if (changes.length === 0) return new Map();
    const { writer } = locked;
    const wanted = changes.flatMap((change) =>
      change.plan.reminders.map((one) => ({ ...change, one })),
    );
    const taken = takenJobs(changes);
    const rowsOf = (pick: (plan: EventPlan) => ReminderRecord[]): (Slot & { jobId: string })[] =>
      changes.flatMap(({ record, plan }) =>
        pick(plan)
          .filter(({ jobId }) => !taken.has(jobId))
          .map(({ slot, jobId }) => ({ eventId: record.id, slot, jobId })),
      );
    const remembered = rowsOf(({ dropped }) => dropped.filter(({ hasBegun }) => hasBegun));
    const gone = rowsOf((plan) => [
      ...plan.forgotten,
      ...plan.dropped.filter((one) => !one.hasBegun),
    ]);
    const unsent = rowsOf(({ dropped }) =>
      dropped.filter(({ hasBegun, state }) => hasBegun && state !== 'succeeded'),
    );
    const stopped = [
      ...(await writer.stop(jobsOf(remembered, locked))),
      ...(await writer.retire(jobsOf(unsent, locked).filter(({ state }) => state === 'finished'))),
    ];
    const removed = await writer.remove(jobsOf(gone, locked), 'The reminder was dropped');
    await this.pass(taken, writer);

    const written = await writer.put(
      wanted.map(({ one, plan, record }) => jobOf(one, plan.event, record.group, writer.now)),
      { pathOf: (index) => wanted[index]?.one.path ?? '' },
    );
    const listed = wanted.map(({ one, record }, index) => ({
      ...one,
      job: (written[index] as Written).job,
      eventId: record.id,
    }));
    const endedFor = (reason: string): JobRecord[] =>
      listed
        .filter(({ arms, progress }) => arms && progress.reason === reason)
        .map(({ job }) => job);
    for (const reason of Object.values(MISSED_BECAUSE)) await writer.miss(endedFor(reason), reason);
    for (const reason of Object.values(SKIPPED_BECAUSE)) {
      await writer.cancel(endedFor(reason), reason);
    }
    // Only a reminder that was dropped unsent after it had begun, and has come back, goes on one by one.
    for (const { stored, job } of listed) {
      if (stored && !isListed(stored) && job.state === 'stopped') await writer.start(job);
    }

    await storeReminders(writer.sql, {
      listed: listed.map(({ eventId, slot, spec, position, occurrence, job }) => ({
        ...spec,
        eventId,
        slot,
        position,
        occurrence,
        jobId: job.id,
      })),
      remembered,
      gone,
    });
    await storeEvents(
      writer.sql,
      changes.map(({ record, plan }) => ({ id: record.id, plan })),
    );
    const outcomes = outcomesByJob([...stopped, ...removed, ...written]);
    return new Map(changes.map(({ record }) => [record.id, overallOutcome(record, outcomes)]));
  }

  /** Gives each event with its reminders as they stood at the end. */
  async remove(
    records: readonly EventRecord[],
    locked: LockedJobs,
  ): Promise<{ record: EventRecord; outcome: Outcome }[]> {
    const reason = 'The event was cancelled';
    const jobs = records.flatMap(({ reminders }) => jobsOf(reminders, locked));
    const outcomes = outcomesByJob(await locked.writer.remove(jobs, reason));
    await locked.writer.sql.query(DELETE, [records.map(({ id }) => id)]);

    return records.map((record) => {
      const reminders = record.reminders.map((reminder): ReminderRecord => {
        const outcome = outcomes.get(reminder.jobId);
        if (outcome === 'cancelled') return { ...reminder, state: outcome, reason };
        return outcome === 'running' ? { ...reminder, state: outcome } : reminder;
      });
      const outcome = overallOutcome(record, outcomes) ?? 'cancelled';
      return { record: { ...record, reminders }, outcome };
    });
  }

  /** For a request that changes nothing but how the start is written. */
  async storeGivenStart(
    { plan: { givenStart }, record }: EventChange,
    { writer }: LockedJobs,
  ): Promise<void> {
    if (isDeepStrictEqual(givenStart, record.givenStart)) return;
    await writer.sql.query(STORE_GIVEN_START, [record.id, JSON.stringify(givenStart)]);
  }

  private async pass(taken: TakenJobs, writer: JobWriter): Promise<void> {
    if (taken.size === 0) return;
    const jobs = await writer.lock({ ids: [...taken.keys()] });
    await writer.pass(jobs.map((job) => ({ job, to: (taken.get(job.id) as TakenJob).to })));
    const gone = [...taken.values()].map(({ from }) => from);
    await storeReminders(writer.sql, { listed: [], remembered: [], gone });
  }
}

/** A job that passes from another event's row to its new key and owner. */
interface TakenJob {
  from: Slot;
  to: Pick<JobRecord, 'key' | 'owner'>;
}

/** By job id. */
type TakenJobs = ReadonlyMap<string, TakenJob>;

function takenJobs(changes: readonly EventChange[]): TakenJobs {
  const taken = new Map<string, TakenJob>();
  for (const { plan } of changes) {
    for (const { stored, takenFrom, slot } of plan.reminders) {
      if (!stored || !takenFrom) continue;
      const from = { eventId: takenFrom, slot: stored.slot };
      taken.set(stored.jobId, { from, to: keyAndOwnerOf(plan.event.key, slot) });
    }
  }
  return taken;
}

type Outcomes = ReadonlyMap<string, Outcome | undefined>;

function jobsOf(reminders: readonly { jobId: string }[], { jobs }: LockedJobs): JobRecord[] {
  return reminders.flatMap(({ jobId }) => jobs.get(jobId) ?? []);
}

function outcomesByJob(written: readonly Written[]): Outcomes {
  return new Map(written.map(({ job, outcome }) => [job.id, outcome]));
}

/** One outcome for all reminders: `running` if any is being sent, else `cancelled` if any was. */
function overallOutcome({ reminders }: EventRecord, outcomes: Outcomes): Outcome | undefined {
  const own = new Set(reminders.map(({ jobId }) => outcomes.get(jobId)));
  return (['running', 'cancelled', 'alreadyRan'] as const).find((outcome) => own.has(outcome));
}
