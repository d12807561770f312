import { Injectable } from '@nestjs/common';
import { Database, DatabaseClock, Notifications, type Worker } from '#database';

export const WORKERS_TOPIC = 'workers';
const CACHE_MS = 1000;

export interface Presence {
  name: string;
  /** The lanes that it claims from. */
  handlers: string[];
  ownHandlers: string[];
  concurrency: number;
}

/** Who is alive, and which lanes they serve. */
@Injectable()
export class WorkerDirectory {
  private cache: { lanes: Promise<Set<string>>; until: number } | undefined;

  constructor(
    private readonly database: Database,
    private readonly clock: DatabaseClock,
    notifications: Notifications,
  ) {
    notifications.on(WORKERS_TOPIC, () => (this.cache = undefined));
  }

  /** Counts the worker as alive for `forMs` more. */
  async heartbeat(presence: Presence, forMs: number): Promise<void> {
    const data = { ...presence, aliveUntil: new Date(this.clock.now() + forMs) };
    const where = { name: presence.name };
    await this.database.prisma.worker.upsert({ where, create: data, update: data });
  }

  async join(presence: Presence, forMs: number): Promise<void> {
    await this.heartbeat(presence, forMs);
    await this.announceChange();
  }

  async leave(name: string): Promise<void> {
    await this.database.prisma.worker.deleteMany({ where: { name } });
    await this.announceChange();
  }

  alive(): Promise<Worker[]> {
    return this.database.prisma.worker.findMany({
      where: { aliveUntil: { gt: new Date(this.clock.now()) } },
      orderBy: { name: 'asc' },
    });
  }

  /** Whether a live worker has a user's handler of this name, in place of any built-in one. */
  async hasOwnHandler(name: string): Promise<boolean> {
    return (await this.alive()).some(({ ownHandlers }) => ownHandlers.includes(name));
  }

  /** As of a second ago at most. */
  servedLanes(): Promise<ReadonlySet<string>> {
    if (!this.cache || this.cache.until < performance.now()) {
      const lanes = this.alive().then((all) => new Set(all.flatMap(({ handlers }) => handlers)));
      this.cache = { lanes, until: performance.now() + CACHE_MS };
    }
    return this.cache.lanes;
  }

  private announceChange(): Promise<void> {
    this.cache = undefined;
    return Notifications.send(this.database, WORKERS_TOPIC, [null]);
  }
}
