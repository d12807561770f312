import { Logger } from '@nestjs/common';
import { loadHandlerFile } from '#engine';
import { createLogger, describeError, withDeadline } from '#platform/runtime';
import { requireSecretKey } from '#platform/secrets';
import { Settings } from '#platform/settings';
import { exportEndedSpans } from '#platform/tracing';
import { type Role, start } from './start';
import { stopSignal } from './stop-signal';
import { withDatabase } from './storage';

/** Runs until SIGINT or SIGTERM, shuts down in order, and ends the process. */
export async function serve(role: Role, handlerFile: string | undefined): Promise<never> {
  Logger.overrideLogger(createLogger(new Settings(process.env).logLevel));
  const handlers = handlerFile === undefined ? [] : await loadHandlerFile(handlerFile);
  // One handler's stray promise must not take down the runs beside it.
  process.on('unhandledRejection', (reason) => new Logger('UnhandledRejection').error(reason));
  // Nor must a reader of the log that goes away.
  process.stdout.on('error', () => undefined);
  const stopRequested = stopSignal();

  await withDatabase({ mayCreate: role === 'up' }, async (settings) => {
    // Before any migration, so that an upgrade without a key leaves the database as it was.
    requireSecretKey(settings);
    const { app, welcome } = await start(role, settings, handlers);
    if (welcome) process.stdout.write(welcome);
    await stopRequested;
    await app.close();
  });
  await withDeadline(exportEndedSpans(), 5000, 'Exporting spans').catch((error: unknown) =>
    new Logger('Tracing').warn(describeError(error)),
  );
  // A handler that ignored its signal may still hold the event loop.
  process.exit(0);
}
