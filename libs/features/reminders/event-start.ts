/** When an event starts: as a caller writes it, and as a stored one reads by today's zone rules. */
import { isWholeDay, readBound, readSchedule, readZone, ScheduleError, TimeZone } from '#schedule';
import type { EventRecord, GivenStart } from './event-record';

const FINER_THAN_MS = /(?<=:\d\d[.,]\d{3})\d+/;

/** Programs keep different numbers of a second's digits, so one start comes in several forms. */
export function isSameStart(one: number, other: number | undefined): boolean {
  return other !== undefined && Math.abs(one - other) < 1000;
}

/** A date is an all-day event, which starts when its day does, even if clocks skip midnight. */
export function readStart(text: string, zone: TimeZone | undefined): ReturnType<typeof readBound> {
  if (zone && isWholeDay(text)) {
    return { epochMs: zone.firstInstantAt(readBound(text, TimeZone.utc).epochMs) };
  }
  // Rounded up, .9999 would be a whole second away from the same start without its fraction.
  return readBound(text.replace(FINER_THAN_MS, ''), zone);
}

/** How a stored event's start was written, and the instant that this means today. */
export function storedStart(event: EventRecord): Omit<GivenStart, 'timeZone'> {
  const { givenStart: given, startTime, timeZone } = event;
  if (event.seriesTimes) return { text: event.seriesTimes.start, startTime };
  const asInstant = { text: new Date(startTime).toISOString(), startTime };
  if (timeZone === null) return asInstant;
  try {
    const zone = readZone(timeZone);
    const isKnown = given?.startTime === startTime && given.timeZone === timeZone;
    const start = isKnown ? given : { text: localStartOf(event, zone), guessedFrom: startTime };
    return { ...start, startTime: readStart(start.text, zone).epochMs };
  } catch (error) {
    // Today's rules skip or repeat that local time, so the instant is all there is to go by.
    if (error instanceof ScheduleError) return asInstant;
    throw error;
  }
}

/**
 * For an event that was stored without its start's text. Its reminders' crons are local times by
 * the rules of that day, and so show how far the zone's clocks have shifted since.
 */
function localStartOf({ startTime, reminders }: EventRecord, zone: TimeZone): string {
  const instant = new Date(startTime).toISOString();
  const [nearest] = reminders
    .filter(({ options }) => Object.keys(options).length === 0)
    .filter(({ cronTimeZone }) => cronTimeZone.toLowerCase() === zone.name.toLowerCase())
    .sort((a, b) => Math.abs(a.dueAt - startTime) - Math.abs(b.dueAt - startTime));
  // People do not write fractions of a second.
  if (!nearest || startTime % 1000 !== 0) return instant;

  const input = { startTime: instant, [nearest.side]: nearest.offset, timeZone: zone.name };
  const { cron, cronTimeZone } = readSchedule(input, { now: startTime });
  const shift =
    cron && cronTimeZone === zone.name ? wallTimeOf(nearest.cron) - wallTimeOf(cron) : 0;
  return new Date(zone.wallTimeAt(startTime) + shift).toISOString().slice(0, 19);
}

function wallTimeOf(yearBoundCron: string): number {
  const [second, minute, hour, day, month, , year] = yearBoundCron.split(' ');
  return Date.parse(`${year}-${month}-${day}T${hour}:${minute}:${second}Z`);
}
