import { randomBytes } from 'node:crypto';
import { type INestApplication, Logger, Module } from '@nestjs/common';
import { EngineModule } from '#engine';
import { FirstCredentials } from '#features/access';
import { DatabaseModule, type ThrowawayDatabase } from '#platform/database';
import { newSecretKey } from '#platform/secrets';
import { Settings } from '#platform/settings';
import { handlersIn } from '#sdk/worker';
// The admin's index also loads the console's file server, which a plain Jest cannot.
import { AdminModule } from '../../../apps/admin/src/admin.module';
import { createApi } from '../../../apps/admin/src/http';
import { WorkerModule } from '../../../apps/worker/src';
import type { TestTminusOptions } from './options';

export interface StartedTminus {
  app: INestApplication;
  url: string;
  apiKey: string;
  databaseUrl: string;
  close: () => Promise<void>;
}

@Module({})
class TestTminusModule {}

/** What `tminus up` runs, in this process, with a test clock. The database goes when it ends, or fails to start. */
export async function startTminus(
  database: ThrowawayDatabase,
  options: TestTminusOptions,
): Promise<StartedTminus> {
  Logger.overrideLogger(['fatal', 'error', 'warn']);
  let app: INestApplication | undefined;
  let closing: Promise<void> | undefined;
  const closeOnce = async (): Promise<void> => {
    try {
      await app?.close();
    } finally {
      await database.remove();
    }
  };
  const close = (): Promise<void> => (closing ??= closeOnce());

  try {
    const given = asEnvironment(options.settings);
    const apiKey = given.TMINUS_API_KEY?.trim() ?? randomBytes(24).toString('hex');
    const settings = settingsFor(database.url, { ...given, TMINUS_API_KEY: apiKey }, options);
    const imports = [
      DatabaseModule.forRoot(settings),
      EngineModule,
      AdminModule,
      WorkerModule.with(handlersIn(options.handlers)),
    ];
    app = await createApi({ module: TestTminusModule, imports }, settings);
    await app.listen(settings.port, settings.host);
    // Hashing a password takes a while, and few tests log in.
    if (settings.adminPassword !== undefined) await app.get(FirstCredentials).ensure();
    return { app, url: await app.getUrl(), apiKey, databaseUrl: database.url, close };
  } catch (error) {
    await close().catch(() => undefined);
    throw error;
  }
}

/** A number becomes text, and a blank setting counts as not set. */
function asEnvironment(settings: TestTminusOptions['settings'] = {}): Record<string, string> {
  const texts = Object.entries(settings).map(([name, value]) => [name, `${value ?? ''}`] as const);
  return Object.fromEntries(texts.filter(([, text]) => text.trim()));
}

function settingsFor(
  databaseUrl: string,
  given: Record<string, string>,
  { now = new Date() }: TestTminusOptions,
): Settings {
  return new Settings({
    TMINUS_PORT: '0',
    TMINUS_SHUTDOWN_GRACE: '0s',
    TMINUS_SECRET_KEY: process.env.TMINUS_SECRET_KEY?.trim() || newSecretKey(),
    ...given,
    DATABASE_URL: databaseUrl,
    TMINUS_TEST_CLOCK: typeof now === 'object' ? now.toISOString() : String(now),
  });
}
