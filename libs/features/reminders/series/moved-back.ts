/** A series sends nothing for the past, except the follow-ups that a move has taken there. */
import { isDeepStrictEqual } from 'node:util';
import { type EventRecord, zoneOf } from '../event-record';
import type { WantedEvent } from '../read-event';
import type { WantedReminder } from '../read-reminder';
import { handoverOf, type SentReminder } from '../sent-reminders';
import { Series } from './series';

export type Owed = Pick<SentReminder, 'identity' | 'original' | 'startTime'>;

/** Those that were still to be sent, each with the start in the past that its occurrence has now. */
export function followUpsMovedBack(
  { reminders, seriesTimes, timeZone, handover }: WantedEvent,
  series: Series,
  before: EventRecord | undefined,
  now: number,
): Owed[] {
  const followUps = reminders.filter(({ spec }) => spec.side === 'after');
  const isSame = isDeepStrictEqual(
    [seriesTimes, timeZone],
    [before?.seriesTimes, before?.timeZone],
  );
  if (isSame || followUps.length === 0) return [];

  const old = before?.seriesTimes ? new Series(before.seriesTimes, zoneOf(before)) : undefined;
  const identities = new Set(followUps.map(({ spec }) => spec.identity));
  const owed = [
    ...(handover?.owed ?? []),
    ...(before ? handoverOf(before).owed : []),
    ...(old
      ? withoutJobs(followUps, { old, series, now, since: before?.extendBy ?? Infinity })
      : []),
  ];
  return owed.flatMap((one) => {
    if (!identities.has(one.identity) || series.hasStart(one.startTime)) return [];
    const startTime = newStartOf(one.original ?? one.startTime, series);
    const isMovedBack = startTime !== undefined && startTime <= now && !old?.hasStart(startTime);
    return isMovedBack ? { ...one, startTime } : [];
  });
}

/** Under a new rule, an occurrence becomes the one of its day, as its exception does. */
function newStartOf(original: number, series: Series): number | undefined {
  const successor = series.isOriginal(original) ? original : series.onlyOneOfDay(original);
  return successor && series.startOf(successor);
}

/** An exception can move an occurrence whose follow-ups are due after `since`, and have no jobs yet. */
function withoutJobs(
  followUps: readonly WantedReminder[],
  { old, series, now, since }: { old: Series; series: Series; now: number; since: number },
): Owed[] {
  const originals = new Set([...old.changed, ...series.changed].map(({ original }) => original));
  return [...originals].flatMap((original) => {
    const [from, to = Infinity] = [old.startOf(original), series.startOf(original)];
    if (from === undefined || from === to || to > now) return [];
    return followUps
      .filter(({ timingFor }) => timingFor(from).schedule.dueAt >= since)
      .map(({ spec }) => ({ identity: spec.identity, original, startTime: from }));
  });
}
