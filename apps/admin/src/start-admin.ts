import { once } from 'node:events';
import { createServer } from 'node:net';
import type { DynamicModule, INestApplication } from '@nestjs/common';
import { FirstCredentials } from '#features/access';
import { describeError, StartupError } from '#platform/runtime';
import type { Settings } from '#platform/settings';
import { serveApiDocs } from './api-docs';
import { createApi } from './http';
import { serveConsole } from './serve-console';
import { welcome } from './welcome';

/** Serves `root`, which imports `AdminModule`, and gives the text that tells the operator how to begin. */
export async function startAdmin(
  root: DynamicModule,
  settings: Settings,
): Promise<{ app: INestApplication; welcome: string }> {
  await assertCanListen(settings);
  const app = await createApi(root, settings);
  serveApiDocs(app, settings);
  serveConsole(app, settings);
  await app.init();
  const credentials = await app.get(FirstCredentials).ensure();
  await app.listen(settings.port, settings.host);

  const url = `${await app.getUrl()}${settings.basePath}`;
  const password = settings.passwordLogin ? credentials.password : undefined;
  return { app, welcome: welcome({ ...credentials, url, password }) };
}

/** Nest starts every module before it listens, and by then a worker would have claimed runs. */
async function assertCanListen({ host, port }: Settings): Promise<void> {
  const server = createServer().listen(port, host);
  try {
    await once(server, 'listening');
  } catch (error) {
    const { code } = error as NodeJS.ErrnoException;
    if (code === 'EADDRINUSE') throw new StartupError(`TMINUS_PORT: ${host}:${port} is in use`);
    const setting = code === 'EACCES' ? 'TMINUS_PORT' : 'TMINUS_HOST';
    throw new StartupError(`${setting}: ${describeError(error)}`);
  }
  await once(server.close(), 'close');
}
