import { Injectable } from '@nestjs/common';
import {
  type ErasedRun,
  Eraser,
  type Erasure,
  ErasureNotes,
  type ErasurePart,
  hasTag,
  type JobRecord,
  Jobs,
  type JobWriter,
  type Walk,
  walkIds,
} from '#engine';
import { Database, type Event, Prisma, type Reminder } from '#platform/database';
import { keyAndOwnerOf, OWNER_PREFIX } from '../reminder-jobs';
import { eventIn } from '../run-event';
import { keepErased } from './erased-attendees';
import { type Remainder, withoutPerson } from './without-person';

const LOCK = 'SELECT FROM tminus.events WHERE id = $1::bigint FOR UPDATE';
const RENEW_VERSION = `UPDATE tminus.events SET version = nextval('tminus.event_versions') WHERE id = $1::bigint`;

/** Erases events, or one person's part in them, each with its jobs in one transaction. */
@Injectable()
export class EventErasure implements ErasurePart {
  constructor(
    private readonly database: Database,
    private readonly jobs: Jobs,
    private readonly eraser: Eraser,
    private readonly notes: ErasureNotes,
  ) {
    eraser.register(this);
  }

  async before(erasure: Erasure): Promise<void> {
    const where = whereToLook(erasure);
    if (!where) return;
    const walk = { table: 'tminus.events', scope: erasure.scope, ...where };
    for await (const ids of walkIds(this.database, walk)) {
      for (const id of ids) {
        const isErased = await this.jobs.write((writer) => this.eraseEvent(id, erasure, writer));
        erasure.count('events', Number(isErased));
      }
    }
  }

  /** An event that was deleted before is known only by its runs. */
  async withRuns(runs: readonly ErasedRun[], erasure: Erasure): Promise<void> {
    const named = runs.flatMap(({ groupId, metadata, isWhole }) => {
      const event = isWhole && eventIn(metadata);
      return event ? [{ groupId, key: event.key }] : [];
    });
    const existing = await this.database.prisma.event.findMany({
      where: { OR: named },
      select: { groupId: true, key: true },
    });
    const gone = named.filter(
      ({ groupId, key }) =>
        !existing.some((event) => event.groupId === groupId && event.key === key),
    );
    await this.notes.add(erasure, { owners: gone.map(ownerOf) });
  }

  private async eraseEvent(id: string, erasure: Erasure, writer: JobWriter): Promise<boolean> {
    const { prisma } = this.database;
    await this.database.query(LOCK, [id]);
    const where = { id: BigInt(id) };
    const event = await prisma.event.findUnique({ where, include: { reminders: true } });
    if (!event) return false;
    const lockJobs = (): Promise<JobRecord[]> =>
      writer.lock({ ids: event.reminders.map(({ jobId }) => String(jobId)) });
    const jobs = await lockJobs();
    const rest = erasure.mention ? withoutPerson(event, erasure.mention, erasure.judge) : undefined;

    const { groupId, owner } = event;
    if (owner !== null && erasure.mention) {
      await keepErased(this.database, { groupId, owner }, erasure.mention.text);
    }
    if (!rest) {
      await this.eraser.eraseJobs(jobs, erasure, writer, () => 'whole');
      await prisma.event.delete({ where });
      await this.notes.add(erasure, { owners: [ownerOf(event)] });
      return true;
    }
    await this.renameJobs(event, rest, writer);
    const removed = await this.eraser.eraseJobs(await lockJobs(), erasure, writer);
    const jobId = { in: removed.map((job) => BigInt(job.id)) };
    await prisma.reminder.deleteMany({ where: { eventId: event.id, jobId } });
    const isChanged = removed.length + rest.reminders.length + Object.keys(rest.changes).length > 0;
    // An edit that began before the erasure must not bring the person back.
    if (isChanged) await this.database.query(RENEW_VERSION, [id]);
    await this.store(event, rest.changes, rest.reminders);
    return isChanged;
  }

  /**
   * A reminder's job has the reminder's identity in its key. This passes the job's content on to its
   * open run, so it comes before the job is erased: the sweep finds a run only by what it still says.
   */
  private async renameJobs(
    event: Event & { reminders: Reminder[] },
    { reminders }: Remainder,
    writer: JobWriter,
  ): Promise<void> {
    const renamed = new Map(reminders.map(({ identity, changes }) => [identity, changes.identity]));
    const slots = new Map<string, string>();
    for (const { jobId, identity } of event.reminders) {
      const slot = renamed.get(identity);
      if (typeof slot === 'string') slots.set(String(jobId), slot);
    }
    if (slots.size === 0) return;
    const jobs = await writer.lock({ ids: [...slots.keys()] });
    await writer.pass(
      jobs.map((job) => ({ job, to: keyAndOwnerOf(event.key, slots.get(job.id) as string) })),
    );
  }

  private async store(
    { id: eventId }: Event,
    changes: Prisma.EventUpdateInput,
    reminders: {
      identity: Reminder['identity'];
      changes: Prisma.ReminderUpdateManyMutationInput;
    }[],
  ): Promise<void> {
    const { prisma } = this.database;
    await prisma.event.update({ where: { id: eventId }, data: changes, select: { id: true } });
    for (const { identity, changes: data } of reminders) {
      await prisma.reminder.updateMany({ where: { eventId, identity }, data });
    }
  }
}

function ownerOf({ groupId, key }: Pick<Event, 'groupId' | 'key'>): {
  groupId: number;
  owner: string;
} {
  return { groupId, owner: OWNER_PREFIX + key };
}

function whereToLook({ subject }: Erasure): Pick<Walk, 'indexed' | 'matches'> | undefined {
  if ('key' in subject) return undefined;
  if ('tag' in subject) return { indexed: hasTag('item', subject.tag) };
  if ('owner' in subject) {
    return { indexed: Prisma.sql`item.key = ${subject.owner.slice(OWNER_PREFIX.length)}` };
  }
  const { loosePattern } = subject.mention;
  return {
    matches: Prisma.sql`(
      concat_ws(' ', item.key, item.title, item.tags, item.series) ~ ${loosePattern}
      OR (
        SELECT bool_or(concat_ws(' ', recipient, given_id, payload, purged_reason, occurrence) ~ ${loosePattern})
        FROM tminus.reminders WHERE event_id = item.id
      )
    )`,
  };
}
