import { Api, API_KEY } from '../api.ts';
import type { Payload } from '../probe.ts';
import { pathOf, Probed } from '../processes.ts';
import type { Servers } from '../servers.ts';
import type { Subject } from './subject.ts';

const COMMAND = pathOf('../../dist/apps/cli/src/main.js');
/** This makes claims of 500 runs, the batch size that Graphile Worker and pg-boss are given. */
const TUNED_CONCURRENCY = 1000;

export type Backend = 'Redis' | 'PostgreSQL';

export function jobOf(payload: Payload): object {
  return { handler: 'work', payload, schedule: { at: payload.due } };
}

export interface Tminus extends Subject {
  admin: Probed;
  api: Api;
  databaseUrl: string;
}

export interface TminusOptions {
  backend?: Backend;
  /** The database to start from a copy of. */
  template?: string;
  workers?: number;
  concurrency?: number;
}

/** The built product, as an admin process and worker processes, driven through its REST API. */
export async function startTminus(servers: Servers, options: TminusOptions): Promise<Tminus> {
  const { backend = 'Redis', workers = 1, concurrency = TUNED_CONCURRENCY } = options;
  const databaseUrl = await servers.fresh(options.template);
  const env = {
    DATABASE_URL: databaseUrl,
    REDIS_URL: backend === 'Redis' ? servers.redisUrl : undefined,
    TMINUS_PORT: '0',
    TMINUS_API_KEY: API_KEY,
    TMINUS_CONCURRENCY: `${concurrency}`,
  };
  const admin = await Probed.start([COMMAND, 'admin'], env, /listening on (\S+) /);
  const startWorker = (): Promise<Probed> =>
    Probed.start([COMMAND, 'worker', '--handlers', pathOf('probe.ts')], env, /Worker \S+ serves/);
  const api = new Api(admin.announced);
  // The nightly purge must not fall into a measurement by chance.
  await api.call('POST', '/jobs/key:clearJobHandler/stop');
  return {
    admin,
    api,
    databaseUrl,
    workers: await Promise.all(Array.from({ length: workers }, startWorker)),
    add: (jobs) => api.call('POST', '/jobs/bulk', { jobs: jobs.map(jobOf) }),
    close: () => api.close(),
  };
}

export function nameOf(backend: Backend): string {
  return `tminus on ${backend}`;
}
