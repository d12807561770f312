import type { Socket } from 'node:net';
import { Injectable, Logger, type OnApplicationShutdown, type OnModuleInit } from '@nestjs/common';
import { Routine } from '#platform/runtime';
import { Database } from './database';
import { Notifications } from './notifications';

const TICK_MS = 1000;
const SILENT_TICKS = 3;

/**
 * Notices a database that has gone silent, as behind a cut cable or after a fail-over, and drops
 * its connections, so that what waits on one fails now and the next try connects afresh. It counts
 * ticks, not time: a handler that blocks the event loop costs one tick, however long it blocks.
 */
@Injectable()
export class Watchdog implements OnModuleInit, OnApplicationShutdown {
  private readonly logger = new Logger(Watchdog.name);
  private readonly probe = new Routine(Database.name, () => this.notifications.keepListening());
  private silentTicks = 0;
  /** Those that were open when the probe set out. A later one may have found the database again. */
  private doubted: Socket[] = [];
  private timer: NodeJS.Timeout | undefined;

  constructor(
    private readonly database: Database,
    private readonly notifications: Notifications,
  ) {}

  onModuleInit(): void {
    this.timer = setInterval(() => this.tick(), TICK_MS);
  }

  onApplicationShutdown(): void {
    clearInterval(this.timer);
    void this.probe.stop();
  }

  private tick(): void {
    void this.probe.tick().then(() => (this.silentTicks = 0));
    if (this.silentTicks === 0) this.doubted = this.database.connections;
    if (this.silentTicks++ === SILENT_TICKS) {
      this.logger.debug('The database is silent; dropping its connections');
      for (const socket of this.doubted) socket.destroy();
    }
  }
}
