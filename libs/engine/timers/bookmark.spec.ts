import { setImmediate } from 'node:timers/promises';
import type { Clock } from '#platform/database';
import { Bookmark } from './bookmark';

const clock = { now: () => 100_000 } as Clock;

/** Makes a look that finds each list of times in turn, and gives where the looks began. */
async function startsOf(longestPauseMs: number, found: number[][]) {
  const bookmark = new Bookmark(clock, { share: 0, longestPauseMs });
  const starts = [];
  for (const times of found) {
    await bookmark.look((since) => {
      starts.push(since);
      return setImmediate(times.map((at) => ({ at })));
    });
  }
  return starts;
}

it('begins a little before the earliest row that was found, or else before the last look', async () => {
  const starts = await startsOf(Infinity, [[10_000, 20_000], [20_000], [], [500_000], []]);

  expect(starts).toEqual([-Infinity, 8000, 18_000, 98_000, 98_000]);
});

it('goes back to the very start after the longest pause', async () => {
  expect(await startsOf(0, [[10_000], []])).toEqual([-Infinity, -Infinity]);
});
