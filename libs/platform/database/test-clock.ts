import { ConflictException, Logger } from '@nestjs/common';
import { Pool } from 'pg';
import { only } from '#platform/runtime';
import { Clock } from './clock';
import type { Database } from './database';
import { Notifications } from './notifications';

const TOPIC = 'test-clock';
const LOCK = "hashtext('tminus test clock')";
const READ = 'SELECT tminus.to_ms(now) AS now FROM tminus.test_clock';
const MOVE = 'UPDATE tminus.test_clock SET now = greatest(now, tminus.from_ms($1::float8))';

/** The clock of a database that was made for tests. It stands still until it is moved forward. */
export class TestClock extends Clock {
  private reading = 0;
  /** One for the advance that holds the lock, and one for the next to learn that. */
  private readonly lockConnections: Pool;

  constructor(
    database: Database,
    private readonly notifications: Notifications,
  ) {
    super(database);
    this.lockConnections = new Pool({ ...database.connectionConfig, max: 2 })
      .on('connect', (client) => client.on('error', () => undefined))
      .on('error', () => undefined);
  }

  override now(): number {
    return this.reading;
  }

  override checkedNow(): number {
    return this.reading;
  }

  /** No wait brings a later instant any nearer. */
  override msUntil(instant: number): number {
    return instant > this.reading ? Infinity : instant - this.reading;
  }

  override async onModuleInit(): Promise<void> {
    this.notifications.on(TOPIC, (now) => this.catchUp(now as number));
    await super.onModuleInit();
    const time = new Date(this.reading).toISOString();
    new Logger(TestClock.name).log(`This database has a test clock, which stands at ${time}`);
  }

  override onApplicationShutdown(): void {
    super.onApplicationShutdown();
    if (!this.lockConnections.ending) void this.lockConnections.end();
  }

  /** Takes a time that came from the database. Those may arrive out of order. */
  catchUp(now: number): void {
    if (now > this.reading) this.reading = now;
  }

  /** Another process may have moved the clock, and word of that may still be on its way. */
  async refresh(): Promise<void> {
    this.catchUp(only(await this.database.firing.query<{ now: number }>(READ)).now);
  }

  /** Jumps, as if every process had been away until then. */
  async moveTo(instant: number): Promise<void> {
    await this.database.firing.query(MOVE, [instant]);
    this.catchUp(instant);
    await Notifications.send(this.database.firing, TOPIC, [instant]);
  }

  /** Does `work` while nobody else in the cluster may advance the clock. */
  async exclusively<T>(work: () => Promise<T>): Promise<T> {
    const client = await this.lockConnections.connect();
    try {
      const { rowCount } = await client.query(`SELECT WHERE pg_try_advisory_lock(${LOCK})`);
      if (rowCount === 0) throw new ConflictException('Another advance is under way');
      await this.refresh();
      return await work();
    } finally {
      // The server frees the lock of a connection that is closed, too.
      await client.query('SELECT pg_advisory_unlock_all()').then(
        () => client.release(),
        () => client.release(true),
      );
    }
  }

  protected override async sync(): Promise<void> {
    await Promise.all([super.sync(), this.refresh()]);
  }
}
