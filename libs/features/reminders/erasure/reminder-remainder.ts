import type { Content, Verdict } from '#engine';
import { eventIn } from '../run-event';

interface Addressed {
  payload: unknown;
  recipient: string | null;
}

/** Has a reminder judged as its job would be. Gives what is left for others, if anything is. */
export function reminderRemainder(
  { handler, payload, recipient }: Addressed & { handler: string },
  eventKey: string,
  judge: (content: Content) => Verdict,
): Addressed | undefined {
  const verdict = judge({
    key: null,
    owner: eventKey,
    description: null,
    tags: null,
    handler,
    payload,
    metadata: { event: { key: eventKey, recipient } },
  });
  if (verdict === 'whole') return undefined;
  return { payload: verdict.payload, recipient: eventIn(verdict.metadata)?.recipient ?? null };
}
