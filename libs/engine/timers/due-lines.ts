import { groupBy } from '#platform/runtime';
import type { Claimed } from '../sql/claim-due-runs';
import type { Line } from '../sql/find-due-lines';

interface KnownLine extends Line {
  /** A limit refused it. It is passed over until its queue is woken. */
  isHeld: boolean;
  /** Grows whenever it is found again, so that a claim from before cannot pronounce it empty. */
  sightings: number;
  /** Set aside for the claims that are under way, and not in `count`. */
  taken: number;
  turn: number;
}

/** Part of a line, set aside for one claim. */
export interface Take extends Line {
  readonly sightings: number;
  readonly wakes: number;
}

/** How many runs may be taken of a line. It is asked once for each take, and may count them. */
export type Room = (line: Line, wanted: number) => number;

function keyOf({
  priority,
  groupId,
  target,
}: Pick<Line, 'priority' | 'groupId' | 'target'>): string {
  return `${priority} ${groupId} ${target}`;
}

/**
 * What this process knows of the due runs of one queue. It is only a guide to where claims should
 * look: a line that it has wrongly costs one empty claim, and one that it lacks is found by the sweep.
 */
export class DueLines {
  private readonly lines = new Map<string, KnownLine>();
  private readonly groupTurns = new Map<number, number>();
  private turn = 0;
  private wakes = 0;

  /** The lines that a claim could take from. */
  get open(): Line[] {
    return [...this.lines.values()].filter(({ isHeld, count }) => !isHeld && count > 0);
  }

  /** Adds a line that a look for the runs since `lookedFrom` has found. */
  add(found: Line, lookedFrom: number): void {
    const known = this.lines.get(keyOf(found));
    if (!known) {
      this.lines.set(keyOf(found), { ...found, isHeld: false, sightings: 0, taken: 0, turn: 0 });
      return;
    }
    known.count = found.count + (lookedFrom > known.since ? known.count : 0);
    known.since = Math.min(known.since, found.since);
    known.sightings++;
  }

  /** Something may have made room under a limit. */
  release(): void {
    this.wakes++;
    for (const line of this.lines.values()) line.isHeld = false;
  }

  /** Shares `limit` out: higher priorities first, then evenly among groups and among their targets. */
  take(limit: number, roomFor: Room): Take[] {
    if (limit <= 0) return [];
    const lines = (this.open as KnownLine[]).sort(
      (a, b) =>
        b.priority - a.priority ||
        this.turnOf(a) - this.turnOf(b) ||
        a.turn - b.turn ||
        a.since - b.since,
    );
    const takes: Take[] = [];
    let left = limit;
    for (const level of groupBy(lines, ({ priority }) => priority).values()) {
      if (left === 0) break;
      left -= deal(left, [...groupBy(level, ({ groupId }) => groupId).values()], (group, share) =>
        deal(share, group, (line, wanted) => {
          const count = roomFor(line, Math.min(wanted, line.count));
          if (count > 0) takes.push({ ...line, count, wakes: this.wakes });
          line.count -= count;
          line.taken += count;
          return count;
        }),
      );
    }
    return takes;
  }

  /** Learns from a claim. A line that gave fewer runs than it was allowed has no more to give. */
  settle(takes: readonly Take[], { runs, allowed, isFull }: Claimed): void {
    const won = groupBy(runs, keyOf);
    const fellShort = takes.map(
      (take, index) => !isFull && (won.get(keyOf(take))?.length ?? 0) < (allowed[index] ?? 0),
    );
    for (const [index, take] of takes.entries()) {
      const line = this.lines.get(keyOf(take));
      if (!line) continue;
      const got = won.get(keyOf(take)) ?? [];
      line.taken -= take.count;
      line.count += take.count - got.length;
      if (got.length > 0) this.groupTurns.set(line.groupId, (line.turn = ++this.turn));
      // What a limit granted to a line that was empty is free for the others at once.
      line.isHeld =
        allowed[index] !== take.count && !fellShort.includes(true) && take.wakes === this.wakes;
      if (line.sightings !== take.sightings) continue;
      // Starting from here, a claim does not walk over the dead index entries of earlier runs.
      line.since = Math.max(line.since, got.at(-1)?.dueAt ?? 0);
      if (fellShort[index]) line.count = 0;
      if (line.count === 0 && line.taken === 0) this.lines.delete(keyOf(line));
    }
    if (this.lines.size === 0) this.groupTurns.clear();
  }

  private turnOf({ groupId }: Line): number {
    return this.groupTurns.get(groupId) ?? 0;
  }
}

/** Offers each taker an even share of what is left, and gives the total that they took. */
function deal<Taker>(
  total: number,
  takers: Taker[],
  offer: (taker: Taker, share: number) => number,
): number {
  let left = total;
  for (const [index, taker] of takers.entries()) {
    if (left > 0) left -= offer(taker, Math.ceil(left / (takers.length - index)));
  }
  return total - left;
}
