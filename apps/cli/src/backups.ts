import { randomBytes } from 'node:crypto';
import { existsSync } from 'node:fs';
import { open, rename, rm, writeFile } from 'node:fs/promises';
import type { Client } from 'pg';
import { countDueRuns, EVERYTHING, findHeads, insertPause } from '#engine';
import { connect, loadBackup, readBackup, sqlOverPg, writeBackup } from '#platform/database';
import { isoTime } from '#platform/http';
import { secretKeyFile } from '#platform/secrets';
import { Settings } from '#platform/settings';
import { withDatabaseBriefly } from './storage';

const MOST_COUNTED = 1_000_000;

function say(...lines: string[]): void {
  process.stdout.write(`${lines.join('\n')}\n`);
}

function withClient<T>(mayCreate: boolean, work: (client: Client) => Promise<T>): Promise<T> {
  return withDatabaseBriefly({ mayCreate }, async ({ databaseUrl = '' }) => {
    const { client } = await connect(databaseUrl);
    return work(client).finally(() => client.end());
  });
}

function placeOfSecretKey(): string {
  const { databaseUrl, dataDir } = new Settings(process.env);
  const isSetting = databaseUrl !== undefined || process.env.TMINUS_SECRET_KEY;
  return isSetting ? 'TMINUS_SECRET_KEY' : secretKeyFile(dataDir);
}

function assertFree(path: string): void {
  if (existsSync(path)) throw new Error(`${path} exists, and a backup is never written over`);
}

export async function backup(path: string): Promise<void> {
  assertFree(path);
  // Only a whole one gets the name, even if the process is killed. The draft that such a process
  // leaves must not block the next, which in a container has the same process id.
  const draft = `${path}.${randomBytes(4).toString('hex')}.part`;
  const file = await open(draft, 'wx', 0o600);
  try {
    const { madeAt } = await withClient(false, (client) =>
      writeBackup(client, file.createWriteStream({ flush: true })),
    );
    // A rename would replace a file that has come meanwhile, and not every disk has hard links.
    await writeFile(path, '', { flag: 'wx' }).catch((error: unknown) => {
      assertFree(path);
      throw error;
    });
    await rename(draft, path);
    say(
      `Wrote ${path}, with everything as of ${madeAt}.`,
      `It cannot be used without the secret key, which is not in it. Keep a copy of ${placeOfSecretKey()} apart from it.`,
    );
  } catch (error) {
    await rm(draft, { force: true });
    throw error;
  }
}

export async function restore(path: string, { overwrite = false }): Promise<void> {
  const file = await readBackup((await open(path)).createReadStream());
  const overdue = await withClient(true, async (client) => {
    const sql = sqlOverPg(client);
    await loadBackup(client, file, { overwrite });
    await insertPause(sql, EVERYTHING, 'tminus restore');
    await client.query('COMMIT');
    return countDueRuns(sql, await findHeads(sql, MOST_COUNTED), null);
  });

  say(
    `Restored everything as of ${file.manifest.madeAt}.`,
    `Before you start tminus, put the secret key of that time in ${placeOfSecretKey()}.`,
    '',
    overdue.length === 0
      ? 'No run is overdue.'
      : 'These are overdue, and may have run since the backup was made:',
    ...overdue.map(
      ({ queue, count, isLowerBound, since }) =>
        `  ${queue}: ${isLowerBound ? 'at least ' : ''}${count}, since ${isoTime(since)}`,
    ),
    '',
    'Firing is paused. Cancel what should not run, and then run "tminus resume" or resume in the console.',
  );
}
