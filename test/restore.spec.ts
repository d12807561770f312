import { execFileSync } from 'node:child_process';
import { realpathSync } from 'node:fs';
import { join } from 'node:path';
import { Client } from 'pg';
import { jobsIn } from '#sdk/transactions';
import { findPrograms } from '../libs/platform/database/private-server/programs';
import { createDatabase, useCluster } from './support';

const cluster = useCluster();
const dump = join(cluster.folder, 'tminus.dump');
const job = { handler: 'nobody' };
let forgotten;

const runProgram = (name: string, ...args: string[]) =>
  execFileSync(join(realpathSync(join(findPrograms(), 'initdb')), '..', name), args);

async function restore() {
  const url = await createDatabase();
  runProgram('pg_restore', '--no-owner', `--dbname=${url}`, dump);
  return url;
}

beforeAll(async () => {
  await cluster.host('admin');
  await cluster.api.post('/jobs', job);
  runProgram(
    'pg_dump',
    '--format=custom',
    '--schema=tminus',
    `--file=${dump}`,
    cluster.databaseUrl,
  );
  forgotten = (await cluster.api.post('/jobs/bulk', { jobs: Array(1000).fill(job) })).items.at(-1);
  await cluster.stopHosted();
});

it('gives out no id again that was used after the dump', async () => {
  await cluster.host('admin', { DATABASE_URL: await restore() });

  const created = await cluster.api.post('/jobs', job);

  expect(Number(created.id)).toBeGreaterThan(Number(forgotten.id));
  expect(Number(created.runId)).toBeGreaterThan(Number(forgotten.runId));
});

it("does not either when an app's transaction comes before any tminus process", async () => {
  const client = new Client(await restore());
  await client.connect();
  await client.query('BEGIN');

  const created = await jobsIn(client)
    .create(job)
    .finally(() => client.end());

  expect(Number(created.runId)).toBeGreaterThan(Number(forgotten.runId));
});
