/**
 * Due times need not come in the order of their starts. Days off and short months bring several
 * days onto one, so the reminder for Saturday at 09:00 may be due before that for Friday at 15:00.
 */
import { DAY_MS, END_OF_TIME, midnightOf, readOffsetDuration } from '#schedule';
import { zoneOf } from '../event-record';
import type { WantedReminder } from '../read-reminder';

/** The earliest due time of any start from `start` on. */
export function earliestDueFrom(reminder: WantedReminder, start: number): number {
  const starts = [start, ...daysAround(reminder, start).map(({ end }) => end)];
  return Math.min(...starts.map((one) => reminder.timingFor(one).schedule.dueAt));
}

/** The latest due time of any start up to `start`. */
export function latestDueUpTo(reminder: WantedReminder, start: number): number {
  const starts = [start, ...daysAround(reminder, start).map(({ begin }) => begin - 1)];
  return Math.max(...starts.map((one) => reminder.timingFor(one).schedule.dueAt));
}

export function joinsDays({ spec: { offset, options } }: WantedReminder): boolean {
  const { businessDays, months } = readOffsetDuration(offset);
  return businessDays > 0 || months > 0 || options.onDayOff !== undefined;
}

/** The starts that share its day, and those whose offset reaches the same day. Due times rise in both. */
function daysAround(reminder: WantedReminder, start: number): { begin: number; end: number }[] {
  if (!joinsDays(reminder)) return [];
  const { side, offset } = reminder.spec;
  const zone = zoneOf({ timeZone: reminder.timingFor(start).schedule.timeZone });
  const { ms } = readOffsetDuration(offset);
  return [0, side === 'before' ? -ms : ms].map((shift) => {
    const day = midnightOf(zone.wallTimeAt(start + shift));
    return {
      begin: zone.firstInstantAt(day) - shift,
      end: Math.min(zone.firstInstantAt(day + DAY_MS) - shift, END_OF_TIME - 1),
    };
  });
}
