import { Injectable } from '@nestjs/common';
import { Database, DatabaseClock, Notifications } from '#database';
import { Settings } from '#settings';
import { TimerQueue } from './timer-queue';
import { ARM_TOPIC, Timers } from './timers';
import { LEAD_MS, type WakeUp } from './wake-up';

const BATCH_SIZE = 500;
/** Loading a slice at a time keeps memory flat, and registers the nearest instants first. */
const SLICE_MS = 10_000;

const PENDING_INSTANTS = `
  SELECT lanes.lane, tminus.to_ms(instant.available_at) AS at
  FROM tminus.pending_lanes() lanes, tminus.pending_priorities(lanes.lane) priorities, LATERAL (
    SELECT DISTINCT available_at FROM tminus.runs
    WHERE state = 'pending' AND lane = lanes.lane AND priority = priorities.priority
      AND available_at > tminus.from_ms($1) AND available_at <= tminus.from_ms($2)
  ) instant
  ORDER BY at`;

/** Registers wake-ups as their runs come within the horizon, and again if BullMQ has lost them. */
@Injectable()
export class TimerLoader {
  private loadedUntil = 0;
  /** The latest wake-up loaded. While BullMQ has it, it is taken to have the earlier ones too. */
  private witness: WakeUp | undefined;
  private failuresSeen = 0;

  constructor(
    private readonly queue: TimerQueue,
    private readonly timers: Timers,
    private readonly database: Database,
    private readonly clock: DatabaseClock,
    private readonly settings: Settings,
    private readonly notifications: Notifications,
  ) {}

  /** Also registers the wake-ups that other programs' transactions announce. */
  listen(): void {
    this.notifications.on(ARM_TOPIC, (wakeUp) => this.timers.arm([wakeUp as WakeUp]));
  }

  async runOnce(): Promise<void> {
    const now = this.clock.now();
    const until = now + this.settings.timerHorizonMs;
    if (!(await this.isIntact(now))) {
      this.witness = undefined;
      this.loadedUntil = now;
    }
    while (this.loadedUntil < until) {
      const sliceEnd = Math.min(until, this.loadedUntil + SLICE_MS);
      const wakeUps = await this.database.firing.query<WakeUp>(PENDING_INSTANTS, [
        this.loadedUntil,
        sliceEnd,
      ]);
      for (let start = 0; start < wakeUps.length; start += BATCH_SIZE) {
        await this.queue.add(wakeUps.slice(start, start + BATCH_SIZE));
      }
      this.witness = wakeUps.at(-1) ?? this.witness;
      this.loadedUntil = sliceEnd;
    }
  }

  private async isIntact(now: number): Promise<boolean> {
    const hasFailed = this.timers.failures > this.failuresSeen;
    this.failuresSeen = this.timers.failures;
    if (hasFailed) this.witness = undefined;
    if (!this.witness || this.witness.at - LEAD_MS <= now) return false;
    return this.queue.has(this.witness);
  }
}
