import type { Api } from '../api.ts';
import type { Payload } from '../probe.ts';
import type { Probed } from '../processes.ts';
import type { Servers } from '../servers.ts';

/** A scheduler that is running: a producer here, and its workers in processes of their own. */
export interface Subject {
  workers: Probed[];
  /** The peers are libraries, and have neither of these. */
  admin?: Probed;
  api?: Api;
  /** Stores up to 1,000 jobs, each for the `due` in its payload. */
  add(jobs: Payload[]): Promise<unknown>;
  /** Called when a workload's jobs are stored, before they are due. */
  prepare?(): Promise<unknown>;
  close(): Promise<unknown>;
}

export interface Contender {
  name: string;
  start: (servers: Servers) => Promise<Subject>;
}
