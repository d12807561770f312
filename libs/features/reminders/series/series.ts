import { DAY_MS, midnightOf, readSchedule, type Schedule, type TimeZone } from '#schedule';
import { readSeriesTime } from './local-time';

/** When a series takes place. Its times are local texts, so that they follow new zone rules. */
export interface SeriesTimes {
  start: string;
  rrule: string | null;
  extraOccurrences: string[];
  exceptions: SeriesException[];
}

export interface SeriesException {
  occurrence: string;
  startTime: string | null;
  title: string | null;
  cancelled: boolean;
}

export interface Occurrence {
  /** The start that it has before any exception. */
  original: number;
  startTime: number;
  /** Set if an exception gives it a title of its own. */
  title: string | null;
}

/** The occurrences of a series, by today's zone rules. */
export class Series {
  private readonly rule: Schedule | undefined;
  /** Original starts that come from no rule, earliest first. */
  private readonly extras: number[];
  private readonly excepted = new Set<number>();
  /** The occurrences that have an exception and take place, earliest first. */
  readonly changed: Occurrence[] = [];
  /** Each reminder walks the same occurrences. */
  private readonly successors = new Map<number, number | undefined>();

  constructor(
    { start, rrule, extraOccurrences, exceptions }: SeriesTimes,
    readonly zone: TimeZone,
  ) {
    const read = (text: string): number => readSeriesTime(text, zone);
    if (rrule !== null) {
      this.rule = readSchedule({ rrule, startTime: start, timeZone: zone.name }, { now: 0 });
    }
    const extras = this.rule ? extraOccurrences : [start, ...extraOccurrences];
    this.extras = extras.map(read).sort((one, other) => one - other);

    for (const { occurrence, startTime, title, cancelled } of exceptions) {
      const original = read(occurrence);
      this.excepted.add(original);
      if (!cancelled)
        this.changed.push({ original, startTime: read(startTime ?? occurrence), title });
    }
    this.changed.sort((one, other) => one.startTime - other.startTime);
  }

  /** The first original start strictly after `after`, whatever the exceptions say. */
  nextOriginal(after: number): number | undefined {
    if (!this.successors.has(after)) {
      const extra = this.extras.find((time) => time > after);
      const next = Math.min(this.rule?.next(after) ?? Infinity, extra ?? Infinity);
      this.successors.set(after, next === Infinity ? undefined : next);
    }
    return this.successors.get(after);
  }

  isOriginal(time: number): boolean {
    return this.nextOriginal(time - 1) === time;
  }

  /** The original start on the local day of `time`, if that day has exactly one. */
  onlyOneOfDay(time: number): number | undefined {
    const day = midnightOf(this.zone.wallTimeAt(time));
    const end = this.zone.firstInstantAt(day + DAY_MS);
    const first = this.nextOriginal(this.zone.firstInstantAt(day) - 1) ?? end;
    return first < end && (this.nextOriginal(first) ?? end) >= end ? first : undefined;
  }

  /** When the occurrence of an original start takes place, unless it is cancelled. */
  startOf(original: number): number | undefined {
    if (!this.excepted.has(original)) return this.isOriginal(original) ? original : undefined;
    return this.changed.find((one) => one.original === original)?.startTime;
  }

  hasStart(startTime: number): boolean {
    return this.take(1, startTime, startTime + 1).length > 0;
  }

  /** Those that take place with `from <= startTime < to`, earliest first, worked out on demand. */
  *between(from: number, to = Infinity): Generator<Occurrence, void> {
    const changed = this.changed.filter(({ startTime }) => startTime >= from && startTime < to);
    let original = this.nextOriginal(from - 1);
    for (; original !== undefined && original < to; original = this.nextOriginal(original)) {
      while (changed[0] && changed[0].startTime < original) yield changed.shift() as Occurrence;
      if (!this.excepted.has(original)) yield { original, startTime: original, title: null };
    }
    yield* changed;
  }

  /** The first `count` of `between`. */
  take(count: number, from: number, to?: number): Occurrence[] {
    const taken: Occurrence[] = [];
    for (const occurrence of this.between(from, to)) if (taken.push(occurrence) === count) break;
    return taken;
  }

  firstFrom(from: number): Occurrence | undefined {
    return this.take(1, from)[0];
  }
}
