/** Turns a meeting into the events that stand for it. */
import { createHash } from 'node:crypto';
import { isDeepStrictEqual } from 'node:util';
import { DateTime } from 'luxon';
import type { EventInput, ExceptionInput } from '#features/reminders';
import { isoTime } from '#platform/http';
import { END_OF_TIME, type TimeZone } from '#schedule';
import type { FeedRule } from './feed-input.dto';
import { remindersFor } from './feed-rules';
import { IcsError } from './ics/components';
import type { Details } from './ics/entry';
import { hasOccurrence, type Meeting, type Series } from './ics/meeting';
import { listed, type Window } from './ics/rules';
import { basicForm, instantOf, type LocalTime } from './ics/times';
import { DefinedZone } from './ics/zones';
import type { Pace } from './pacer';

const MAX_REMINDERS = 1000;
/** With the prefix and an occurrence, a key then stays within what the API takes. */
const MAX_KEY_LENGTH = 235;

export interface EventDraft {
  key: string;
  input: EventInput;
  /** Of an event that is no series. */
  startTime?: number;
}

export function ownerOf(feedName: string): string {
  return `feed:${feedName}`;
}

export function keyPrefixOf(feedName: string): string {
  return `${ownerOf(feedName)}:`;
}

/** The original start, if the key is that of an occurrence that is an event of its own. */
export function occurrenceIn(key: string): number | null {
  const time = /@(\d{8}T\d{6}Z)$/.exec(key)?.[1];
  return time === undefined ? null : DateTime.fromISO(time).toMillis();
}

export class EventDrafter {
  constructor(
    private readonly feedName: string,
    private readonly rules: readonly FeedRule[],
    private readonly zone: TimeZone,
    private readonly window: Window,
    private readonly pace: Pace,
  ) {}

  /**
   * A changed occurrence is an exception of its series. One that needs other reminders, as when
   * somebody has declined it, is cancelled there and becomes an event of its own.
   */
  async draftsOf({ uid, series, changed }: Meeting): Promise<EventDraft[]> {
    const key = this.keyOf(uid);
    const repeats = series && (series.rule !== undefined || series.added.size > 1);
    const reminders = repeats && this.remindersOf(series);
    const drafts: EventDraft[] = [];
    const exceptions = new Map<number, Omit<ExceptionInput, 'occurrence'>>();

    for (const [occurrence, details] of changed) {
      const startTime = instantOf(details.start);
      const isInSeries = series !== undefined && hasOccurrence(series, occurrence);
      if (isInSeries && !repeats) {
        drafts.push(this.single(key, details));
      } else if (isInSeries && isDeepStrictEqual(this.remindersOf(details), reminders)) {
        const title = details.title === series.title ? undefined : details.title;
        if (startTime !== occurrence || title) {
          exceptions.set(occurrence, { startTime: isoTime(startTime), title });
        }
      } else {
        if (isInSeries) exceptions.set(occurrence, { cancelled: true });
        drafts.push(this.single(`${key}@${basicForm(occurrence)}Z`, details));
      }
      await this.pace();
    }
    if (!series) return drafts;

    if (!repeats) {
      const start = instantOf(series.start);
      const isReplaced = series.cancelled.has(start) || changed.has(start);
      return isReplaced ? drafts : [this.single(key, series), ...drafts];
    }
    for (const occurrence of series.cancelled) {
      if (hasOccurrence(series, occurrence)) exceptions.set(occurrence, { cancelled: true });
      await this.pace();
    }
    const input = await this.seriesInput(series, exceptions);
    return input ? [{ key, input }, ...drafts] : drafts;
  }

  private single(key: string, details: Details): EventDraft {
    const { title, start } = details;
    const zone = this.shownZone(start);
    const startTime = instantOf(start);
    const isLocal =
      zone === start.zone && (start.isDate || zone.instantsAt(start.wall).length === 1);
    return {
      key,
      startTime,
      input: {
        title,
        startTime: isLocal ? localText(start) : isoTime(startTime),
        timeZone: zone.name,
        reminders: this.remindersOf(details),
        allowPast: true,
      },
    };
  }

  private async seriesInput(
    series: Series,
    exceptions: ReadonlyMap<number, Omit<ExceptionInput, 'occurrence'>>,
  ): Promise<EventInput | undefined> {
    const { rule, start, title } = series;
    // Programs delete "this and all following" by ending the rule, even before its start.
    if (series.added.size === 0 && rule?.next(-1) === undefined) return undefined;
    const zone =
      start.zone instanceof DefinedZone
        ? await start.zone.lookalike(this.zone, this.window, this.pace)
        : start.zone;
    // An event's rule needs a zone with a name. Without one, the occurrences are listed.
    const kept = zone && rule && { rule, zone };
    const ofRule = rule && !kept ? await listed(rule, this.window, this.pace) : [];
    const times = [...series.added, ...ofRule]
      .filter((time) => time >= 0 && time < END_OF_TIME)
      .sort((a, b) => a - b);
    const startTime = kept ? localText({ ...start, wall: kept.rule.start }) : isoTime(times[0]);
    if (startTime === null) return undefined;

    const listedTimes = new Set(times);
    // In the past, a zone and its lookalike may have differed.
    const earliest = zone === start.zone ? 0 : this.window.from;
    return {
      title,
      startTime,
      timeZone: (kept?.zone ?? this.shownZone(start)).name,
      rrule: kept?.rule.text,
      extraOccurrences: times
        .slice(kept || times.length === 1 ? 0 : 1)
        .map((time) => isoTime(time)),
      exceptions: [...exceptions]
        .filter(([time]) => listedTimes.has(time) || (kept && time >= earliest))
        .sort(([a], [b]) => a - b)
        .map(([time, exception]) => ({ occurrence: isoTime(time), ...exception })),
      reminders: this.remindersOf(series),
      allowPast: true,
    };
  }

  /** Programs write any time in UTC, and messages should show it as people's clocks do. */
  private shownZone({ zone }: LocalTime): TimeZone {
    return zone instanceof DefinedZone || zone.name === 'UTC' ? this.zone : zone;
  }

  private remindersOf(details: Details): EventInput['reminders'] {
    const reminders = remindersFor(this.rules, details, MAX_REMINDERS + 1);
    if (reminders.length <= MAX_REMINDERS) return reminders;
    throw new IcsError(`it would have more than ${MAX_REMINDERS} reminders`);
  }

  private keyOf(uid: string): string {
    const prefix = keyPrefixOf(this.feedName);
    const fits = prefix.length + uid.length <= MAX_KEY_LENGTH && uid === uid.trim();
    return prefix + (fits ? uid : createHash('sha256').update(uid).digest('hex').slice(0, 32));
  }
}

function localText({ wall, isDate }: LocalTime): string {
  return isoTime(wall).slice(0, isDate ? 10 : 19);
}
