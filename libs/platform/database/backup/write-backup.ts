import type { Writable } from 'node:stream';
import { pipeline } from 'node:stream/promises';
import { createGzip } from 'node:zlib';
import { to as copyTo } from 'pg-copy-streams';
import type { Client } from 'pg';
import { MigrationHistory } from '../migration-history';
import { sqlOverPg } from '../sql';
import { hasTestClock } from '../test-clock-schema';
import {
  COPY_SETTINGS,
  END_OF_TABLE,
  makeManifest,
  type Manifest,
  nameOf,
  withColumns,
} from './manifest';

/** Writes everything as it stood at one instant, while tminus goes on working. */
export async function writeBackup(client: Client, output: Writable): Promise<Manifest> {
  if (!(await new MigrationHistory(client).exists()))
    throw new Error('the database holds no tminus');
  if (await hasTestClock(sqlOverPg(client)))
    throw new Error('the database has a test clock, which no restore can bring back');
  await client.query(`BEGIN ISOLATION LEVEL REPEATABLE READ READ ONLY; ${COPY_SETTINGS}`);
  const manifest = await makeManifest(client);
  // This keeps the cleaner from dropping a partition that has yet to be read.
  const names = manifest.tables.map(({ name }) => nameOf(name));
  await client.query(`LOCK TABLE ${names.join(', ')} IN ACCESS SHARE MODE`);

  async function* content(): AsyncIterable<string | Buffer> {
    yield `${JSON.stringify(manifest)}\n`;
    for (const table of manifest.tables) {
      yield* client.query(copyTo(`COPY ${withColumns(table)} TO STDOUT`));
      yield `${END_OF_TABLE}\n`;
    }
  }
  await pipeline(content, createGzip({ level: 3 }), output);
  await client.query('COMMIT');
  return manifest;
}
