import { PrivatePostgres } from '#platform/database';
import { StartupError } from '#platform/runtime';
import { secretKeysIn } from '#platform/secrets';
import { Settings } from '#platform/settings';
import { stopSignal } from './stop-signal';

/**
 * Does `work` with settings that name a database: the one in DATABASE_URL, or else the private one
 * in the data folder, which runs for as long as the work does and has its secret key there.
 */
export async function withDatabase<T>(
  { mayCreate }: { mayCreate: boolean },
  work: (settings: Settings) => Promise<T>,
): Promise<T> {
  const settings = new Settings(process.env);
  if (settings.databaseUrl !== undefined) return work(settings);
  if (!mayCreate && !PrivatePostgres.existsIn(settings.dataDir)) {
    throw new StartupError(
      `DATABASE_URL is not set, and "tminus up" has made no database in ${settings.dataDir}`,
    );
  }
  const postgres = await PrivatePostgres.open(settings.dataDir);
  try {
    const keys = settings.secretKey ? {} : secretKeysIn(settings.dataDir);
    return await work(new Settings({ ...process.env, ...keys, DATABASE_URL: postgres.url }));
  } finally {
    await postgres.close();
  }
}

/** For a command that ends by itself. A signal makes it fail, so that it cleans up as after any failure. */
export function withDatabaseBriefly<T>(
  options: { mayCreate: boolean },
  work: (settings: Settings) => Promise<T>,
): Promise<T> {
  const signalled = stopSignal();
  const fail = (signal: string): never => {
    throw new Error(`stopped by ${signal}`);
  };
  return withDatabase(options, (settings) => Promise.race([work(settings), signalled.then(fail)]));
}
