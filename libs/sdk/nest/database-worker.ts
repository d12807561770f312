import { type DynamicModule, type INestApplicationContext, Module } from '@nestjs/common';
import { NestFactoryStatic } from '@nestjs/core/nest-factory';
import { EngineModule, checkedHandlers, type Handler, Jobs, RunnerModule } from '#engine';
import { PayloadFactsModule } from '#features/delivery';
import { RunEventModule } from '#features/reminders';
import { TracingModule } from '#features/tracing';
import { DatabaseModule } from '#platform/database';
import { Settings } from '#platform/settings';
import type { TminusWorker } from '#sdk/worker';
import { DeclaredJobs } from './declared-jobs';
import type { TminusOptions } from './options';

@Module({})
class TminusWorkerModule {}

/** Runs the app's handlers from a Nest context of its own, so that the two share no provider. */
export async function startDatabaseWorker(
  found: Handler[],
  options: TminusOptions,
): Promise<TminusWorker> {
  const handlers = checkedHandlers(found);
  const settings = settingsOf(options);
  const declared = new DeclaredJobs(handlers, settings.timeZone);
  // Before any claim, so that no occurrence of a cron that has just changed is run. Nest cannot
  // close a context whose start has failed, so a refusal must not come from one of its hooks.
  const storing = await openContext(settings);
  await declared.store(storing.get(Jobs)).finally(() => storing.close());
  const running = await openContext(settings, RunnerModule.register(handlers));
  return { stop: () => running.close() };
}

/** The app's own DATABASE_URL and REDIS_URL may name other servers, so they are never assumed. */
function settingsOf(options: TminusOptions): Settings {
  const { databaseUrl, redisUrl, timeZone, concurrency, shutdownGraceMs } = options;
  return new Settings({
    ...process.env,
    DATABASE_URL: databaseUrl,
    REDIS_URL: redisUrl,
    ...(timeZone && { TMINUS_TIME_ZONE: timeZone }),
    ...(concurrency !== undefined && { TMINUS_CONCURRENCY: String(concurrency) }),
    ...(shutdownGraceMs !== undefined && { TMINUS_SHUTDOWN_GRACE: `${shutdownGraceMs}ms` }),
  });
}

function openContext(
  settings: Settings,
  ...more: DynamicModule[]
): Promise<INestApplicationContext> {
  const imports = [
    DatabaseModule.forRoot(settings),
    EngineModule,
    PayloadFactsModule,
    RunEventModule,
    TracingModule,
    ...more,
  ];
  // The shared `NestFactory` keeps the options of its last call, and those are the app's.
  return new NestFactoryStatic().createApplicationContext(
    { module: TminusWorkerModule, imports },
    { abortOnError: false },
  );
}
