import type { Content, Mention } from '#engine';
import { invitationUid, type Inviter } from '#features/delivery';
import { eventIn } from '#features/reminders';

/**
 * An invitation's `UID` is made from its event's key. Before that key loses the person's name, the
 * reminder takes the `UID` down, or the others' calendars would get a second entry.
 */
export function keepInvitation(content: Content, person: Mention, inviter: Inviter): Content {
  const { metadata } = content;
  const event = eventIn(metadata);
  const entry = metadata?.calendarEntry as string | undefined;
  if (!event || !person.isUnmistakable || !person.isIn(entry ?? event.key)) return content;
  const calendarEntry = JSON.stringify(invitationUid(inviter, event, entry));
  return { ...content, metadata: { ...metadata, calendarEntry } };
}
