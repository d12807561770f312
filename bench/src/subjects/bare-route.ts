/** The yardstick for single creates: a Fastify route that inserts one row and does nothing else. */
import Fastify from 'fastify';
import pg from 'pg';

const pool = new pg.Pool({ connectionString: process.env.DATABASE_URL, max: 10 });
await pool.query('CREATE TABLE jobs (id bigserial PRIMARY KEY, body jsonb NOT NULL)');

const app = Fastify().post('/api/v1/jobs', async ({ body }) => {
  const { rows } = await pool.query<{ id: string }>({
    name: 'insert',
    text: 'INSERT INTO jobs (body) VALUES ($1) RETURNING id',
    values: [body],
  });
  return rows[0];
});
console.log(`listening on ${await app.listen({ host: '127.0.0.1', port: 0 })}`);
