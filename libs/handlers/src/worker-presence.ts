import { randomBytes } from 'node:crypto';
import { hostname } from 'node:os';
import { Injectable } from '@nestjs/common';
import { Notifications } from '#database';
import { type Presence, WorkerDirectory, WORKERS_TOPIC } from '#runs';
import { Routine } from '#runtime';
import { Settings } from '#settings';
import { HandlerRegistry } from './handler-registry';

/** Tells the cluster that this worker is alive, and learns which built-in handlers must give way. */
@Injectable()
export class WorkerPresence {
  readonly name = `${hostname()}-${process.pid}-${randomBytes(2).toString('hex')}`;
  private usersHandlers = new Set<string>();
  private readonly routine = new Routine(WorkerPresence.name, async () => {
    await this.directory.heartbeat(this.presence(), this.settings.leaseMs);
    await this.lookAround();
  });

  constructor(
    private readonly directory: WorkerDirectory,
    private readonly registry: HandlerRegistry,
    private readonly notifications: Notifications,
    private readonly settings: Settings,
  ) {}

  /** Whether some live worker has a user's handler of this name. */
  isTakenByUser(handler: string): boolean {
    return this.usersHandlers.has(handler);
  }

  async join(): Promise<void> {
    // If the look fails, the next heartbeat looks again.
    this.notifications.on(WORKERS_TOPIC, () => void this.lookAround().catch(() => undefined));
    await this.directory.join(this.presence(), this.settings.leaseMs);
    await this.lookAround();
    this.routine.every(this.settings.leaseMs / 3);
  }

  async leave(): Promise<void> {
    await this.routine.stop();
    await this.directory.leave(this.name);
  }

  private async lookAround(): Promise<void> {
    const workers = await this.directory.alive();
    this.usersHandlers = new Set(workers.flatMap(({ ownHandlers }) => ownHandlers));
  }

  private presence(): Presence {
    const handlers = this.registry.all;
    return {
      name: this.name,
      handlers: handlers.map(({ name }) => name),
      ownHandlers: handlers.filter(({ isBuiltIn }) => !isBuiltIn).map(({ name }) => name),
      concurrency: this.settings.concurrency,
    };
  }
}
