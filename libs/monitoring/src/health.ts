import { Injectable, ServiceUnavailableException } from '@nestjs/common';
import { ViewField } from '#api';
import { Database } from '#database';
import { withDeadline } from '#runtime';
import { TimerQueue } from '#timers';

const DEADLINE_MS = 2000;

export class HealthView {
  @ViewField(
    { enum: ['ok', 'degraded'] },
    '`degraded`: timers are away, so runs start by the sweep.',
  )
  status!: 'ok' | 'degraded';
}

@Injectable()
export class Health {
  private check: Promise<HealthView> | undefined;

  constructor(
    private readonly database: Database,
    private readonly timers: TimerQueue,
  ) {}

  /** Anyone may ask, so those who ask at the same time share one check. */
  readiness(): Promise<HealthView> {
    return (this.check ??= this.checkOnce().finally(() => (this.check = undefined)));
  }

  private async checkOnce(): Promise<HealthView> {
    const [hasTimers] = await Promise.all([this.timers.isReachable(), this.assertDatabase()]);
    return { status: hasTimers ? 'ok' : 'degraded' };
  }

  /** Does not queue behind requests: an admin that is merely busy must stay in the rotation. */
  private async assertDatabase(): Promise<void> {
    try {
      await withDeadline(this.database.firing.query('SELECT'), DEADLINE_MS, 'The database');
    } catch {
      throw new ServiceUnavailableException('The database is not available');
    }
  }
}
