import { Injectable } from '@nestjs/common';
import { Database, DatabaseClock, Notifications, type Sql } from '#database';
import { Settings } from '#settings';
import { TimerQueue } from './timer-queue';
import { distinct, keyOf, type WakeUp } from './wake-up';

export const ARM_TOPIC = 'arm';
const BATCH_SIZE = 500;

/** For a transaction that is not ours: the admins register the wake-ups if and when it commits. */
export function armOnCommit(sql: Sql, wakeUps: Iterable<WakeUp>): Promise<void> {
  return Notifications.send(sql, ARM_TOPIC, distinct(wakeUps));
}

/** Registers wake-ups with BullMQ. Nothing waits for that, and nothing is lost if it fails. */
@Injectable()
export class Timers {
  /** Grows whenever wake-ups could not be registered, which tells the loader to start over. */
  failures = 0;
  private readonly waiting = new Map<string, WakeUp>();
  private isSending = false;

  constructor(
    private readonly queue: TimerQueue,
    private readonly database: Database,
    private readonly clock: DatabaseClock,
    private readonly settings: Settings,
  ) {}

  /** Acts once the open transaction has committed. Distant instants are left to the loader. */
  arm(wakeUps: Iterable<WakeUp>): void {
    this.database.afterCommit(() => {
      const now = this.clock.now();
      for (const { lane, at } of wakeUps) {
        if (!this.isWithinHorizon(at, now)) continue;
        const wakeUp = { lane, at: Math.max(at, now) };
        this.waiting.set(keyOf(wakeUp), wakeUp);
      }
      if (!this.isSending) void this.sendWaiting();
    });
  }

  /** Which of these wake-ups BullMQ holds. While it cannot be asked, the answer is none. */
  async registered(wakeUps: Iterable<WakeUp>): Promise<(wakeUp: WakeUp) => boolean> {
    const now = this.clock.now();
    const found = new Set<string>();
    const lookUps = distinct(wakeUps)
      .filter(({ at }) => this.isWithinHorizon(at, now))
      .map(async (wakeUp) => (await this.queue.has(wakeUp)) && found.add(keyOf(wakeUp)));
    await Promise.allSettled(lookUps);
    return (wakeUp) => found.has(keyOf(wakeUp));
  }

  /** A second more than the loader's, so that clocks a little apart leave no gap between the two. */
  private isWithinHorizon(at: number, now: number): boolean {
    return at <= now + this.settings.timerHorizonMs + 1000;
  }

  private async sendWaiting(): Promise<void> {
    this.isSending = true;
    try {
      while (this.waiting.size > 0) {
        const soonestFirst = [...this.waiting.values()].sort((a, b) => a.at - b.at);
        const batch = soonestFirst.slice(0, BATCH_SIZE);
        for (const wakeUp of batch) this.waiting.delete(keyOf(wakeUp));
        await this.queue.add(batch);
      }
    } catch {
      this.waiting.clear();
      this.failures++;
    } finally {
      this.isSending = false;
    }
  }
}
