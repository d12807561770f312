import { setImmediate } from 'node:timers/promises';
import { Database } from '#platform/database';
import { workload } from '#platform/runtime';
import { connectionConfig, createPool } from '../libs/platform/database/pools';
import { createInstalledDatabase } from './support/database';

it('outlives a connection that the server ends just as it passes to the next query', async () => {
  const config = connectionConfig(await createInstalledDatabase());
  const pool = createPool('creates', config, (connect) => connect());
  const other = await pool.connect();
  await pool.query('SELECT');

  const last = pool.query("SET idle_session_timeout = '10ms'");
  const waiting = pool.query('SELECT');
  await setImmediate();
  // A busy process reads the answer and the server's farewell in one piece.
  Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, 300);
  await Promise.allSettled([last, waiting]);

  other.release();
  expect((await pool.query('SELECT 1 AS one')).rows).toEqual([{ one: 1 }]);
  await pool.end();
});

describe('a transaction', () => {
  let database: Database;
  beforeAll(async () => (database = new Database(await createInstalledDatabase(), 'test')));
  afterAll(() => database.onApplicationShutdown());

  it('has one connection for Prisma and for raw statements, also after waiting for it', async () => {
    const ID = 'SELECT pg_current_xact_id()::text AS id';
    const idsOf = () =>
      database.transaction(async () => [
        await database.query(ID),
        await database.prisma.$queryRawUnsafe(ID),
      ]);
    for (const [raw, byPrisma] of await Promise.all(Array.from({ length: 12 }, idsOf))) {
      expect(raw).toEqual(byPrisma);
    }
  });

  it('can do nothing more once it has lasted a minute', async () => {
    const timers = vi.spyOn(globalThis, 'setTimeout');
    const late = database.transaction(async () => {
      await database.query("INSERT INTO tminus.groups (id, number, name) VALUES (9, 9, 'late')");
      const [endIt] = timers.mock.calls.findLast(([, ms]) => ms === 60_000);
      endIt();
      await database.query('COMMIT');
    });
    await expect(late).rejects.toThrow('not queryable');
    timers.mockRestore();
    expect(await database.prisma.group.count({ where: { name: 'late' } })).toBe(0);
  });

  it("takes its pool by the kind of work, as Prisma's single statements do", async () => {
    const timeout = async () =>
      (await database.prisma.$queryRawUnsafe('SHOW lock_timeout'))[0].lock_timeout;
    const both = () => Promise.all([timeout(), database.transaction(timeout)]);

    expect(await Promise.all([both(), workload.run('maintenance', both)])).toEqual([
      ['2s', '100ms'],
      ['1s', '1s'],
    ]);
  });
});
