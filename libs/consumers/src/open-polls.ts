import { Injectable, type OnModuleDestroy } from '@nestjs/common';
import { Leases } from '#runs';
import { Routine } from '#runtime';
import { Settings } from '#settings';
import { WakeUps } from '#timers';
import { ConsumerPresence } from './consumer-presence';
import type { Poll } from './poll';

/** The polls that wait in this process, oldest first, and what wakes them. */
@Injectable()
export class OpenPolls implements OnModuleDestroy {
  isClosed = false;
  private readonly polls = new Set<Poll>();
  private readonly sweep = new Routine('ConsumerSweep', () => this.wakeDueLanes());
  private isListening = false;

  constructor(
    private readonly wakeUps: WakeUps,
    private readonly leases: Leases,
    private readonly presence: ConsumerPresence,
    private readonly settings: Settings,
  ) {}

  add(poll: Poll): void {
    if (!this.isListening) this.listen();
    this.polls.add(poll);
  }

  /** A poll that leaves due runs behind hands its wake-up to the next in line. */
  remove(poll: Poll, { mayLeaveRuns }: { mayLeaveRuns: boolean }): void {
    this.polls.delete(poll);
    if (mayLeaveRuns) for (const lane of poll.consumer.handlers) this.wake(lane);
  }

  /** Wakes one poll for each scope, so that one run does not cost a claim by every consumer. */
  private wake(lane: string): void {
    const scopes = new Set<string>();
    for (const poll of this.polls) {
      const scope = JSON.stringify(poll.consumer.scope);
      if (scopes.has(scope) || !poll.consumer.handlers.includes(lane)) continue;
      scopes.add(scope);
      poll.wake();
    }
  }

  onModuleDestroy(): void {
    this.isClosed = true;
    void this.sweep.stop();
    for (const poll of this.polls) poll.wake();
  }

  /** Put off until the first poll: an admin with no consumers must not take the workers' wake-ups. */
  private listen(): void {
    this.isListening = true;
    this.wakeUps.subscribe({
      serves: (lane) => this.presence.isPolled(lane),
      wake: (lane, passOn) => {
        this.wake(lane);
        // The polls here may be too few, or limited to other groups.
        passOn();
      },
    });
    if (this.settings.sweepIntervalMs > 0) this.sweep.every(this.settings.sweepIntervalMs);
  }

  private async wakeDueLanes(): Promise<void> {
    const lanes = new Set([...this.polls].flatMap(({ consumer }) => consumer.handlers));
    if (lanes.size === 0) return;
    for (const lane of await this.leases.dueLanes([...lanes])) this.wake(lane);
  }
}
