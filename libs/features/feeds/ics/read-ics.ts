import { isRefusal } from '#features/reminders';
import type { TimeZone } from '#schedule';
import type { Pace } from '../pacer';
import { calendarsIn, IcsError } from './components';
import { compareVersions, type Entry, readEntry, titleOf, uidOf } from './entry';
import { joinEntries, type Meeting } from './meeting';
import type { Window } from './rules';
import { instantOf } from './times';
import { Zones } from './zones';

/** How many are shown. */
export const MAX_PROBLEMS = 100;
const MAX_ENTRIES = 50_000;
const MAX_MESSAGE_LENGTH = 300;
const GARBLED =
  'its title is garbled, though its reminders go on; the server must name the right charset in Content-Type';

export interface Problem {
  uid: string | null;
  title: string | null;
  message: string;
}

export interface IcsFile {
  meetings: Meeting[];
  /** The events that could not be read. */
  problems: Problem[];
}

/** Says what is wrong with one event. An error that is not the event's fault is thrown again. */
export function problemOf(uid: string | null, title: string | null, error: unknown): Problem {
  if (error instanceof IcsError || isRefusal(error)) {
    const message = error.message.slice(0, MAX_MESSAGE_LENGTH).replaceAll('\0', '').toWellFormed();
    return { uid, title, message };
  }
  throw error;
}

/** Throws an `IcsError` only if the file as a whole cannot be used. */
export async function readIcs(
  text: string,
  floating: TimeZone,
  window: Window,
  pace: Pace,
): Promise<IcsFile> {
  const file: IcsFile = { meetings: [], problems: [] };
  const garbled: Problem[] = [];
  for (const [uid, entries] of await entriesByUid(text, floating, file.problems, pace)) {
    const title = entries[0]?.title ?? null;
    // It names no UID, since the meeting would then stay as it last was.
    if (entries.some(hasGarbledTitle)) garbled.push({ uid: null, title, message: GARBLED });
    try {
      file.meetings.push(await joinEntries(uid, entries, window, pace));
      if (isAmbiguous(entries)) {
        const message = 'events with different starts share this UID, and only the first counts';
        file.problems.push({ uid, title, message });
      }
    } catch (error) {
      file.problems.push(problemOf(uid, title, error));
    }
    await pace();
  }
  return { ...file, problems: [...file.problems, ...garbled] };
}

async function entriesByUid(
  text: string,
  floating: TimeZone,
  problems: Problem[],
  pace: Pace,
): Promise<Map<string, Entry[]>> {
  const byUid = new Map<string, Entry[]>();
  let count = 0;
  for (const calendar of await calendarsIn(text, pace)) {
    const zones = new Zones(calendar, floating);
    const method = calendar.text('METHOD');
    for (const component of calendar.childrenOf('VEVENT')) {
      if (++count > MAX_ENTRIES) throw new IcsError(`has more than ${MAX_ENTRIES} events`);
      let [uid, title]: (string | null)[] = [null, null];
      try {
        uid = uidOf(component);
        title = titleOf(component);
        const entries = byUid.get(uid) ?? [];
        entries.push(readEntry(component, zones, method));
        byUid.set(uid, entries);
      } catch (error) {
        problems.push(problemOf(uid ?? null, title ?? null, error));
      }
      await pace();
    }
  }
  return byUid;
}

function hasGarbledTitle({ title }: Entry): boolean {
  return title?.includes('\ufffd') ?? false;
}

function isAmbiguous(entries: readonly Entry[]): boolean {
  const [newest, ...others] = entries
    .filter(({ replaces }) => !replaces)
    .sort((a, b) => compareVersions(b, a));
  return others.some(
    (other) =>
      newest &&
      compareVersions(newest, other) === 0 &&
      instantOf(newest.start) !== instantOf(other.start),
  );
}
