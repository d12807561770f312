import { Injectable, Logger, type OnModuleDestroy, type OnModuleInit } from '@nestjs/common';
import { Pool, type PoolClient } from 'pg';

const TABLES = `
  CREATE TABLE IF NOT EXISTS orders (
    id    uuid PRIMARY KEY DEFAULT gen_random_uuid(),
    state text NOT NULL DEFAULT 'unpaid'
  );
  CREATE TABLE IF NOT EXISTS notices (
    run_id   text PRIMARY KEY,
    meeting  text NOT NULL,
    attendee text NOT NULL,
    text     text NOT NULL,
    sent_at  timestamptz NOT NULL DEFAULT now()
  )`;

/** The app's own tables. They share a database with tminus, which keeps to its own schema. */
@Injectable()
export class Database implements OnModuleInit, OnModuleDestroy {
  readonly pool = new Pool({ connectionString: process.env.DATABASE_URL }).on('error', (error) =>
    Logger.warn(error.message, Database.name),
  );

  async onModuleInit(): Promise<void> {
    // Instances that start together take turns.
    await this.pool.query(`SELECT pg_advisory_xact_lock(hashtext('meeting-app')); ${TABLES}`);
  }

  onModuleDestroy(): Promise<void> {
    return this.pool.end();
  }

  async transaction<T>(work: (client: PoolClient) => Promise<T>): Promise<T> {
    const client = await this.pool.connect();
    try {
      await client.query('BEGIN');
      const result = await work(client);
      await client.query('COMMIT');
      return result;
    } catch (error) {
      await client.query('ROLLBACK');
      throw error;
    } finally {
      client.release();
    }
  }
}
