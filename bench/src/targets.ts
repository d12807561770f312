import { METRICS } from './metrics.ts';
import type { Results } from './results.ts';
import { nameOf } from './subjects/tminus.ts';
import { BARE_ROUTE } from './workloads/compare.ts';
import { SUBJECTS } from './workloads/scale.ts';

type Figure = [metric: string, subject: string];

export interface Target {
  title: string;
  ratio: number;
  goal: string;
  isMet: boolean;
}

/** The project's goals, each a ratio of two medians of this run. Those not measured are left out. */
export function targetsOf(results: Results): Target[] {
  const ours = nameOf('Redis');
  const { steadyP99, burst, spread, bulk, single, drain, processMemory, redisMemory } = METRICS;
  const { small, large, purging, beforeChurn, afterChurn, workers } = SUBJECTS;
  const against = (metric: string, subject: string, yardstick: string): [Figure, Figure] => [
    [metric, subject],
    [metric, yardstick],
  ];
  const goals: [string, [Figure, Figure], 'at most' | 'at least', number][] = [
    ['200 runs/s, p99, to BullMQ', against(steadyP99, ours, 'BullMQ'), 'at most', 2],
    ['Burst, to BullMQ', against(burst, ours, 'BullMQ'), 'at most', 0.6],
    ['Burst, to Graphile Worker', against(burst, ours, 'Graphile Worker'), 'at most', 1.5],
    ['Spread over 2 s, p99, to BullMQ', against(spread, ours, 'BullMQ'), 'at most', 1],
    ["Bulk create, to BullMQ's addBulk", against(bulk, ours, 'BullMQ'), 'at least', 0.7],
    ['Single creates, to a bare route', against(single, ours, BARE_ROUTE), 'at least', 0.5],
    ['Ten times the backlog: p99', against(steadyP99, large, small), 'at most', 1.3],
    ['Ten times the backlog: process memory', against(processMemory, large, small), 'at most', 1.3],
    ['Ten times the backlog: Redis memory', against(redisMemory, large, small), 'at most', 1.3],
    ['p99 while purging, to the usual', against(steadyP99, purging, ours), 'at most', 3],
    [
      'Speed-up from 1 to 4 workers',
      against(drain, workers(ours, 1), workers(ours, 4)),
      'at least',
      3.5,
    ],
    ['Burst after churn, to before', against(burst, afterChurn, beforeChurn), 'at most', 1.5],
    [
      'Live heap after churn, to before',
      against(METRICS.heap, afterChurn, beforeChurn),
      'at most',
      1.1,
    ],
  ];
  return goals
    .map(([title, [figure, yardstick], side, bound]) => {
      const ratio = results.median(...figure) / results.median(...yardstick);
      const isMet = side === 'at most' ? ratio <= bound : ratio >= bound;
      return { title, ratio, goal: `${side} ${bound}`, isMet };
    })
    .filter(({ ratio }) => !Number.isNaN(ratio));
}
