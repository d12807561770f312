import { Injectable, type OnModuleDestroy } from '@nestjs/common';
import { Database, DatabaseClock, Notifications } from '#database';
import { TimerQueue } from './timer-queue';
import { keyOf, type WakeUp } from './wake-up';

const WAKE_TOPIC = 'wake';

/** Something in this process that claims runs when they come due. */
export interface Sleeper {
  serves(lane: string): boolean;
  /**
   * Runs in the lane are due. `passOn` wakes every other process, for runs that this one cannot
   * take; it does nothing when they were all woken anyway.
   */
  wake(lane: string, passOn: () => void): void;
}

interface Held {
  wakeUp: WakeUp;
  /** BullMQ gave it to this process alone. */
  isOurs: boolean;
  timer?: NodeJS.Timeout;
}

/** Receives wake-ups and delivers each at its instant, by the database's clock and never before. */
@Injectable()
export class WakeUps implements OnModuleDestroy {
  private readonly sleepers = new Set<Sleeper>();
  private readonly held = new Map<string, Held>();

  constructor(
    private readonly queue: TimerQueue,
    private readonly database: Database,
    private readonly clock: DatabaseClock,
    notifications: Notifications,
  ) {
    notifications.on(WAKE_TOPIC, (wakeUp) => this.receive(wakeUp as WakeUp, false));
  }

  subscribe(sleeper: Sleeper): void {
    this.sleepers.add(sleeper);
    this.queue.consume((wakeUp) => this.deliver(wakeUp));
  }

  /** Delivers a wake-up without BullMQ: here if this process serves the lane, else to the others. */
  deliver(wakeUp: WakeUp): void {
    this.receive(wakeUp, true);
  }

  async onModuleDestroy(): Promise<void> {
    this.sleepers.clear();
    await this.queue.stopConsuming();
    const held = [...this.held.values()];
    for (const { timer } of held) clearTimeout(timer);
    this.broadcast(held.filter(({ isOurs }) => isOurs).map(({ wakeUp }) => wakeUp));
  }

  private receive(wakeUp: WakeUp, isOurs: boolean): void {
    if (this.sleepersOf(wakeUp.lane).length === 0) {
      if (isOurs) this.broadcast([wakeUp]);
      return;
    }
    if (this.held.has(keyOf(wakeUp))) return;
    const held = { wakeUp, isOurs };
    this.held.set(keyOf(wakeUp), held);
    this.deliverWhenDue(held);
  }

  private deliverWhenDue(held: Held): void {
    const { wakeUp, isOurs } = held;
    const remaining = this.clock.msUntil(wakeUp.at);
    if (remaining > 0) {
      const wait = Math.min(Math.ceil(remaining), 60_000);
      held.timer = setTimeout(() => this.deliverWhenDue(held), wait);
      return;
    }
    this.held.delete(keyOf(wakeUp));
    const passOn = (): void => this.broadcast(isOurs ? [wakeUp] : []);
    const sleepers = this.sleepersOf(wakeUp.lane);
    if (sleepers.length === 0) passOn();
    for (const sleeper of sleepers) sleeper.wake(wakeUp.lane, passOn);
  }

  private sleepersOf(lane: string): Sleeper[] {
    return [...this.sleepers].filter((sleeper) => sleeper.serves(lane));
  }

  private broadcast(wakeUps: WakeUp[]): void {
    // If this fails, the sweep finds the runs.
    Notifications.send(this.database.firing, WAKE_TOPIC, wakeUps).catch(() => undefined);
  }
}
