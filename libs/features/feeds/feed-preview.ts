import { Injectable } from '@nestjs/common';
import { InputError, isoTime } from '#platform/http';
import { Settings } from '#platform/settings';
import { inField, readBound } from '#schedule';
import { FeedFetcher } from './feed-fetcher';
import { type FeedPreviewInput, sourceOf, zoneOf } from './feed-input.dto';
import type { FeedPreviewView } from './feed-view.dto';
import { IcsError } from './ics/components';
import { occurrencesOf } from './ics/meeting';
import { type IcsFile, MAX_PROBLEMS, problemOf, readIcs } from './ics/read-ics';
import type { Window } from './ics/rules';
import { type Pace, pacer } from './pacer';
import { sourceRefusal } from './source-refusal';

const DEFAULT_LIMIT = 5000;
const TIMEOUT_MS = 45_000;

interface Item {
  uid: string;
  title: string | null;
  startTime: number;
  allDay: boolean;
}

/** Shows what a calendar holds, and stores nothing. */
@Injectable()
export class FeedPreview {
  constructor(
    private readonly fetcher: FeedFetcher,
    private readonly settings: Settings,
  ) {}

  async preview(input: FeedPreviewInput): Promise<FeedPreviewView> {
    const { url, ics } = sourceOf(input);
    const zone = zoneOf(input, this.settings.timeZone);
    const from = inField('from', () => readBound(input.from, zone)).epochMs;
    const to = inField('to', () => readBound(input.to, zone)).epochMs;
    if (to < from)
      throw new InputError('to', { code: 'endBeforeStart', message: 'must not be before from' });
    // A cursor is a start, and how many items of that start the earlier pages had.
    const [resumeAt = from, skipped = 0] = input.cursor?.split('-').map(Number) ?? [];
    const window = { from: Math.max(from, resumeAt), to };
    const end = skipped + (input.limit ?? DEFAULT_LIMIT);

    const signal = AbortSignal.timeout(TIMEOUT_MS);
    const pace = pacer(signal);
    try {
      const text = url === null ? ics : await this.fetcher.fetch(url, signal);
      const file = await readIcs(text, zone, window, pace);
      const items = await earliest(file, window, end + 1, pace);
      return {
        items: items
          .slice(skipped, end)
          .map((one) => ({ ...one, startTime: isoTime(one.startTime) })),
        nextCursor: cursorAt(items, end),
        problems: file.problems.slice(0, MAX_PROBLEMS),
      };
    } catch (error) {
      const failure = error === signal.reason ? new IcsError('takes too long to read') : error;
      throw sourceRefusal(url === null ? 'ics' : 'url', failure);
    }
  }
}

/** The first `count` occurrences. Once it has that many, it looks no further than the last of them. */
async function earliest(file: IcsFile, range: Window, count: number, pace: Pace): Promise<Item[]> {
  const window = { ...range };
  const items: Item[] = [];
  const keepFirst = (): void => {
    items.sort((a, b) => a.startTime - b.startTime).splice(count);
    window.to = Math.min(window.to, (items[count - 1]?.startTime ?? Infinity) + 1);
  };
  for (const meeting of file.meetings) {
    const { uid, series } = meeting;
    try {
      for (const { startTime, details } of occurrencesOf(meeting, window)) {
        items.push({ uid, title: details.title, startTime, allDay: details.start.isDate });
        if (items.length >= 2 * count) keepFirst();
        await pace();
      }
    } catch (error) {
      file.problems.push(problemOf(uid, series?.title ?? null, error));
    }
    await pace();
  }
  keepFirst();
  return items;
}

function cursorAt(items: readonly Item[], index: number): string | null {
  const start = items[index]?.startTime;
  if (start === undefined) return null;
  return `${start}-${index - items.findIndex(({ startTime }) => startTime === start)}`;
}
