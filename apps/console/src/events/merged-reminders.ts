/** How the user's edit of a list of reminders is merged with somebody else's. */
import { contestedIn, differing } from '../ui/use-fields';
import type { ReminderValues, Rows } from './reminder-values';

/** The form types these into all rows at once. */
const SHARED = ['channel', 'subject', 'text'] as const;

/** A reminder without an id gets another origin when its time changes. */
function mayBeRetimed(old: ReminderValues, their: ReminderValues): boolean {
  return (
    old.recipient === their.recipient &&
    old.attendees === their.attendees &&
    old.kept.id === their.kept.id &&
    old.kept.handler === their.kept.handler
  );
}

/** Whether the user typed something into a row that none of `others` has. */
function hasOwnWork(changes: Partial<ReminderValues>, others: ReminderValues[]): boolean {
  const kept: string[] = SHARED.filter((name) => others.some((row) => row[name] === changes[name]));
  return Object.keys(changes).some((name) => !kept.includes(name));
}

/** The rows with both what the user has done to `base` and what somebody else has. */
export function mergedReminders(
  { reminders: base }: Rows,
  { reminders: typed }: Rows,
  { reminders: theirs }: Rows,
): Rows {
  const before = new Map(base.map((row) => [row.origin, row]));
  const stored = new Map(theirs.map((row) => [row.origin, row]));
  const added = theirs.filter(({ origin }) => !before.has(origin));
  const takeRetimed = (old: ReminderValues): ReminderValues | undefined => {
    const index = added.findIndex((their) => mayBeRetimed(old, their));
    return index < 0 ? undefined : added.splice(index, 1)[0];
  };

  const removed = new Map<ReminderValues, Partial<ReminderValues>>();
  const own = typed.map((row) => {
    const old = before.get(row.origin);
    if (!old) return row;
    const changes = differing(old, { ...row, theirs: undefined });
    const their = stored.get(row.origin) ?? takeRetimed(old);
    if (their) return { ...their, ...changes, theirs: contestedIn(old, row, their) };
    removed.set(row, changes);
    return row;
  });
  const remaining = own.filter((row) => !removed.has(row));
  const stays = (row: ReminderValues): boolean => {
    const changes = removed.get(row);
    return !changes || hasOwnWork(changes, remaining);
  };
  return { reminders: [...own.filter(stays), ...added] };
}
