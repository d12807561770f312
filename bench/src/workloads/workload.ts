import type { Results } from '../results.ts';
import type { Servers } from '../servers.ts';
import type { Backend } from '../subjects/tminus.ts';
import type { Templates } from '../templates.ts';

export interface Bench {
  servers: Servers;
  templates: Templates;
  results: Results;
  backends: Backend[];
  rounds: number;
}

export type Workload = (bench: Bench) => Promise<void>;

export function inRounds(round: Workload): Workload {
  return async (bench) => {
    for (let number = 1; number <= bench.rounds; number++) {
      console.log(` round ${number} of ${bench.rounds}`);
      await round(bench);
    }
  };
}
