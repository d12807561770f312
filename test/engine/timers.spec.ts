import { Client } from 'pg';
import { Database } from '#platform/database';
import { postgresBackend } from '../../libs/engine/timers/postgres-backend';
import { migrateTimerSchema } from '../../libs/platform/database/timer-schema';
import { useEngine } from '../support/engine';

const engine = useEngine();

beforeAll(async () => {
  const client = new Client(engine.databaseUrl);
  await client.connect();
  await migrateTimerSchema(client).finally(() => client.end());
});

it('still handles the errors of its connections as they close, when a server may be stopping', async () => {
  const backend = postgresBackend(engine.get(Database), () => undefined);
  const consumer = backend.consume(async () => undefined);
  const end = vi.spyOn(Client.prototype, 'end');

  await Promise.all([consumer.close(), backend.producer.close()]);

  const handlers = end.mock.contexts.map((client: Client) => client.listenerCount('error'));
  expect(handlers.length).toBeGreaterThan(1);
  expect(handlers).not.toContain(0);
});
