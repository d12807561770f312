import type { Sql } from '#platform/database';
import type { EventRecord } from '../event-record';

export interface EventAddress {
  groupId: number;
  key: string;
}

/** The ids of the events at the addresses in `$1`, one index look-up each. */
export const ADDRESSED = `ARRAY(
  SELECT (SELECT id FROM tminus.events WHERE group_id = wanted."groupId" AND key = wanted.key)
  FROM json_to_recordset($1::json) AS wanted ("groupId" integer, key text)
)`;

export function addressesText(addresses: readonly EventAddress[]): string {
  return JSON.stringify(addresses.map(({ groupId, key }) => ({ groupId, key })));
}

/** What an event and its summary share, from the table under the alias `event`. */
export const EVENT_FIELDS = `
  event.id::text, event.key, event.title, event.tags, event.time_zone AS "timeZone", event.owner, event.version,
  event.quiet_hours AS "quietHours", event.series -> 'times' AS "seriesTimes",
  tminus.to_ms(event.start_time) AS "startTime",
  tminus.to_ms(event.created_at) AS "createdAt",
  tminus.to_ms(event.updated_at) AS "updatedAt",
  (SELECT json_build_object('id', id, 'name', name, 'destination', destination)
   FROM tminus.groups WHERE id = event.group_id) AS "group"`;

/** One statement, so that the reminders are those of the start time beside them. */
const FIND = `
  SELECT ${EVENT_FIELDS}, event.given_start AS "givenStart",
    event.series -> 'reminders' AS "seriesReminders", tminus.to_ms(event.extend_by) AS "extendBy",
    (SELECT coalesce(json_agg(found ORDER BY found.position, found."dueAt"), '[]') FROM (
      SELECT reminder.identity AS slot, split_part(reminder.identity, '@', 1) AS identity,
        reminder.position, reminder.given_id AS "givenId", reminder.options, reminder.occurrence,
        reminder.recipient, reminder.side, reminder."offset", reminder.handler, reminder.payload,
        job.id::text AS "jobId", run.id::text AS "runId", job.schedule_identity AS "scheduleIdentity",
        tminus.to_ms(job.due_at) AS "dueAt", job.cron, job.cron_time_zone AS "cronTimeZone",
        job.is_provisional AS "isProvisional", run.move,
        job.metadata ->> 'calendarEntry' AS "calendarEntry",
        run.result = '{"deliveredTo":"log"}' AS "wasOnlyLogged",
        job.finished_at IS NOT NULL OR coalesce(run.attempt, 0) > 0 AS "hasBegun",
        job.state = 'stopped' AS "isStopped",
        CASE
          WHEN job.state = 'stopped' AND job.finished_at IS NULL
            AND run.state IS DISTINCT FROM 'running' THEN 'stopped'
          ELSE coalesce(run.state, reminder.purged_state)::text
        END AS state,
        CASE
          WHEN run.id IS NOT NULL THEN coalesce(run.reason, run.error)
          WHEN job.run_id IS NOT NULL THEN reminder.purged_reason
        END AS reason
      FROM tminus.reminders reminder
      JOIN tminus.jobs_view job ON job.id = reminder.job_id
      LEFT JOIN tminus.runs_view run ON run.id = job.run_id
      WHERE reminder.event_id = event.id
    ) found) AS reminders
  FROM tminus.events event`;

export function findEvents(sql: Sql, ids: readonly string[]): Promise<EventRecord[]> {
  return sql.query(`${FIND} WHERE event.id = ANY ($1::bigint[])`, [ids]);
}

export function findEventsAt(sql: Sql, addresses: readonly EventAddress[]): Promise<EventRecord[]> {
  return sql.query(`${FIND} WHERE event.id = ANY (${ADDRESSED})`, [addressesText(addresses)]);
}
