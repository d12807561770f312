import { Injectable, Logger, type OnModuleDestroy, type OnModuleInit } from '@nestjs/common';
import { Database, DatabaseClock, type Prisma } from '#database';
import { Channels, MESSAGE_HANDLER } from '#delivery';
import { ensureGroup } from '#groups';
import { Jobs } from '#jobs';
import { describeError, Routine } from '#runtime';
import { Settings } from '#settings';
import { AlertCourier } from './alert-courier';
import { FailureWatch } from './failure-watch';
import { NoWorkerWatch } from './no-worker-watch';
import { ALERT_GROUP, ALERT_PRIORITY, type Alert, type Watch } from './watch';

const LOOK_INTERVAL_MS = 2000;

const TAKE_TURN = `
  SELECT memory, quiet_until > statement_timestamp() AS "isQuiet" FROM tminus.alert_states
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
export class Alerts implements OnModuleInit, OnModuleDestroy {
  private readonly logger = new Logger(Alerts.name);
  private readonly watches: Watch[];
  private readonly routines: Routine[];

  constructor(
    private readonly database: Database,
    private readonly clock: DatabaseClock,
    private readonly jobs: Jobs,
    private readonly channels: Channels,
    private readonly settings: Settings,
    failures: FailureWatch,
    noWorker: NoWorkerWatch,
    courier: AlertCourier,
  ) {
    this.watches = [failures, noWorker];
    this.routines = [
      new Routine(Alerts.name, () => this.runOnce()),
      new Routine(AlertCourier.name, () => courier.runOnce()),
    ];
  }

  async onModuleInit(): Promise<void> {
    if (this.settings.alertChannels.length === 0) return;
    const quietUntil = new Date(0);
    await this.database.prisma.alertState.createMany({
      data: this.watches.map((watch) => ({
        kind: watch.kind,
        quietUntil,
        memory: watch.firstMemory(),
      })),
      skipDuplicates: true,
    });
    await this.warnOfUnusableChannels();
    for (const routine of this.routines) routine.every(LOOK_INTERVAL_MS);
  }

  onModuleDestroy(): void {
    for (const routine of this.routines) void routine.stop();
  }

  async runOnce(): Promise<void> {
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

  private async raise(alert: Alert): Promise<void> {
    const input = {
      handler: MESSAGE_HANDLER,
      description: alert.subject,
      payload: { channel: this.settings.alertChannels, ...alert },
      priority: ALERT_PRIORITY,
    };
    const draft = this.jobs.draft(input, await ensureGroup(this.database, ALERT_GROUP));
    await this.jobs.write((writer) => writer.put([draft]));
    this.database.afterCommit(() => this.logger.warn(`Raised the alert "${alert.subject}"`));
  }

  /** Not a reason to refuse the start, since a channel is made through the running admin. */
  private async warnOfUnusableChannels(): Promise<void> {
    await this.channels
      .check({ channels: this.settings.alertChannels, extra: {} })
      .catch((error: unknown) => this.logger.warn(`TMINUS_ALERT_CHANNEL: ${describeError(error)}`));
  }
}
