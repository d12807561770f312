import type { ReminderContext } from '#features/reminders';
import type { Sql } from '#platform/database';
import { parseForHandler } from '#platform/json';
import { DeliveryError } from '../delivery-error';

/** Asking for an open run spares the partitions of the history. */
const FIND = `
  SELECT payload, metadata -> 'event' AS event, metadata ->> 'calendarEntry' AS "calendarEntry",
    state = 'running' AND attempt = $2 AND NOT cancel_requested AS "goesOn"
  FROM tminus.runs_view WHERE id = $1::bigint AND finished_at IS NULL AND erased_attempt >= $2`;

interface Row extends Pick<ReminderContext, 'event'> {
  payload: string;
  calendarEntry: string | null;
  goesOn: boolean;
}

/**
 * What an erasure has left of an attempt's message, if one has touched it since the claim. It does
 * not abort a run that others share, so the attempt has to ask.
 */
export async function afterErasure(
  sql: Sql,
  run: ReminderContext,
): Promise<{ payload: unknown; run: ReminderContext } | undefined> {
  // Without the database no receipt can be kept, so stopping halfway would send mails twice.
  const [row] = await sql.query<Row>(FIND, [run.id, run.attempt]).catch(() => []);
  if (!row) return undefined;
  const { payload, event, calendarEntry, goesOn } = row;
  if (!goesOn) throw new DeliveryError('its data was erased', { final: true });
  return {
    payload: parseForHandler(payload),
    run: { ...run, event, calendarEntry: calendarEntry ?? undefined },
  };
}
