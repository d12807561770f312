import { ConflictException, Injectable } from '@nestjs/common';
import { Database, DatabaseClock, Notifications, type Worker } from '#database';

export const WORKERS_TOPIC = 'workers';
const CACHE_MS = 1000;
/** A deploy or an outage of a user's workers must not hand their runs to a built-in handler. */
const REMEMBERED_MS = 86_400_000;

const USERS_HANDLERS = `
  SELECT DISTINCT unnest(own_handlers) AS name FROM tminus.workers
  WHERE alive_until > tminus.from_ms($1::float8)`;

const OFFERED_LANES = `
  SELECT lane, bool_or(is_own) AND NOT bool_or(is_own AND is_alive) AS "isReserved"
  FROM (
    SELECT lane, lane = ANY (own_handlers) AS is_own, alive_until > tminus.from_ms($1) AS is_alive
    FROM tminus.workers, unnest(handlers) lane
    WHERE alive_until > tminus.from_ms($2)
  ) offers
  GROUP BY lane HAVING bool_or(is_alive)`;

const RELEASE = `
  UPDATE tminus.workers SET own_handlers = array_remove(own_handlers, $1)
  WHERE $1 = ANY (own_handlers)`;

export interface Presence {
  name: string;
  /** The lanes that it claims from. */
  handlers: string[];
  ownHandlers: string[];
  concurrency: number;
}

export interface ServedLanes extends ReadonlySet<string> {
  /** Not served, because their built-in handlers give way to a user's whose workers are away. */
  readonly reserved: ReadonlySet<string>;
}

/** Who is alive, and which lanes they serve. */
@Injectable()
export class WorkerDirectory {
  private cache: { lanes: Promise<ServedLanes>; until: number } | undefined;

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
    const data = { aliveUntil: new Date(this.clock.now() - CACHE_MS) };
    await this.database.prisma.worker.updateMany({ where: { name }, data });
    await this.announceChange();
  }

  /** Any of them that is alive is back with its next heartbeat. */
  async forget(namePrefix: string): Promise<void> {
    await this.database.query('DELETE FROM tminus.workers WHERE starts_with(name, $1)', [
      namePrefix,
    ]);
  }

  /** Gives a name back to its built-in handler. */
  async release(handler: string): Promise<void> {
    const holder = (await this.alive()).find(({ ownHandlers }) => ownHandlers.includes(handler));
    if (holder)
      throw new ConflictException(`The live worker ${holder.name} has its own ${handler}`);
    await this.database.query(RELEASE, [handler]);
    await this.announceChange();
  }

  alive(): Promise<Worker[]> {
    return this.database.prisma.worker.findMany({
      where: { aliveUntil: { gt: new Date(this.clock.now()) } },
      orderBy: { name: 'asc' },
    });
  }

  /** The names of users' handlers on any worker of the last day. Built-in ones give way to them. */
  async usersHandlers(): Promise<Set<string>> {
    const rows = await this.database.query<{ name: string }>(USERS_HANDLERS, [
      this.clock.now() - REMEMBERED_MS,
    ]);
    return new Set(rows.map(({ name }) => name));
  }

  /** As of a second ago at most. */
  servedLanes(): Promise<ServedLanes> {
    if (!this.cache || this.cache.until < performance.now()) {
      this.cache = { lanes: this.findServedLanes(), until: performance.now() + CACHE_MS };
    }
    return this.cache.lanes;
  }

  /**
   * Transactions wait for this while they hold their connections, so it must not need one of theirs:
   * ten of them would wait for each other.
   */
  private async findServedLanes(): Promise<ServedLanes> {
    const now = this.clock.now();
    const rows = await this.database.firing.query<{ lane: string; isReserved: boolean }>(
      OFFERED_LANES,
      [now, now - REMEMBERED_MS],
    );
    const lanesWhere = (reserved: boolean): Set<string> =>
      new Set(rows.filter(({ isReserved }) => isReserved === reserved).map(({ lane }) => lane));
    return Object.assign(lanesWhere(false), { reserved: lanesWhere(true) });
  }

  private announceChange(): Promise<void> {
    this.cache = undefined;
    return Notifications.send(this.database, WORKERS_TOPIC, [null]);
  }
}
