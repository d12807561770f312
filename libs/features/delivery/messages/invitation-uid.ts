import { createHash } from 'node:crypto';
import type { ReminderContext, RunEvent } from '#features/reminders';

export interface Inviter {
  installationId: string;
  /** It outlasts the group's name. */
  groupId: number | undefined;
}

/** Each occurrence of a series has its own. */
export function invitationUid(
  { installationId, groupId }: Inviter,
  { key, occurrence }: RunEvent,
  calendarEntry: ReminderContext['calendarEntry'],
): string {
  const entry = calendarEntry
    ? (JSON.parse(calendarEntry) as unknown[] | string)
    : [key, occurrence];
  if (typeof entry === 'string') return entry;
  const identity = JSON.stringify([installationId, groupId, ...entry]);
  return `${createHash('sha256').update(identity).digest('hex').slice(0, 32)}@tminus`;
}
