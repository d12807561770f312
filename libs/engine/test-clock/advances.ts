import { ConflictException, Injectable, UnprocessableEntityException } from '@nestjs/common';
import { Clock, Database, TestClock } from '#platform/database';
import { isoTime } from '#platform/http';
import { countComingRuns } from './count-runs';
import { Rounds } from './rounds';
import { type Journey, Settler } from './settler';
import type { Arrival } from './survey';

const MAX_RUNS = 10_000;
const TOO_MANY = `one advance may pass at most ${MAX_RUNS.toLocaleString('en')} runs; advance by less at a time, or stop the jobs that the test does not need`;

const monthOf = (instant: number): string => new Date(instant).toISOString().slice(0, 7);

/** Gives the next time at which a feature's duty has work, or Infinity. */
type NextStop = () => Promise<number>;

/** Moves a test clock through every due time in order, and has each one's work done. */
@Injectable()
export class Advances {
  private readonly stops: NextStop[] = [];

  constructor(
    private readonly database: Database,
    private readonly anyClock: Clock,
    private readonly settler: Settler,
    private readonly rounds: Rounds,
  ) {}

  get clock(): TestClock {
    if (this.anyClock instanceof TestClock) return this.anyClock;
    throw new ConflictException(
      'This database runs on the real time. Only a new one, made with TMINUS_TEST_CLOCK, has a test clock',
    );
  }

  alsoStopAt(stop: NextStop): void {
    this.stops.push(stop);
  }

  /** `timeout` is the real time that the work of any one instant may take. Gives the new time. */
  advance(targetFrom: (now: number) => number, timeout: string): Promise<number> {
    const { clock } = this;
    const { firing } = this.database;
    return clock.exclusively(async () => {
      const target = targetFrom(clock.now());
      if ((await countComingRuns(firing, target, MAX_RUNS)) > MAX_RUNS) {
        throw new UnprocessableEntityException(`The clock was not moved: ${TOO_MANY}`);
      }

      const journey = { target, timeout, unclaimed: new Set<string>() };
      await this.rounds.doHousekeeping();
      let next = await this.settle(journey);
      // Retries, and the jobs that handlers make, could not be counted ahead.
      for (let runs = 0; clock.now() < target; next = await this.settle(journey, next.queues)) {
        runs += next.count;
        if (runs > MAX_RUNS) {
          throw new UnprocessableEntityException(
            `The clock stopped at ${isoTime(clock.now())}: ${TOO_MANY}`,
          );
        }
        const isNewMonth = monthOf(next.at) !== monthOf(clock.now());
        await clock.moveTo(next.at);
        if (isNewMonth || next.at === target) await this.rounds.doHousekeeping();
      }
      return target;
    });
  }

  private async settle(journey: Journey, expected?: string[]): Promise<Arrival> {
    const next = await this.settler.settle(journey, expected);
    const at = Math.min(...(await Promise.all(this.stops.map((stop) => stop()))));
    return at < next.at ? { at, count: 0, queues: [] } : next;
  }
}
