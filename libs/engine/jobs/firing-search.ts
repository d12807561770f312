import { UnprocessableEntityException } from '@nestjs/common';
import { coded, type Scope } from '#platform/http';
import type { Move } from '#schedule';
import type { JobRecord } from './job-record';

/** Firings are in the order of their times, and then of their ranks. A job's rank is its id. */
export interface Position {
  dueAt: number;
  rank: bigint;
}

/** Above any job's id. What has no job yet is ranked from here, and may outgrow SQL's `bigint`. */
export const ABOVE_JOBS = 10n ** 18n;

/** One time at which something will fire. */
export interface Firing
  extends
    Position,
    Pick<JobRecord, 'key' | 'handler' | 'description' | 'timeZone' | 'owner' | 'isProvisional'> {
  /** Null if its owner has yet to make the job. */
  jobId: string | null;
  group: string;
  /** Null for an occurrence that has no run yet. */
  runId: string | null;
  move: Move | null;
}

export interface UpcomingFilter {
  /** Only what comes after this. */
  after: Position;
  to: number;
  groupIds: Scope | undefined;
  handler: string | undefined;
}

function compare(one: Position, other: Position): number {
  return one.dueAt - other.dueAt || Number(one.rank - other.rank);
}

/** Collects the first `limit` firings, from sources that each offer theirs in any order. */
export class FiringSearch {
  private readonly found: Firing[] = [];
  private end: Position;

  constructor(
    readonly filter: UpcomingFilter,
    readonly limit: number,
  ) {
    this.end = { dueAt: filter.to, rank: 0n };
  }

  /** Nothing later than this is wanted. It comes nearer as the page fills. */
  get endsAt(): number {
    return this.end.dueAt;
  }

  /**
   * Each rule that is planned only up to before the range must be worked out, however short the page.
   * A source gives those times first, and the most that it can work out in a few seconds.
   */
  admit(plannedUntil: readonly number[], most: number, kind: string): void {
    if (plannedUntil.filter((time) => time < this.filter.after.dueAt).length <= most) return;
    const message = `More than ${most.toLocaleString('en')} ${kind} are not planned that far; choose an earlier from, or narrow the list by group or handler`;
    throw new UnprocessableEntityException(coded({ code: 'tooFarAhead', max: most, message }));
  }

  /** Whether the page may still have room for a firing at this position. */
  reaches(position: Position): boolean {
    return compare(position, this.end) < 0;
  }

  add(firing: Firing): void {
    if (compare(firing, this.filter.after) <= 0 || !this.reaches(firing)) return;
    if (this.found.push(firing) >= 2 * this.limit) this.trim();
  }

  /** Gives the page so far. */
  trim(): Firing[] {
    this.found.sort(compare).splice(this.limit);
    this.end = this.found[this.limit - 1] ?? this.end;
    return this.found;
  }
}
