import { once } from 'node:events';
import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { connect, Database, prepareDatabase } from '#platform/database';
import { migrate } from '../../libs/platform/database/migrate';
import { readMigrations } from '../../libs/platform/database/migration-history';
import { Cluster } from '../../libs/platform/database/private-server/cluster';
import { eventually, freePort, query } from '../support';

/** A server of its own, since the suite's has no TCP port. */
async function startOnTcp(): Promise<string> {
  const folder = mkdtempSync(join(tmpdir(), 'tminus-tcp-'));
  const cluster = new Cluster(folder, { isDurable: false });
  await cluster.create();
  writeFileSync(join(folder, 'postgres/pg_hba.conf'), 'host all all 127.0.0.1/32 trust\n');
  const port = await freePort();
  const server = cluster.launch(['listen_addresses=127.0.0.1', `port=${port}`]);
  onTestFinished(async () => {
    server.kill('SIGQUIT');
    await once(server, 'exit');
    rmSync(folder, { recursive: true });
  });
  const databaseUrl = `postgresql://tminus@127.0.0.1:${port}/postgres`;
  await eventually(() => query(databaseUrl, 'SELECT'));
  return databaseUrl;
}

it.runIf(process.platform === 'linux')(
  'frees the locks of a process that stops reading in the middle of a result',
  async () => {
    const url = await startOnTcp();
    await prepareDatabase({ databaseUrl: url });
    const database = new Database(url, 'test');
    const isFree = async () =>
      (await query(url, 'SELECT WHERE pg_try_advisory_xact_lock(1)')).length === 1;

    const transaction = database.transaction(async () => {
      await database.query('SELECT pg_advisory_xact_lock(1)');
      // As in a paused process, nothing is read and no connection is closed.
      for (const socket of database.connections) socket.pause().destroy = () => socket;
      await database.query("SELECT repeat('x', 1000000) FROM generate_series(1, 100)");
    });
    transaction.catch(() => undefined);

    await eventually(async () => !(await isFree()));
    await eventually(isFree, 45_000);
  },
);

// Only root can cut a connection on loopback, so this reads the settings back from the socket.
it('has the server give up within 20 s on a migration that is cut off', async () => {
  const { client } = await connect(await startOnTcp());
  await migrate(client, readMigrations(), { withTimers: false });

  const { rows } = await client.query(`
    SELECT current_setting('tcp_keepalives_idle')::integer AS idle,
      current_setting('tcp_keepalives_interval')::integer * current_setting('tcp_keepalives_count')::integer AS probing`);
  await client.end();
  expect(rows).toEqual([{ idle: 10, probing: 10 }]);
});
