import { once } from 'node:events';
import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { Database, prepareDatabase } from '#platform/database';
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
  await prepareDatabase({ databaseUrl });
  return databaseUrl;
}

it.runIf(process.platform === 'linux')(
  'frees the locks of a process that stops reading in the middle of a result',
  async () => {
    const url = await startOnTcp();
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
