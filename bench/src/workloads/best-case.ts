import { Api } from '../api.ts';
import { options } from '../options.ts';
import { endAllProcesses, pathOf, Probed } from '../processes.ts';
import { bullmq, graphile, PEERS } from '../subjects/peers.ts';
import { contender, smallJobOf, TUNED_CONCURRENCY } from '../subjects/tminus.ts';
import { MILLION_TINY_PENDING as template } from '../templates.ts';
import { compare, createsPerSecond, METRICS } from './compare.ts';
import { type Bench, ratio, type Workload } from './workload.ts';

const OURS = 'tminus on Redis';
const BARE_ROUTE = 'Bare Fastify route';

async function measureBareRoute({ servers, record }: Bench): Promise<void> {
  const env = { DATABASE_URL: await servers.fresh() };
  const route = await Probed.start([pathOf('subjects/bare-route.ts')], env, /listening on (\S+)\n/);
  const api = new Api(route.announced);
  const rate = await createsPerSecond((job) => api.call('POST', '/jobs', smallJobOf(job)));
  record(BARE_ROUTE, { [METRICS.single]: rate });
  await api.close();
  await endAllProcesses();
}

export const bestCase: Workload = {
  title: 'Against the peers: tuned, raw HTTP, tiny payloads',
  templates: [template],
  async round(bench) {
    const ours = options.backends.map((backend) =>
      contender(`tminus on ${backend}`, { backend, template, concurrency: TUNED_CONCURRENCY }),
    );
    await compare(bench, [...ours, ...PEERS], { isBestCase: true });
    if (options.subjects.includes('tminus')) await measureBareRoute(bench);
  },
  targets: [
    { ...ratio(METRICS.steadyP99, OURS, bullmq.name), atMost: 2 },
    { ...ratio(METRICS.burst, OURS, bullmq.name), atMost: 0.6 },
    { ...ratio(METRICS.burst, OURS, graphile.name), atMost: 1.5 },
    { ...ratio(METRICS.spread, OURS, bullmq.name), atMost: 1 },
    { ...ratio(METRICS.bulk, OURS, bullmq.name), atLeast: 0.7 },
    { ...ratio(METRICS.single, OURS, BARE_ROUTE), atLeast: 0.5 },
  ],
};
