import { EventEmitter, once } from 'node:events';
import { Injectable } from '@nestjs/common';
import { Notifications } from '#database';
import { CANCEL_TOPIC, Leases } from '#runs';
import type { Attempt } from './attempt';

/** The attempts whose leases this worker holds: from the claim until the result is written. */
@Injectable()
export class OpenAttempts {
  private readonly attempts = new Set<Attempt>();
  private readonly events = new EventEmitter();

  constructor(
    private readonly leases: Leases,
    notifications: Notifications,
  ) {
    notifications.on(CANCEL_TOPIC, (runId) => {
      for (const attempt of this.attempts) if (attempt.run.id === runId) attempt.cancel();
    });
  }

  add(attempt: Attempt): void {
    this.attempts.add(attempt);
  }

  remove(attempt: Attempt): void {
    this.attempts.delete(attempt);
    if (this.attempts.size === 0) this.events.emit('empty');
  }

  async whenEmpty(): Promise<void> {
    if (this.attempts.size > 0) await once(this.events, 'empty');
  }

  handBackAll(): void {
    for (const attempt of this.attempts) attempt.handBack();
  }

  async renewLeases(): Promise<void> {
    const attempts = [...this.attempts];
    if (attempts.length === 0) return;
    const held = await this.leases.renew(attempts.map(({ run }) => run));
    const leases = new Map(held.map((lease) => [`${lease.id} ${lease.token}`, lease]));
    for (const attempt of attempts) {
      const lease = leases.get(`${attempt.run.id} ${attempt.run.token}`);
      if (!lease) attempt.abandon();
      else if (lease.cancelRequested) attempt.cancel();
    }
  }
}
