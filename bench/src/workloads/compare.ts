import { setTimeout as sleep } from 'node:timers/promises';
import { Api } from '../api.ts';
import {
  BURST,
  inParallel,
  jobsOf,
  lateness,
  percentile,
  SPREAD,
  STEADY,
  store,
  using,
  warmUp,
} from '../measure.ts';
import { METRICS } from '../metrics.ts';
import { endAllProcesses, pathOf, Probed } from '../processes.ts';
import type { Results } from '../results.ts';
import type { Contender, Subject } from '../subjects/subject.ts';
import { jobOf, nameOf, startTminus } from '../subjects/tminus.ts';
import { inRounds, type Workload } from './workload.ts';

export const BARE_ROUTE = 'Bare Fastify route';
const IDLE_MS = 4000;
const IN_AN_HOUR = 3_600_000;

async function idlePercent(processes: Probed[]): Promise<number> {
  const used = async (): Promise<number> =>
    (await Promise.all(processes.map((each) => each.ask('cpuMs')))).reduce((a, b) => a + b);
  const before = await used();
  await sleep(IDLE_MS);
  return (((await used()) - before) / IDLE_MS) * 100;
}

async function createsPerSecond(api: Api): Promise<number> {
  const due = Date.now() + IN_AN_HOUR;
  const create = (count: number): Promise<void> =>
    inParallel(count, 50, (n) => api.call('POST', '/jobs', jobOf({ n, due: due + n })));
  // Node takes this many requests to compile a route's code.
  await create(20_000);
  const began = performance.now();
  await create(10_000);
  return 10_000 / ((performance.now() - began) / 1000);
}

async function measure(name: string, subject: Subject, results: Results): Promise<void> {
  await warmUp(subject);
  const steady = await lateness(subject, STEADY);
  results.add(METRICS.steadyP50, name, percentile(steady, 0.5));
  results.add(METRICS.steadyP99, name, percentile(steady, 0.99));
  results.add(
    METRICS.idle,
    name,
    await idlePercent([...subject.workers, ...(subject.admin ? [subject.admin] : [])]),
  );

  const burst = await lateness(subject, BURST);
  results.add(METRICS.burst, name, percentile(burst, 1));
  const spread = await lateness(subject, SPREAD);
  results.add(METRICS.spread, name, percentile(spread, 0.99));
  results.add(METRICS.early, name, [steady, burst, spread].flat().filter((ms) => ms < 0).length);

  results.add(
    METRICS.bulk,
    name,
    await store(subject, jobsOf({ ...SPREAD, count: 40_000 }, Date.now() + IN_AN_HOUR)),
  );
  if (subject.api) results.add(METRICS.single, name, await createsPerSecond(subject.api));
}

/** tminus, with a million other jobs pending. */
export const ours = inRounds(async ({ servers, templates, results, backends }) => {
  for (const backend of backends) {
    const starting = startTminus(servers, {
      backend,
      template: await templates.pending(1_000_000),
    });
    await using(starting, (subject) => measure(nameOf(backend), subject, results));
  }
});

/** A peer, on empty tables. */
export function peer({ name, start }: Contender): Workload {
  return inRounds(({ servers, results }) =>
    using(start(servers), (subject) => measure(name, subject, results)),
  );
}

export const bareRoute = inRounds(async ({ servers, results }) => {
  const env = { DATABASE_URL: await servers.fresh() };
  const route = await Probed.start([pathOf('subjects/bare-route.ts')], env, /listening on (\S+)\n/);
  const api = new Api(route.announced);
  results.add(METRICS.single, BARE_ROUTE, await createsPerSecond(api));
  await api.close();
  await endAllProcesses();
});
