import { type Clock, TestClock } from '#platform/database';

/** A look goes back this much further, for rows that were committed after their time. */
const STRAGGLERS_MS = 2000;

/** Looking from the very start takes at most `share` of the time, and is put off for no longer than that. */
interface FullLooks {
  share: number;
  longestPauseMs: number;
}

/**
 * Where periodic looks along an index by time begin. While any transaction holds an old snapshot, as
 * pg_dump does, such an index keeps an entry for every row that has left it, and a look from its start
 * visits them all. So as those looks get slow, they get rare.
 */
export class Bookmark {
  /** The last look found nothing that is earlier. */
  since = -Infinity;
  private nextFullLook = 0;

  constructor(
    private readonly clock: Clock,
    private readonly fullLooks: FullLooks = { share: 0.002, longestPauseMs: 10_000 },
  ) {}

  /** `find` gives the rows from a time on, the earliest first. The next look finds them again. */
  async look<Row extends { at: number }>(find: (since: number) => Promise<Row[]>): Promise<Row[]> {
    const [began, now] = [performance.now(), this.clock.now()];
    // What an advance of a test clock does must not depend on how fast the machine is.
    const isFull = began >= this.nextFullLook || this.clock instanceof TestClock;
    const rows = await find(isFull ? -Infinity : this.since);
    this.since = Math.min(rows[0]?.at ?? now, now) - STRAGGLERS_MS;

    const { share, longestPauseMs } = this.fullLooks;
    const pauseMs = Math.min((performance.now() - began) / share, longestPauseMs);
    if (isFull) this.nextFullLook = began + pauseMs;
    return rows;
  }
}
