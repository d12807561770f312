/** How an event's reminder or a feed's rule becomes the texts of a form, and back. */
import type { FeedRule, NewReminder, Reminder } from '#sdk/client';
import { dayRulesOf, type DayValues, dayValuesOf } from '../time/day-rules';
import { newNamesIn } from '../ui/name-lists';
import { type Contested, unlessBlank } from '../ui/use-fields';
import { type MessageValues, messageValuesOf, payloadWith } from './message-values';

type FieldName = 'offset' | 'side' | 'recipient' | 'timeZone' | 'locale';

export interface ReminderValues
  extends Record<FieldName, string>, MessageValues, DayValues, Contested<ReminderValues> {
  attendees: boolean;
  /** What the form has no input for. */
  kept: Pick<NewReminder, 'id' | 'handler' | 'payload'>;
  /** Which stored reminder the row began as, whatever has been typed into it since. */
  origin?: string;
}

export type Rows = { reminders: ReminderValues[] };

export function reminderValuesOf(given: Reminder | FeedRule): ReminderValues {
  const { before, after, id, handler, payload, recipient, atTime } = given;
  const { alarms, attendees = false } = given as FeedRule;
  const side = after ? 'after' : 'before';
  return {
    offset: before ?? after ?? '15m',
    side: alarms ? 'alarms' : side,
    recipient: recipient ?? '',
    ...messageValuesOf(payload),
    timeZone: given.timeZone ?? '',
    locale: given.locale ?? '',
    ...dayValuesOf(given),
    attendees,
    kept: { id: id ?? undefined, handler, payload },
    origin: JSON.stringify([id ?? [recipient, before, after, atTime, handler], alarms, attendees]),
  };
}

export function newReminder(message: Partial<MessageValues>): ReminderValues {
  return { ...reminderValuesOf({ before: '15m' }), ...message, origin: undefined };
}

export function isMessage({ kept: { handler = 'msgJobHandler' } }: ReminderValues): boolean {
  return handler === 'msgJobHandler';
}

export function reminderOf(values: ReminderValues): FeedRule {
  const { side, offset, attendees, kept } = values;
  return {
    ...kept,
    payload: payloadWith(kept.payload, values),
    ...(side === 'alarms' ? { alarms: true } : { [side]: offset }),
    ...(attendees ? { attendees } : { recipient: unlessBlank(values.recipient) }),
    timeZone: unlessBlank(values.timeZone),
    locale: unlessBlank(values.locale),
    ...dayRulesOf(values),
  };
}

export function attendeesOf(rows: readonly ReminderValues[]): string[] {
  return [...new Set(rows.flatMap(({ recipient }) => unlessBlank(recipient) ?? []))];
}

/** Somebody new gets the reminders that the last attendee has. */
export function withAttendees(rows: readonly ReminderValues[], wanted: string[]): ReminderValues[] {
  const known = attendeesOf(rows);
  const last = known.at(-1) ?? '';
  const isOfLast = (row: ReminderValues): boolean =>
    row.recipient.trim() === last && (last !== '' || isMessage(row));
  // With nobody left, the last one's reminders stay for whoever is added next.
  const added = wanted.length > 0 ? newNamesIn(wanted, known) : [''];
  const copies = added.flatMap((recipient) =>
    rows.filter(isOfLast).map((row) => ({
      ...row,
      ...(isMessage(row) && { to: '' }),
      recipient,
      kept: { ...row.kept, id: undefined },
      origin: undefined,
      theirs: undefined,
    })),
  );
  const stays = (row: ReminderValues): boolean =>
    row.recipient.trim() ? wanted.includes(row.recipient.trim()) : !isOfLast(row);
  return [...rows.filter(stays), ...copies];
}
