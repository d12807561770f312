import { randomUUID } from 'node:crypto';
import { Injectable, type OnModuleDestroy } from '@nestjs/common';
import { Clock, Database, Notifications } from '#platform/database';
import { Routine } from '#platform/runtime';
import { Settings } from '#platform/settings';
import { Backlog } from './backlog';
import { TimerQueue } from './timer-queue';
import { keyOf, type WakeUp } from './wake-up';

const WAKE_TOPIC = 'wake';

/** Something in this process that claims runs when they come due. */
export interface Subscriber {
  /** Those that it serves at the moment. */
  queues(): readonly string[];
  /**
   * Runs in the queue are due. `passOn` wakes every other process, for runs that this one cannot
   * take; it does nothing when they were all woken anyway.
   */
  wake(queue: string, passOn: () => void): void;
}

/** Its sender hears it too, but has looked at those runs already, and in a flood a look is dear. */
type Broadcast = WakeUp & { sender?: string };

interface Held {
  wakeUp: WakeUp;
  /** BullMQ gave it to this process alone. */
  isOurs: boolean;
  timer?: NodeJS.Timeout;
}

/** Receives wake-ups and delivers each at its instant, by the database's clock and never before. */
@Injectable()
export class WakeUps implements OnModuleDestroy {
  private readonly id = randomUUID();
  private readonly subscribers = new Set<Subscriber>();
  private readonly held = new Map<string, Held>();
  private readonly sweeping = new Routine('Sweep', () => this.sweep());

  constructor(
    private readonly timerQueue: TimerQueue,
    private readonly database: Database,
    private readonly clock: Clock,
    private readonly backlog: Backlog,
    private readonly settings: Settings,
    notifications: Notifications,
  ) {
    notifications.on(WAKE_TOPIC, (message) => {
      const { sender, ...wakeUp } = message as Broadcast;
      if (sender !== this.id) this.receive(wakeUp, false);
    });
  }

  subscribe(subscriber: Subscriber): void {
    const { sweepIntervalMs } = this.settings;
    if (this.subscribers.size === 0 && sweepIntervalMs > 0) this.sweeping.every(sweepIntervalMs);
    this.subscribers.add(subscriber);
    this.timerQueue.consume((wakeUp) => this.deliver(wakeUp));
  }

  /** Delivers a wake-up without BullMQ: here if this process serves the queue, else to the others. */
  deliver(wakeUp: WakeUp): void {
    this.receive(wakeUp, true);
  }

  /** The safety net under the timers: Redis may be away, or a wake-up lost with its process. */
  private async sweep(): Promise<void> {
    const served = new Set([...this.subscribers].flatMap((subscriber) => subscriber.queues()));
    if (served.size === 0) return;
    for (const queue of await this.backlog.sweep([...served])) {
      for (const subscriber of this.subscribersOf(queue)) subscriber.wake(queue, () => undefined);
    }
  }

  async onModuleDestroy(): Promise<void> {
    void this.sweeping.stop();
    this.subscribers.clear();
    await this.timerQueue.stopConsuming();
    const held = [...this.held.values()];
    for (const { timer } of held) clearTimeout(timer);
    this.broadcast(held.filter(({ isOurs }) => isOurs).map(({ wakeUp }) => wakeUp));
  }

  private receive(wakeUp: WakeUp, isOurs: boolean): void {
    // Any role may notify, and a time that is no number would spoil the queue's backlog for good.
    if (!Number.isFinite(wakeUp.at)) return;
    if (this.subscribersOf(wakeUp.queue).length === 0) {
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
    const subscribers = this.subscribersOf(wakeUp.queue);
    if (subscribers.length === 0) passOn();
    else this.backlog.note(wakeUp.queue, wakeUp.at);
    for (const subscriber of subscribers) subscriber.wake(wakeUp.queue, passOn);
  }

  private subscribersOf(queue: string): Subscriber[] {
    return [...this.subscribers].filter((subscriber) => subscriber.queues().includes(queue));
  }

  private broadcast(wakeUps: WakeUp[]): void {
    const messages = wakeUps.map((wakeUp): Broadcast => ({ ...wakeUp, sender: this.id }));
    // If this fails, the sweep finds the runs.
    Notifications.send(this.database.firing, WAKE_TOPIC, messages).catch(() => undefined);
  }
}
