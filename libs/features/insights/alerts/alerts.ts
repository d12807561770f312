import { Injectable, Logger, type OnModuleInit } from '@nestjs/common';
import { Advances, Jobs } from '#engine';
import { Channels, MESSAGE_HANDLER } from '#features/delivery';
import { Clock, Database, type Prisma } from '#platform/database';
import { describeError, Duty } from '#platform/runtime';
import { Settings } from '#platform/settings';
import { FailureWatch } from './failure-watch';
import { HolidayWatch } from './holiday-watch';
import { NoWorkerWatch } from './no-worker-watch';
import { type Alert, ALERT_GROUP, ALERT_PRIORITY, type Watch } from './watch';

const TAKE_TURN = `
  SELECT memory, quiet_until > tminus.now() AS "isQuiet" FROM tminus.alert_states
  WHERE kind = $1 FOR UPDATE SKIP LOCKED`;

interface Turn {
  memory: Prisma.InputJsonValue;
  isQuiet: boolean;
}

/**
 * Turns what the watches find into message jobs. The job, the watch's memory and the start of its
 * quiet time are one commit under one lock, so a cluster raises each alert exactly once.
 */
@Injectable()
export class Alerts implements OnModuleInit {
  private readonly logger = new Logger(Alerts.name);
  private readonly watches: Watch[];

  constructor(
    private readonly database: Database,
    private readonly clock: Clock,
    private readonly jobs: Jobs,
    private readonly channels: Channels,
    private readonly settings: Settings,
    private readonly advances: Advances,
    failures: FailureWatch,
    noWorker: NoWorkerWatch,
    holidays: HolidayWatch,
  ) {
    this.watches = [failures, noWorker, holidays];
  }

  async onModuleInit(): Promise<void> {
    if (this.settings.alertChannels.length === 0) return;
    const quietUntil = new Date(0);
    await this.database.prisma.alertState.createMany({
      data: this.watches.map((watch) => ({
        kind: watch.kind,
        quietUntil,
        memory: [],
      })),
      skipDuplicates: true,
    });
    await this.warnOfUnusableChannels();
    this.advances.alsoStopAt(() => this.nextEndOfQuiet());
  }

  @Duty(2000)
  async runOnce(): Promise<void> {
    if (this.settings.alertChannels.length === 0) return;
    for (const watch of this.watches) await this.database.transaction(() => this.consult(watch));
  }

  private async consult(watch: Watch): Promise<void> {
    const [turn] = await this.database.query<Turn>(TAKE_TURN, [watch.kind]);
    if (!turn) return;
    const { alert, memory } = await watch.look(turn.memory, turn.isQuiet);
    if (alert) await this.raise(alert);
    const quietUntil = alert && new Date(this.clock.now() + this.settings.alertIntervalMs);
    await this.database.prisma.alertState.update({
      where: { kind: watch.kind },
      data: { memory, quietUntil },
    });
  }

  private async nextEndOfQuiet(): Promise<number> {
    const { _min } = await this.database.prisma.alertState.aggregate({
      _min: { quietUntil: true },
      where: { quietUntil: { gt: new Date(this.clock.now()) } },
    });
    return _min.quietUntil?.getTime() ?? Infinity;
  }

  private async raise(alert: Alert): Promise<void> {
    const input = {
      group: ALERT_GROUP,
      handler: MESSAGE_HANDLER,
      description: alert.subject,
      payload: { channel: this.settings.alertChannels, ...alert },
      priority: ALERT_PRIORITY,
    };
    await this.jobs.write((writer) => writer.put([input]));
    this.database.afterCommit(() => this.logger.warn(`Raised the alert "${alert.subject}"`));
  }

  /** Not a reason to refuse the start, since a channel is made through the running admin. */
  private async warnOfUnusableChannels(): Promise<void> {
    await this.channels
      .check({ channels: this.settings.alertChannels, extra: {} })
      .catch((error: unknown) => this.logger.warn(`TMINUS_ALERT_CHANNEL: ${describeError(error)}`));
  }
}
