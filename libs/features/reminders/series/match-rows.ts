/** Says which occurrence of a series, as it is now, each stored reminder belongs to. */
import { entryOf } from '../calendar-entries';
import { type EventRecord, isListed, type ReminderRecord, zoneOf } from '../event-record';
import { isOutdated, isUntold, sentOf, type SentReminder } from '../sent-reminders';
import type { Occurrence, Series } from './series';

export interface Match {
  occurrence: Occurrence;
  row: ReminderRecord;
}

/**
 * A reminder belongs to a start, however the rule and the exceptions arrive at it. So rewriting a
 * series sends nothing again. The matches are by reminder identity, and then by original start.
 */
export function matchRows(
  before: EventRecord,
  series: Series,
  sentElsewhere: readonly SentReminder[],
): Map<string, Map<number, Match>> {
  const zone = zoneOf(before);
  const startsOf = ({ occurrence }: ReminderRecord): number[] => {
    if (!occurrence) return [before.startTime - (before.startTime % 1000)];
    const { startTime, wallTime } = occurrence;
    const hasNewRules = zone.wallTimeAt(startTime) !== wallTime;
    return hasNewRules ? [zone.firstInstantAt(wallTime), startTime] : [startTime];
  };

  const matches = new Map<string, Map<number, Match>>();
  for (const row of before.reminders) {
    const taken = matches.get(row.identity) ?? new Map<number, Match>();
    matches.set(row.identity, taken);
    const free = startsOf(row)
      .flatMap((start) => [...series.between(start, start + 1)])
      .filter(({ original }) => !taken.has(original));
    const occurrence =
      free.find(({ original }) => original === row.occurrence?.original) ?? free[0];
    if (occurrence && !isContradicted(row, before, sentElsewhere)) {
      taken.set(occurrence.original, { occurrence, row });
    }
  }
  return matches;
}

/** Its recipient has since been told of another time, and must hear that this one holds again. */
function isContradicted(
  row: ReminderRecord,
  event: EventRecord,
  sentElsewhere: readonly SentReminder[],
): boolean {
  if (isListed(row)) return false;
  return (
    isOutdated(sentOf(row, event), sentElsewhere) ||
    event.reminders.some(
      (other) =>
        other.identity === row.identity &&
        (other.occurrence?.original === row.occurrence?.original ||
          entryOf(other, event) === entryOf(row, event)) &&
        other.hasBegun &&
        !isUntold(other) &&
        BigInt(other.jobId) > BigInt(row.jobId),
    )
  );
}
