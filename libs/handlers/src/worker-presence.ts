import { randomBytes } from 'node:crypto';
import { hostname } from 'node:os';
import { Inject, Injectable } from '@nestjs/common';
import { Notifications } from '#database';
import { type Presence, WorkerDirectory, WORKERS_TOPIC } from '#runs';
import { Routine } from '#runtime';
import { Settings } from '#settings';
import { HandlerRegistry } from './handler-registry';

export const SEAT = Symbol('SEAT');

/** Tells the cluster that this worker is alive, and learns which built-in handlers must give way. */
@Injectable()
export class WorkerPresence {
  readonly name: string;
  private readonly namePrefix: string;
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
    @Inject(SEAT) private readonly seat: string | null,
  ) {
    this.namePrefix = `${seat === null ? '' : `${seat}@`}${hostname()}:`;
    this.name = `${this.namePrefix}${process.pid}-${randomBytes(2).toString('hex')}`;
  }

  /** Whether a user's handler of this name is, or lately was, on some worker. */
  isTakenByUser(handler: string): boolean {
    return this.usersHandlers.has(handler);
  }

  async join(): Promise<void> {
    // If the look fails, the next heartbeat looks again.
    this.notifications.on(WORKERS_TOPIC, () => void this.lookAround().catch(() => undefined));
    if (this.seat !== null) await this.directory.forget(this.namePrefix);
    await this.directory.join(this.presence(), this.settings.leaseMs);
    await this.lookAround();
    this.routine.every(this.settings.leaseMs / 3);
  }

  async leave(): Promise<void> {
    await this.routine.stop();
    await this.directory.leave(this.name);
  }

  private async lookAround(): Promise<void> {
    this.usersHandlers = await this.directory.usersHandlers();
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
