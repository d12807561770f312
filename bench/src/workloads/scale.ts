import { setTimeout as sleep } from 'node:timers/promises';
import {
  BURST,
  collect,
  jobsOf,
  lateness,
  percentile,
  type Shape,
  STEADY,
  store,
  using,
  warmUp,
} from '../measure.ts';
import { METRICS } from '../metrics.ts';
import type { Results } from '../results.ts';
import { nameOf, startTminus, type Tminus } from '../subjects/tminus.ts';
import { inRounds, type Workload } from './workload.ts';

export const SUBJECTS = {
  small: '100,000 pending',
  large: '1,000,000 pending',
  purging: 'While the cleaner purges',
  beforeChurn: 'Before 10 minutes of churn',
  afterChurn: 'After 10 minutes of churn',
  workers: (name: string, count: number) => `${name}, ${count} worker${count > 1 ? 's' : ''}`,
};

const SLOW: Shape = { count: 2000, offsetOf: () => 0, leadMs: 1500, sleepMs: 100 };
const CHURN_MINUTES = 10;

async function addMemory(
  name: string,
  { admin, workers }: Tminus,
  results: Results,
): Promise<void> {
  const each = await Promise.all([admin, ...workers].map((process) => process.ask('megabytes')));
  results.add(
    METRICS.processMemory,
    name,
    each.reduce((sum, { resident }) => sum + resident, 0),
  );
  results.add(
    METRICS.heap,
    name,
    each.reduce((sum, { heap }) => sum + heap, 0),
  );
}

/** Creates 200 jobs each second, due two seconds later, while `goOn` says so. Gives their lateness. */
async function trickle(subject: Tminus, goOn: (seconds: number) => boolean): Promise<number[]> {
  const began = Date.now();
  let seconds = 0;
  for (; goOn(seconds); seconds++) {
    const jobs = jobsOf({ ...STEADY, count: 200 }, began + (seconds + 2) * 1000);
    await store(
      subject,
      jobs.map((job) => ({ ...job, n: seconds * 200 + job.n })),
    );
    await sleep(began + (seconds + 1) * 1000 - Date.now());
  }
  return collect(subject, seconds * 200);
}

export const backlog = inRounds(async ({ servers, templates, results }) => {
  for (const [name, count] of [
    [SUBJECTS.small, 100_000],
    [SUBJECTS.large, 1_000_000],
  ] as const) {
    await using(
      startTminus(servers, { template: await templates.pending(count) }),
      async (subject) => {
        await warmUp(subject);
        results.add(METRICS.steadyP99, name, percentile(await lateness(subject, STEADY), 0.99));
        await addMemory(name, subject, results);
        results.add(METRICS.redisMemory, name, await servers.redisMegabytes());
      },
    );
  }
});

export const workers = inRounds(async ({ servers, templates, results, backends }) => {
  const template = await templates.pending(1_000_000);
  for (const backend of backends) {
    for (const count of [1, 4]) {
      await using(
        startTminus(servers, { backend, template, workers: count, concurrency: 20 }),
        async (subject) => {
          const lastEnd = percentile(await lateness(subject, SLOW), 1) + 100;
          results.add(METRICS.drain, SUBJECTS.workers(nameOf(backend), count), lastEnd);
        },
      );
    }
  }
});

/** Half a million old jobs and their runs are purged, from among a million more that are pending. */
export const cleaner = inRounds(async ({ servers, templates, results }) => {
  const template = await templates.history(1_500_000, 500_000, '31 days');
  await using(startTminus(servers, { template }), async (subject) => {
    const { api } = subject;
    await warmUp(subject);
    const began = Date.now();
    const { id } = await api.call<{ id: string }>('POST', '/jobs/key:clearJobHandler/trigger');
    let isPurging = true;
    const measured = trickle(subject, (seconds) => isPurging && seconds < 900);

    let run: { finishedAt: string | null; result: { jobs: number; runs: number } | null };
    do {
      await sleep(1000);
      run = await api.call('GET', `/runs/${id}`);
    } while (run.finishedAt === null);
    isPurging = false;
    if (run.result?.jobs !== 500_000 || run.result.runs !== 500_000) {
      throw new Error(`The cleaner purged ${JSON.stringify(run.result)}`);
    }
    results.add(METRICS.purge, SUBJECTS.purging, (Date.parse(run.finishedAt) - began) / 1000);
    results.add(METRICS.steadyP99, SUBJECTS.purging, percentile(await measured, 0.99));
  });
});

/** The churn is not repeated: its rounds are bursts in a row, before it and after it. */
export const churn: Workload = async ({ servers, templates, results, rounds }) => {
  await using(
    startTminus(servers, { template: await templates.pending(1_000_000) }),
    async (subject) => {
      const bursts = async (name: string): Promise<void> => {
        for (let round = 0; round < rounds; round++) {
          results.add(METRICS.burst, name, percentile(await lateness(subject, BURST), 1));
        }
        await addMemory(name, subject, results);
      };
      await warmUp(subject);
      await bursts(SUBJECTS.beforeChurn);
      const churned = await trickle(subject, (seconds) => seconds < CHURN_MINUTES * 60);
      results.add(METRICS.steadyP99, SUBJECTS.afterChurn, percentile(churned, 0.99));
      await bursts(SUBJECTS.afterChurn);
    },
  );
};
