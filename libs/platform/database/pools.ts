import type { ClientConfig, Pool } from 'pg';
import { type MakingRoom, SharingPool } from './sharing-pool';
import type { Sql } from './sql';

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

/** Has the server end a connection that is cut off, and so free its locks, in 20 s rather than two hours. */
export const KEEP_ALIVE =
  "SET tcp_keepalives_idle = '10s'; SET tcp_keepalives_interval = '5s'; SET tcp_keepalives_count = 2;";

/**
 * Prisma reads and writes times as if every session were in UTC. The timeouts free the locks of a
 * process that has given up on a statement, or that is paused or cut off inside a transaction.
 * Only those of TCP apply while a statement or its rows are half sent.
 * Parallel workers would let one search take every core of the server.
 */
const SESSION = `
  SET TIME ZONE 'UTC'; SET jit = off; SET max_parallel_workers_per_gather = 0;
  SET default_transaction_isolation = 'read committed';
  SET statement_timeout = '14s'; SET idle_in_transaction_session_timeout = '20s';
  SET tcp_user_timeout = '20s'; ${KEEP_ALIVE}`;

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
  // A burst takes four at once, and a new one is slow until it has planned its statements.
  firing: { max: 6, min: 4, lockTimeout: '2s', plans: INDEX_PLANS },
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
}
