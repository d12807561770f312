/** What a refresh has to write, given the file and what earlier refreshes wrote. */
import { createHash } from 'node:crypto';
import {
  type EventInput,
  type EventRecord,
  placesIn,
  type PlaceInSeries,
} from '#features/reminders';
import { stringifyJson } from '#platform/json';
import { groupBy } from '#platform/runtime';
import { approximateMs, END_OF_TIME, readOffsetDuration } from '#schedule';
import { type EventDraft, type EventDrafter, occurrenceIn } from './event-drafts';
import { type Meeting, occurrencesOf } from './ics/meeting';
import { type IcsFile, type Problem, problemOf } from './ics/read-ics';
import type { Pace } from './pacer';

/** An event that the feed has written. */
export interface Link extends Pick<EventRecord, 'seriesTimes' | 'timeZone'> {
  key: string;
  uid: string;
  digest: string;
  /** The cleaner has taken its event. */
  isPurged: boolean;
  /** A series' first due time that has no job yet. */
  extendBy: number | null;
  /** The starts, present and original, that have an unfinished job: a follow-up's, or one that is due. */
  awaited: (number | null)[];
}

export interface EventWrite extends Pick<Link, 'key' | 'uid' | 'digest'> {
  /** A series becomes a single event, or the reverse. */
  changesKind: boolean;
  input: EventInput;
  /** It is a single event that may take over reminders that are due from the meeting's others. */
  takesOver: boolean;
  /** A follow-up that is new to it, and was due before this, is not sent. */
  since: number;
  /** Where it stood, if it is an occurrence that leaves its series and has begun. */
  formerPlace: PlaceInSeries | undefined;
  /** The meeting's events that go in the same transaction, so that it can take over from them. */
  replaces: string[];
}

export interface RefreshPlan {
  writes: EventWrite[];
  removals: string[];
  problems: Problem[];
}

interface Circumstances {
  now: number;
  /** When the feed got its present rules. */
  rulesSince: number;
  drafter: EventDrafter;
  pace: Pace;
}

export async function planRefresh(
  file: IcsFile,
  links: readonly Link[],
  { now, rulesSince, drafter, pace }: Circumstances,
): Promise<RefreshPlan> {
  const stored = new Map(links.filter((one) => !one.isPurged).map((one) => [one.key, one]));
  const byUid = groupBy([...stored.values()], ({ uid }) => uid);
  const problems = [...file.problems];
  // What cannot be read today stays as it was.
  const held = new Set(problems.map(({ uid }) => uid).filter((uid) => byUid.has(uid ?? '')));
  const wanted = new Set<string>();
  const writes: EventWrite[] = [];

  for (const meeting of file.meetings) {
    await pace();
    const { uid, series } = meeting;
    try {
      if (held.has(uid) || (!byUid.has(uid) && isOver(meeting, now))) continue;
      const drafts = await drafter.draftsOf(meeting);
      const others = byUid.get(uid) ?? [];
      const placeOf = placesIn(others.find(({ seriesTimes }) => seriesTimes));
      for (const draft of drafts.sort((a, b) => (a.startTime ?? 0) - (b.startTime ?? 0))) {
        const { key, input, startTime } = draft;
        const link = stored.get(key);
        const hasBegun = (startTime ?? now) < now;
        if (wanted.has(key)) continue;
        const isOwed = !link && isAwaited(draft, others);
        const isLate = !link && hasBegun;
        const original = isLate ? occurrenceIn(key) : null;
        const formerPlace = original === null ? undefined : placeOf(original);
        if (isLate && !isOwed && !hasFollowUpAhead(draft, others, formerPlace, now)) continue;
        wanted.add(key);
        const digest = createHash('sha256').update(stringifyJson(input)).digest('base64url');
        if (digest === link?.digest) continue;
        const since = link ? rulesSince : now;
        const changesKind = !!link && (link.seriesTimes === null) === (startTime === undefined);
        const handing = { takesOver: hasBegun || isOwed, since, formerPlace, replaces: [] };
        writes.push({ key, uid, digest, input, changesKind, ...handing });
      }
    } catch (error) {
      problems.push(problemOf(uid, series?.title ?? null, error));
      held.add(uid);
    }
  }
  const removals: string[] = [];
  const writesOf = groupBy(writes, ({ uid }) => uid);
  for (const { key, uid } of links) {
    if (!wanted.has(key) && !held.has(uid))
      (writesOf.get(uid)?.[0]?.replaces ?? removals).push(key);
  }
  return { writes, removals, problems };
}

function isOver(meeting: Meeting, now: number): boolean {
  return occurrencesOf(meeting, { from: now, to: END_OF_TIME }).next().done === true;
}

/** Whether one of the meeting's stored events has yet to finish a reminder of its occurrence. */
function isAwaited({ key, startTime = 0 }: EventDraft, stored: readonly Link[]): boolean {
  const starts = [startTime, occurrenceIn(key) ?? startTime];
  return stored.some(({ awaited }) => starts.some((start) => awaited.includes(start)));
}

/** Whether it has a follow-up, or had one, that is due later than the meeting's stored events have come. */
function hasFollowUpAhead(
  { input, startTime = 0 }: EventDraft,
  stored: readonly Link[],
  formerPlace: PlaceInSeries | undefined,
  now: number,
): boolean {
  const since = Math.min(now, ...stored.map(({ extendBy }) => extendBy ?? now));
  const offsets = input.reminders.flatMap(({ after }) =>
    after === undefined ? [] : approximateMs(readOffsetDuration(after)),
  );
  return [{ startTime, since }, formerPlace].some(
    (place) => place && place.startTime + Math.max(...offsets) >= place.since,
  );
}
