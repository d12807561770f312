import type { Cutoffs } from '#cleaner';
import type { Sql } from '#database';

/** Each event may have a thousand jobs. */
const BATCH_SIZE = 20;
const NOTE_BATCH_SIZE = 200;

/**
 * An event stays while any of its jobs has a run that is open, that ended recently, or that failed
 * and can still be retried. A row whose `xmin` differs has changed since this statement began, and
 * may have reminders or runs that the statement cannot see; so may a job that cannot be locked.
 */
const PURGE = `
  WITH scanned AS (
    SELECT id, ends_at, xmin AS seen FROM tminus.events
    WHERE ends_at BETWEEN tminus.from_ms($1) AND tminus.from_ms($3)
      AND (ends_at, id) > (tminus.from_ms($1), $2::bigint)
    ORDER BY ends_at, id LIMIT ${BATCH_SIZE}
  ), locked AS (
    SELECT event.id FROM scanned
    JOIN tminus.events event ON event.id = scanned.id AND event.xmin = scanned.seen
    FOR UPDATE OF event SKIP LOCKED
  ), owned AS (
    SELECT reminder.event_id, job.id, job.xmin AS seen
    FROM locked JOIN tminus.reminders reminder ON reminder.event_id = locked.id
    JOIN tminus.jobs job ON job.id = reminder.job_id
  ), spent AS (
    SELECT job.id FROM owned JOIN tminus.jobs job ON job.id = owned.id AND job.xmin = owned.seen
    WHERE (job.finished_at IS NULL OR job.finished_at <= tminus.from_ms($3)) AND NOT EXISTS (
      SELECT FROM tminus.runs run
      WHERE run.job_id = job.id
        AND (run.finished_at IS NULL OR (run.id = job.run_id AND run.state = 'failed'))
    )
    FOR UPDATE OF job SKIP LOCKED
  ), purged AS (
    DELETE FROM tminus.events WHERE id = ANY (ARRAY(
      SELECT id FROM locked
      EXCEPT SELECT event_id FROM owned WHERE id NOT IN (SELECT id FROM spent)
    ))
    RETURNING id
  ), purged_jobs AS (
    DELETE FROM tminus.jobs
    WHERE id = ANY (ARRAY(SELECT id FROM owned WHERE event_id IN (SELECT id FROM purged)))
  )
  SELECT (SELECT count(*) FROM purged)::integer AS count, tminus.to_ms(ends_at) AS "endsAt", id::text
  FROM scanned ORDER BY scanned.ends_at DESC, scanned.id DESC LIMIT 1`;

/** Takes each event's lock before it writes to its reminders, as every change does. */
const NOTE_ENDINGS = `
  WITH scanned AS (
    SELECT id FROM tminus.events WHERE id > $1::bigint ORDER BY id LIMIT ${NOTE_BATCH_SIZE}
  ), endings AS (
    SELECT reminder.event_id, reminder.identity, run.state, coalesce(run.reason, run.error) AS reason
    FROM scanned JOIN tminus.reminders reminder ON reminder.event_id = scanned.id
    JOIN tminus.jobs job ON job.id = reminder.job_id
    JOIN tminus.runs run ON run.id = job.run_id
    WHERE run.finished_at <= tminus.from_ms($2)
  ), locked AS (
    SELECT id FROM tminus.events WHERE id IN (SELECT event_id FROM endings) ORDER BY id FOR SHARE
  ), noted AS (
    UPDATE tminus.reminders reminder SET purged_state = endings.state, purged_reason = endings.reason
    FROM endings JOIN locked ON locked.id = endings.event_id
    WHERE reminder.event_id = endings.event_id AND reminder.identity = endings.identity
  )
  SELECT max(id)::text AS reached FROM scanned`;

/** Purges events that are over, with their jobs. The rest note how the runs that are about to go ended. */
export async function* purgeEvents(sql: Sql, { jobs, runs }: Cutoffs): AsyncIterable<number> {
  for (let after = { endsAt: 0, id: '0' }; ;) {
    const [batch] = await sql.query<typeof after & { count: number }>(PURGE, [
      after.endsAt,
      after.id,
      jobs,
    ]);
    if (!batch) break;
    after = batch;
    yield batch.count;
  }
  for (let after = '0'; ;) {
    const [batch] = await sql.query<{ reached: string | null }>(NOTE_ENDINGS, [after, runs]);
    if (!batch?.reached) return;
    after = batch.reached;
    yield 0;
  }
}
