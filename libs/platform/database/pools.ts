import { PrismaPg } from '@prisma/adapter-pg';
import type { ClientConfig, Pool, PoolClient } from 'pg';
import { type Prisma, PrismaClient } from './generated/client';
import { type MakingRoom, SharingPool } from './sharing-pool';
import { type Sql, sqlOverPg } from './sql';

export type ConnectionConfig = { connectionString: string } & Pick<
  ClientConfig,
  'application_name' | 'connectionTimeoutMillis' | 'query_timeout' | 'keepAlive' | 'stream'
>;

export function connectionConfig(url: string): ConnectionConfig {
  return {
    connectionString: url,
    application_name: 'tminus',
    connectionTimeoutMillis: 3000,
    query_timeout: 15_000,
    keepAlive: true,
  };
}

/**
 * Prisma reads and writes times as if every session were in UTC. The timeouts free the locks of a
 * process that has given up on a statement, or that is paused or cut off inside a transaction.
 * Parallel workers would let one search take every core of the server.
 */
const SESSION = `
  SET TIME ZONE 'UTC'; SET jit = off; SET max_parallel_workers_per_gather = 0;
  SET default_transaction_isolation = 'read committed';
  SET statement_timeout = '14s'; SET idle_in_transaction_session_timeout = '20s';`;

/**
 * Each statement of the firing path has one good plan: follow an index. The number of pending runs
 * swings faster than statistics can follow, so the other plans are ruled out. A plain index scan
 * also marks dead entries, which spares the next claim from visiting them.
 */
const INDEX_PLANS = `
  SET plan_cache_mode = force_generic_plan;
  SET enable_seqscan = off; SET enable_bitmapscan = off;
  SET enable_hashjoin = off; SET enable_mergejoin = off;`;

/** A new connection may have reached a restored database, or a standby that has taken over. */
const AFTER_A_RESTORE = 'SELECT tminus.skip_used_ids();';

interface Limits {
  max: number;
  /** How many connections stay open while there is nothing to do. */
  min: number;
  lockTimeout: string;
  plans?: string;
}

/** Each kind of work has connections of its own, so that none can use up those of another. */
const POOLS = {
  firing: { max: 6, min: 2, lockTimeout: '2s', plans: INDEX_PLANS },
  // One statement serves many requests, so it must not wait long for the sake of one.
  creates: { max: 2, min: 1, lockTimeout: '100ms', plans: INDEX_PLANS },
  // A transaction that meets a lock gives its connection back, and is tried again.
  transactions: { max: 5, min: 1, lockTimeout: '100ms' },
  statements: { max: 3, min: 1, lockTimeout: '2s' },
  maintenance: { max: 4, min: 1, lockTimeout: '1s' },
  // With less memory, an index forgets which rows of a page matched, and a search checks them all.
  heavyReads: { max: 2, min: 0, lockTimeout: '2s', plans: "SET work_mem = '32MB';" },
} satisfies Record<string, Limits>;

export type PoolName = keyof typeof POOLS;

export function createPool(
  name: PoolName,
  config: ConnectionConfig,
  makingRoom: MakingRoom,
): SharingPool {
  const { max, min, lockTimeout, plans = '' }: Limits = POOLS[name];
  const setUp = `${SESSION} ${plans} SET lock_timeout = '${lockTimeout}';`;
  const pool = new SharingPool(
    {
      ...config,
      max,
      min,
      // eslint-disable-next-line @typescript-eslint/no-misused-promises -- pg awaits it; its types say void
      onConnect: (client) => client.query(`${setUp} ${AFTER_A_RESTORE}`),
    },
    makingRoom,
  );
  // A connection can break between two users, when neither listens. Its next query then fails.
  pool.on('connect', (client) => client.on('error', () => undefined));
  // An idle connection broke. The pool has dropped it, and the next query opens another.
  return pool.on('error', () => undefined);
}

const LONGEST_TRANSACTION_MS = 60_000;

/**
 * Raw statements go straight to pg. Prisma would copy each parameter several times, and keep those
 * of its last hundred calls for its error reports, so a few large requests would fill the heap.
 */
export interface Session {
  prisma: Prisma.TransactionClient;
  sql: Sql;
}

/** Connections for Prisma and for ordinary statements. */
export class GeneralPool implements Session {
  readonly prisma: PrismaClient;
  readonly sql: Sql;

  constructor(private readonly pool: SharingPool) {
    this.sql = sqlOverPg(this.pool);
    this.prisma = new PrismaClient({
      adapter: new PrismaPg(this.pool),
      errorFormat: 'minimal',
      transactionOptions: { maxWait: 4000, timeout: 2 * LONGEST_TRANSACTION_MS },
    });
  }

  /** Prisma begins and ends the transaction, and raw statements share its connection. */
  transaction<T>(work: (session: Session) => Promise<T>): Promise<T> {
    return this.pool.lend((loan) =>
      this.prisma.$transaction((prisma) => {
        const connection = loan.connection as PoolClient;
        // At its own timeout Prisma would pass the connection on, while `work` could still use it.
        const timer = setTimeout(() => void connection.end(), LONGEST_TRANSACTION_MS);
        return work({ prisma, sql: sqlOverPg(connection) }).finally(() => clearTimeout(timer));
      }),
    );
  }

  async end(): Promise<void> {
    await this.prisma.$disconnect();
    await this.pool.end();
  }
}

/** Connections for a few busy statements, which are prepared once and always follow an index. */
export class PreparedPool implements Sql {
  private readonly statementNames = new Map<string, string>();

  constructor(private readonly pool: Pool) {}

  async query<Row>(text: string, values: readonly unknown[] = []): Promise<Row[]> {
    const name = this.statementNames.get(text) ?? `s${this.statementNames.size}`;
    this.statementNames.set(text, name);
    const { rows } = await this.pool.query({ name, text, values: [...values] });
    return rows as Row[];
  }

  end(): Promise<void> {
    return this.pool.end();
  }
}
