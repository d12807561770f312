/**
 * A series has a row for each start, so an occurrence that moves gets a new one. If that is too late
 * to be sent, its recipient has still had the reminder, for the start that the occurrence had.
 */
import { groupBy } from '#platform/runtime';
import { midnightOf } from '#schedule';
import {
  type EventRecord,
  isListed,
  isSent,
  type ReminderProgress,
  type ReminderRecord,
  type StoredOccurrence,
} from './event-record';
import type { PlannedReminder } from './plan-reminder';
import { exempt, SKIPPED_BECAUSE } from './sent-reminders';

/** The row among `others` that was sent for the same occurrence, or for one on the same day. */
export function sentBefore(
  occurrence: StoredOccurrence | null,
  others: readonly ReminderRecord[] = [],
): ReminderRecord | undefined {
  const isSame = (other: StoredOccurrence | null): boolean =>
    occurrence !== null &&
    other !== null &&
    (other.original === occurrence.original ||
      midnightOf(other.wallTime) === midnightOf(occurrence.wallTime));
  return others.findLast((row) => isSent(row) && isSame(row.occurrence));
}

/**
 * Each row that was sent exempts one missed reminder. Once it is no longer listed, it exempts only
 * its own occurrence's, or it would hide what a series misses later on that day.
 */
export function exemptMoved(
  reminders: readonly PlannedReminder[],
  leftOver: readonly ReminderRecord[],
): void {
  const byIdentity = groupBy(leftOver, ({ identity }) => identity);
  const used = new Set<ReminderRecord>();
  for (const reminder of reminders) {
    const { arms, progress, occurrence, spec } = reminder;
    if (!arms || progress.state !== 'missed') continue;
    const rows = byIdentity.get(spec.identity) ?? [];
    const isMoving = rows.some((row) => isListed(row) && (isSent(row) || isExempt(row)));
    const free = rows.filter(
      (row) => !used.has(row) && (isMoving || row.occurrence?.original === occurrence?.original),
    );
    const sent = sentBefore(occurrence, free);
    if (!sent) continue;
    used.add(sent);
    exempt(reminder);
  }
}

export function isExempt({ reason }: ReminderProgress): boolean {
  return reason === SKIPPED_BECAUSE.sentBeforeMove;
}

/** The listed rows, with the one that was sent in place of one that it exempts. */
export function shownRows({ reminders }: EventRecord): ReminderRecord[] {
  const remembered = groupBy(
    reminders.filter((row) => !isListed(row)),
    ({ identity }) => identity,
  );
  return reminders.filter(isListed).map((row) => {
    const { occurrence, identity } = row;
    const sent = isExempt(row) && sentBefore(occurrence, remembered.get(identity));
    return sent ? { ...sent, occurrence } : row;
  });
}
