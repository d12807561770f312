import type { Sql } from '#platform/database';
import type { ReminderRecord, ReminderSpec } from '../event-record';

export interface Slot {
  eventId: string;
  slot: string;
}

export interface ReminderRows {
  listed: (Slot & ReminderSpec & Pick<ReminderRecord, 'position' | 'occurrence' | 'jobId'>)[];
  /** Those that lose their place in the list, and keep their jobs. */
  remembered: Slot[];
  /** Those whose jobs were removed or passed on. One of them may be listed with a new job. */
  gone: Slot[];
}

/** The three parts touch different rows, so their order does not matter. */
const STORE = `
  WITH listed AS (
    SELECT * FROM json_to_recordset($1::json) AS listed ("eventId" bigint, slot text,
      position integer, "givenId" text, recipient text, side tminus.reminder_side, "offset" text,
      handler text, payload text, options jsonb, occurrence jsonb, "jobId" bigint)
  ), remembered AS (
    UPDATE tminus.reminders SET position = NULL
    FROM json_to_recordset($2::json) AS given ("eventId" bigint, slot text)
    WHERE event_id = given."eventId" AND identity = given.slot
  ), deleted AS (
    DELETE FROM tminus.reminders USING (
      SELECT * FROM json_to_recordset($3::json) AS given ("eventId" bigint, slot text)
      EXCEPT SELECT "eventId", slot FROM listed
    ) gone
    WHERE event_id = gone."eventId" AND identity = gone.slot
  )
  INSERT INTO tminus.reminders (event_id, identity, position, given_id, recipient, side, "offset",
    handler, payload, options, occurrence, job_id)
  SELECT * FROM listed
  ON CONFLICT (event_id, identity) DO UPDATE SET
    position = excluded.position, recipient = excluded.recipient, side = excluded.side,
    "offset" = excluded."offset", handler = excluded.handler, payload = excluded.payload,
    options = excluded.options, occurrence = excluded.occurrence, job_id = excluded.job_id`;

/** Their events must be locked. */
export async function storeReminders(sql: Sql, rows: ReminderRows): Promise<void> {
  const values = [rows.listed, rows.remembered, rows.gone].map((some) => JSON.stringify(some));
  await sql.query(STORE, values);
}
