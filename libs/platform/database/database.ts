import { Socket } from 'node:net';
import { setTimeout as sleep } from 'node:timers/promises';
import type { OnApplicationShutdown } from '@nestjs/common';
import { Ambient, withDeadline, workload } from '#platform/runtime';
import { isDeadlock, isLockTimeout } from './errors';
import type { Prisma } from './generated/client';
import {
  type ConnectionConfig,
  connectionConfig,
  createPool,
  type PoolName,
  PreparedPool,
} from './pools';
import { type Session, SharedPrisma } from './shared-prisma';
import { makingRoom, type SharingPool } from './sharing-pool';
import { type Sql, sqlOverPg } from './sql';

/** Between the tries of a transaction that meets a lock. It holds no connection meanwhile. */
const PAUSES_MS = [25, 100, 300, 500];

interface Transaction extends Session {
  afterCommit: (() => void)[];
}

/**
 * PostgreSQL. Inside `transaction`, `prisma` and `query` take part in that transaction.
 *
 * Callers do not choose a pool for these three. A `@Duty` gets the connections for maintenance, and
 * a `heavyRead` those for heavy reads. Elsewhere, transactions have one pool and single statements
 * another, so writes that wait for locks never keep a read waiting.
 */
export class Database implements Sql, OnApplicationShutdown {
  /** Prepared, index-only plans for claims, leases and results. Never part of a transaction. */
  readonly firing: PreparedPool;
  /** Like `firing`, for the statement that single creates share. */
  readonly creates: PreparedPool;
  /** Connections that are made with this are among `connections`. */
  readonly connectionConfig: ConnectionConfig;
  private readonly allPools: SharingPool[] = [];
  private readonly sockets = new Set<Socket>();
  private readonly pools: Record<
    'statements' | 'transactions' | 'maintenance' | 'heavyReads',
    SharingPool
  >;
  private readonly shared = new SharedPrisma(() => this.poolFor('statements'));
  private readonly ambient = new Ambient<Transaction>();

  constructor(
    url: string,
    readonly installationId: string,
  ) {
    this.connectionConfig = { ...connectionConfig(url), stream: () => this.openSocket() };
    this.firing = new PreparedPool(this.openPool('firing'));
    this.creates = new PreparedPool(this.openPool('creates'));
    this.pools = {
      statements: this.openPool('statements'),
      transactions: this.openPool('transactions'),
      maintenance: this.openPool('maintenance'),
      heavyReads: this.openPool('heavyReads'),
    };
  }

  get prisma(): Prisma.TransactionClient {
    return this.current?.prisma ?? this.shared.client;
  }

  get inTransaction(): boolean {
    return this.current !== undefined;
  }

  query<Row>(text: string, values?: readonly unknown[]): Promise<Row[]> {
    return (this.current?.sql ?? sqlOverPg(this.poolFor('statements'))).query(text, values);
  }

  /** Joins the open transaction, or starts one. After a deadlock or a lock timeout, `work` runs again. */
  async transaction<T>(work: () => Promise<T>): Promise<T> {
    if (this.current) return work();
    for (const pauseMs of PAUSES_MS) {
      try {
        return await this.commitOrRollBack(work);
      } catch (error) {
        if (!isDeadlock(error) && !isLockTimeout(error)) throw error;
      }
      // Two that gave way to each other must not meet again.
      await sleep(pauseMs * (0.75 + Math.random() / 2));
    }
    return this.commitOrRollBack(work);
  }

  /** Every read in `work` sees the same moment, unless it joins a transaction that is open. */
  snapshot<T>(work: () => Promise<T>): Promise<T> {
    if (this.current) return work();
    return this.transaction(async () => {
      await this.query('SET TRANSACTION ISOLATION LEVEL REPEATABLE READ, READ ONLY');
      return work();
    });
  }

  /** Calls `action` once the open transaction has committed, or now if there is none. */
  afterCommit(action: () => void): void {
    if (this.current) this.current.afterCommit.push(action);
    else action();
  }

  /** For the pools' connections, and any other that tminus cannot do without. */
  makingRoom<T>(connect: () => Promise<T>): Promise<T> {
    return makingRoom(this.allPools, connect);
  }

  /** Those that are open or being opened now. */
  get connections(): Socket[] {
    return [...this.sockets];
  }

  async onApplicationShutdown(): Promise<void> {
    const ending = this.shared.client
      .$disconnect()
      .then(() => Promise.all(this.allPools.map((pool) => pool.end())));
    // A silent server never lets its connections end, and must not keep the process alive.
    await withDeadline(ending, 2000, 'Closing the database').catch(() => {
      for (const socket of this.sockets) socket.destroy();
    });
  }

  private openPool(name: PoolName): SharingPool {
    const pool = createPool(name, this.connectionConfig, (connect) => this.makingRoom(connect));
    this.allPools.push(pool);
    return pool;
  }

  private openSocket(): Socket {
    const socket = new Socket().once('close', () => this.sockets.delete(socket));
    this.sockets.add(socket);
    return socket;
  }

  private get current(): Transaction | undefined {
    return this.ambient.current;
  }

  private poolFor(usual: 'statements' | 'transactions'): SharingPool {
    return this.pools[workload.current ?? usual];
  }

  private async commitOrRollBack<T>(work: () => Promise<T>): Promise<T> {
    const afterCommit: (() => void)[] = [];
    const result = await this.shared.transaction(this.poolFor('transactions'), ({ prisma, sql }) =>
      this.ambient.run({ prisma, sql, afterCommit }, work),
    );
    for (const action of afterCommit) action();
    return result;
  }
}
