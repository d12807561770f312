import { Pool } from 'pg';
import { SharedPrisma } from './shared-prisma';

it("gives a transaction's connection one query at a time, in order, and goes on after a failure", async () => {
  const pool = new Pool({ connectionString: process.env.TEST_POSTGRES_URL });
  const shared = new SharedPrisma(() => pool);
  let [open, mostOpen] = [0, 0];
  pool.on('connect', (client) => {
    const query = client.query.bind(client);
    client.query = (...args) => {
      mostOpen = Math.max(mostOpen, ++open);
      return query(...args).finally(() => open--);
    };
  });

  const results = await shared.transaction(pool, ({ prisma, sql }) =>
    Promise.allSettled([
      sql.query('SAVEPOINT one'),
      sql.query('SELECT 1 / 0'),
      sql.query('ROLLBACK TO one'),
      prisma.$queryRawUnsafe('SELECT 1 AS n'),
    ]),
  );
  await shared.client.$disconnect();
  await pool.end();

  expect(results).toMatchObject([{}, { status: 'rejected' }, {}, { value: [{ n: 1 }] }]);
  expect(mostOpen).toBe(1);
});
