import { type Cutoffs, deleteJobs, lockSpentJobs } from '#engine';
import type { Database } from '#platform/database';

/** Each event may have a thousand jobs. */
const BATCH_SIZE = 20;
const NOTE_BATCH_SIZE = 200;

const SCAN = `
  SELECT id::text, tminus.to_ms(ends_at) AS "endsAt" FROM tminus.events
  WHERE ends_at BETWEEN tminus.from_ms($1) AND tminus.from_ms($3)
    AND (ends_at, id) > (tminus.from_ms($1), $2::bigint)
  ORDER BY ends_at, events.id LIMIT ${BATCH_SIZE}`;

const LOCK = `
  SELECT id::text FROM tminus.events
  WHERE id = ANY ($1::bigint[]) AND ends_at <= tminus.from_ms($2::float8) FOR UPDATE SKIP LOCKED`;

/** Takes each event's lock before it writes to its reminders, as every change does. */
const NOTE_ENDINGS = `
  WITH scanned AS (
    SELECT id FROM tminus.events WHERE id > $1::bigint ORDER BY id LIMIT ${NOTE_BATCH_SIZE}
  ), endings AS (
    SELECT reminder.event_id, reminder.identity, run.state, coalesce(run.reason, run.error) AS reason
    FROM scanned JOIN tminus.reminders reminder ON reminder.event_id = scanned.id
    JOIN tminus.jobs_view job ON job.id = reminder.job_id
    JOIN tminus.runs_view run ON run.id = job.run_id
    WHERE run.finished_at <= tminus.from_ms($2)
  ), locked AS (
    SELECT id FROM tminus.events WHERE id IN (SELECT event_id FROM endings) ORDER BY id FOR SHARE
  ), noted AS (
    UPDATE tminus.reminders reminder SET purged_state = endings.state, purged_reason = endings.reason
    FROM endings JOIN locked ON locked.id = endings.event_id
    WHERE reminder.event_id = endings.event_id AND reminder.identity = endings.identity
  )
  SELECT max(id)::text AS reached FROM scanned`;

/** An event goes when all of its jobs may, and takes them along. */
async function purgeBatch(database: Database, ids: string[], cutoffs: Cutoffs): Promise<number> {
  const locked = await database.query<{ id: string }>(LOCK, [ids, cutoffs.jobs]);
  const events = await database.prisma.event.findMany({
    where: { id: { in: locked.map(({ id }) => BigInt(id)) } },
    select: { id: true, reminders: { select: { jobId: true } } },
  });
  const jobIdsOf = (some: typeof events): string[] =>
    some.flatMap(({ reminders }) => reminders.map(({ jobId }) => String(jobId)));
  const spent = new Set(await lockSpentJobs(database, jobIdsOf(events), cutoffs));
  const over = events.filter((event) => jobIdsOf([event]).every((id) => spent.has(id)));

  await database.prisma.event.deleteMany({ where: { id: { in: over.map(({ id }) => id) } } });
  await deleteJobs(database, jobIdsOf(over));
  return over.length;
}

/** Purges events that are over. The rest note how the runs that are about to go ended. */
export async function* purgeEvents(database: Database, cutoffs: Cutoffs): AsyncIterable<number> {
  for (let after = { endsAt: 0, id: '0' }; ;) {
    const scanned = await database.firing.query<typeof after>(SCAN, [
      after.endsAt,
      after.id,
      cutoffs.jobs,
    ]);
    const last = scanned.at(-1);
    if (!last) break;
    after = last;
    const ids = scanned.map(({ id }) => id);
    yield database.transaction(() => purgeBatch(database, ids, cutoffs));
  }
  for (let after = '0'; ;) {
    const [batch] = await database.firing.query<{ reached: string | null }>(NOTE_ENDINGS, [
      after,
      cutoffs.runs,
    ]);
    if (!batch?.reached) return;
    after = batch.reached;
    yield 0;
  }
}
