import { PrismaPg } from '@prisma/adapter-pg';
import { Pool, type PoolClient, type QueryConfig } from 'pg';
import { Ambient, Turns } from '#platform/runtime';
import { type Prisma, PrismaClient } from './generated/client';
import { type Sql, sqlOverPg } from './sql';

const LONGEST_TRANSACTION_MS = 60_000;

/**
 * Raw statements go straight to pg. Prisma would copy each parameter several times, and keep those
 * of its last hundred calls for its error reports, so a few large requests would fill the heap.
 */
export interface Session {
  prisma: Prisma.TransactionClient;
  sql: Sql;
}

/** The connection that Prisma takes for a transaction, and where from. */
interface Loan {
  pool: Pool;
  connection?: PoolClient;
}

/** Prisma loads relations all at once, and pg warns that it will stop queueing queries. */
function oneQueryAtATime(connection: PoolClient): PoolClient {
  const turns = new Turns();
  const query = (config: QueryConfig, values?: unknown[]): Promise<unknown> =>
    turns.take(() => connection.query(config, values));
  return new Proxy(connection, {
    get: (target, name): unknown => (name === 'query' ? query : Reflect.get(target, name)),
  });
}

/** One Prisma client for several pools, since each client would compile the schema and every query anew. */
export class SharedPrisma {
  readonly client: PrismaClient;
  private readonly loans = new Ambient<Loan>();

  constructor(currentPool: () => Pool) {
    // Prisma insists on a `Pool`. This one opens no connection of its own.
    const front = Object.assign(new Pool(), {
      query: (query: QueryConfig, values: unknown[]) => currentPool().query(query, values),
      connect: async () => {
        const loan = this.loans.current ?? { pool: currentPool() };
        return (loan.connection = oneQueryAtATime(await loan.pool.connect()));
      },
    });
    this.client = new PrismaClient({
      adapter: new PrismaPg(front),
      errorFormat: 'minimal',
      transactionOptions: { maxWait: 4000, timeout: 2 * LONGEST_TRANSACTION_MS },
    });
  }

  /** Prisma begins and ends the transaction, and raw statements share its connection. */
  transaction<T>(pool: Pool, work: (session: Session) => Promise<T>): Promise<T> {
    const loan: Loan = { pool };
    return this.loans.run(loan, () =>
      this.client.$transaction((prisma) => {
        const connection = loan.connection as PoolClient;
        // At its own timeout Prisma would pass the connection on, while `work` could still use it.
        const timer = setTimeout(() => void connection.end(), LONGEST_TRANSACTION_MS);
        return work({ prisma, sql: sqlOverPg(connection) }).finally(() => clearTimeout(timer));
      }),
    );
  }
}
