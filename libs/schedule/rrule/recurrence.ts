import { RRuleTemporal } from 'rrule-temporal';
import { toText } from 'rrule-temporal/totext';
import { END_OF_TIME, readEnd, readWallTime } from '../instant';
import { ScheduleError } from '../schedule-error';
import { nextInstant, type WallTimes } from '../wall-times';
import type { Language } from '../words';
import type { TimeZone, WallTime } from '../zone';
import { readRuleParts, type RuleParts, writeRuleParts } from './rule-parts';

/** Enough to walk from one 29 February to the next, day by day. */
const SEARCH_LIMITS = { maxIterations: 3000, maxCandidateEvaluations: 20_000 };
const COUNTING_LIMITS = { ...SEARCH_LIMITS, maxIterations: 10_000 };
const SECONDS_IN: Record<string, number> = { HOURLY: 3600, MINUTELY: 60, SECONDLY: 1 };

/**
 * An RFC 5545 rule from a local start. The library works on wall times, as if they were in UTC,
 * because its own zone rules are Node's. The start is an occurrence only if the rule matches it.
 */
export class Recurrence {
  /** The rule in one spelling. */
  readonly text: string;
  /** The last instant that its UNTIL allows. */
  readonly until: number | undefined;
  private readonly parts: RuleParts;
  private readonly rule: RRuleTemporal;
  private readonly times: WallTimes;
  /** Where its COUNT ends it. The library would count from the start at every search. */
  private readonly last: WallTime;
  /** The latest search, since callers ask again and again for the same occurrence. */
  private found = { after: Infinity, wall: Infinity };

  constructor(
    rule: string,
    readonly start: WallTime,
    readonly zone: TimeZone,
  ) {
    const parts = readRuleParts(rule);
    this.text = writeRuleParts(parts);
    this.until = parts.UNTIL && readUntil(parts.UNTIL.join(), zone);
    this.parts = { ...parts, UNTIL: undefined };
    this.rule = this.libraryRule({ ...this.parts, COUNT: undefined });
    this.last = parts.COUNT ? this.lastCounted() : END_OF_TIME - 1;
    this.times = { next: (after) => this.nextWallTime(after), matchEveryHour: isHourly(parts) };
  }

  /** The first occurrence strictly after `after`. Throws if the search would be long. */
  next(after: number): number | undefined {
    const { until = END_OF_TIME } = this;
    const instant = after < until ? nextInstant(this.times, after, this.zone) : undefined;
    return instant !== undefined && instant <= until ? instant : undefined;
  }

  /** The occurrences with `from <= time < to`, earliest first, each worked out when it is taken. */
  *between(from: number, to: number): Generator<number> {
    for (let time = this.next(from - 1); time !== undefined && time < to; time = this.next(time)) {
      yield time;
    }
  }

  describe(language: Language = 'en'): string {
    const start = new Date(this.start);
    const timeOfDay = {
      BYHOUR: [`${start.getUTCHours()}`],
      BYMINUTE: [`${start.getUTCMinutes()}`],
    };
    const isDaily = !SECONDS_IN[String(this.parts.FREQ)];
    const rule = this.libraryRule({ ...(isDaily && timeOfDay), ...this.parts });
    const text = toText(rule, language, { excludeTzAbbreviation: true });
    // The library spaces Chinese as it does English.
    return text
      .replace(/(?<=\p{sc=Han}) (?=\p{sc=Han})/gu, '')
      .replace(/^./, (letter) => letter.toUpperCase());
  }

  private libraryRule(parts: RuleParts, limits = SEARCH_LIMITS): RRuleTemporal {
    const start = new Date(this.start).toISOString().replace(/[-:]|\.\d+/g, '');
    const rruleString = `DTSTART:${start}\nRRULE:${writeRuleParts(parts)}`;
    return new RRuleTemporal({ rruleString, ...limits });
  }

  private nextWallTime(after: WallTime): WallTime | undefined {
    if (after >= this.last) return undefined;
    if (after < this.found.after || after >= this.found.wall) {
      const next = this.search(() => this.rule.next(new Date(after)));
      this.found = { after, wall: next?.epochMilliseconds ?? Infinity };
    }
    return this.found.wall <= this.last ? this.found.wall : undefined;
  }

  private lastCounted(): WallTime {
    const rule = this.libraryRule(this.parts, COUNTING_LIMITS);
    const times = this.search(() => rule.all((time) => time.epochMilliseconds < END_OF_TIME));
    return times.at(-1)?.epochMilliseconds ?? -Infinity;
  }

  private search<T>(find: () => T): T {
    try {
      return find();
    } catch {
      throw new ScheduleError({
        code: 'noFutureTime',
        message: `"${this.text}" never matches, or would take too long to search`,
      });
    }
  }
}

function readUntil(text: string, zone: TimeZone): number {
  // Calendars write a far year, such as 9999, for no end.
  if (Number(text.slice(0, 4)) >= new Date(END_OF_TIME).getUTCFullYear()) return END_OF_TIME;
  if (!text.includes('T')) return readEnd(text.replace(/^(\d{4})(\d\d)/, '$1-$2-'), zone);
  return text.endsWith('Z') ? readEnd(text) : zone.firstInstantAt(readWallTime(text, zone));
}

function isHourly({ FREQ, INTERVAL = ['1'], BYHOUR }: RuleParts): boolean {
  const step = (SECONDS_IN[String(FREQ)] ?? Infinity) * Number(INTERVAL);
  if (!BYHOUR) return step <= 3600;
  return BYHOUR.length === 24 && (step <= 3600 || step === Infinity);
}
