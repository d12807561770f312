import { Injectable, type OnApplicationBootstrap } from '@nestjs/common';
import { Clock, Database, Notifications } from '#platform/database';
import { Duty } from '#platform/runtime';
import { Settings } from '#platform/settings';
import { IS_PENDING } from '../sql/claimable';
import { TimerQueue } from '../timers/timer-queue';
import { ARM_TOPIC, Timers } from '../timers/timers';
import { LEAD_MS, type WakeUp } from '../timers/wake-up';

/** Loading a slice at a time keeps memory flat, and registers the nearest instants first. */
const SLICE_MS = 10_000;

const pendingInstants = (limit: string): string => `
  SELECT queues.queue, tminus.to_ms(instant.available_at) AS at
  FROM tminus.pending_queues(tminus.from_ms($1)) queues, LATERAL (
    SELECT DISTINCT available_at FROM tminus.runs run
    WHERE ${IS_PENDING} AND queue = queues.queue
      AND available_at > tminus.from_ms($1) AND available_at <= tminus.from_ms($2)
    ORDER BY available_at LIMIT ${limit}
  ) instant
  ORDER BY at LIMIT ${limit}`;

const FIRST_INSTANT = pendingInstants('1');
const ALL_INSTANTS = pendingInstants('ALL');

/** Registers wake-ups as their runs come within the horizon, and again if BullMQ has lost them. */
@Injectable()
export class TimerLoader implements OnApplicationBootstrap {
  private loadedUntil = 0;
  /** The latest wake-up loaded. While BullMQ has it, it is taken to have the earlier ones too. */
  private sentinel: WakeUp | undefined;
  private failuresSeen = 0;

  constructor(
    private readonly timerQueue: TimerQueue,
    private readonly timers: Timers,
    private readonly database: Database,
    private readonly clock: Clock,
    private readonly settings: Settings,
    private readonly notifications: Notifications,
  ) {}

  /** Also registers the wake-ups that other programs' transactions announce. */
  onApplicationBootstrap(): void {
    this.notifications.on(ARM_TOPIC, (wakeUp) => this.timers.arm([wakeUp as WakeUp]));
    void this.runOnce();
  }

  @Duty(2000)
  async runOnce(): Promise<void> {
    const now = this.clock.now();
    const until = now + this.settings.timerHorizonMs;
    if (!(await this.isIntact(now))) {
      this.sentinel = undefined;
      this.loadedUntil = now;
    }
    while (this.loadedUntil < until) {
      const [first] = await this.find(FIRST_INSTANT, until);
      const sliceEnd = Math.min(until, (first?.at ?? until) + SLICE_MS);
      const wakeUps = first ? await this.find(ALL_INSTANTS, sliceEnd) : [];
      await this.timerQueue.add(wakeUps);
      this.sentinel = wakeUps.at(-1) ?? this.sentinel;
      this.loadedUntil = sliceEnd;
    }
  }

  private find(query: string, until: number): Promise<WakeUp[]> {
    return this.database.firing.query<WakeUp>(query, [this.loadedUntil, until]);
  }

  private async isIntact(now: number): Promise<boolean> {
    const hasFailed = this.timers.failures > this.failuresSeen;
    this.failuresSeen = this.timers.failures;
    if (hasFailed) this.sentinel = undefined;
    if (!this.sentinel || this.sentinel.at - LEAD_MS <= now) return false;
    return this.timerQueue.has(this.sentinel);
  }
}
