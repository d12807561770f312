import { isEpoch, isWholeDay, readBound, readWallTime, TimeZone } from '#schedule';

/** What the clocks of `zone` show at a written time, or at the start of a written date. */
export function readSeriesWallTime(text: string, zone: TimeZone): number {
  return isWholeDay(text) ? readBound(text, TimeZone.utc).epochMs : readWallTime(text, zone);
}

/** As in a cron, a local time that is skipped moves past the gap, and a repeated one is its first pass. */
export function readSeriesTime(text: string, zone: TimeZone): number {
  const { epochMs, offset } = readBound(text, TimeZone.utc);
  // A rule counts in whole seconds.
  const time = epochMs - (epochMs % 1000);
  return offset || isEpoch(text) ? time : zone.firstInstantAt(time);
}

export function wallText(wall: number): string {
  return new Date(wall).toISOString().slice(0, 19);
}

/** A text that `readSeriesTime` reads as this instant. It is local unless that would be ambiguous. */
export function localText(instant: number, zone: TimeZone): string {
  const wall = zone.wallTimeAt(instant);
  return zone.firstInstantAt(wall) === instant ? wallText(wall) : `${wallText(instant)}Z`;
}
