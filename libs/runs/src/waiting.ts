import type { Run } from '#database';
import type { Waiting } from './run.dto';
import type { ServedLanes } from './worker-directory';

export interface Circumstances {
  now: number;
  servedLanes: ServedLanes;
  /** The jobs that have a run that is running. */
  busyJobs: ReadonlySet<bigint>;
  limitedLanes: ReadonlySet<string>;
}

export function noWorker(lane: string, servedLanes: ServedLanes): Waiting | null {
  if (servedLanes.has(lane)) return null;
  if (lane.startsWith('@'))
    return { code: 'noWorker', detail: 'No executor of its group is alive' };
  const detail = servedLanes.reserved.has(lane)
    ? `The workers that have your own "${lane}" are away; to use the built-in one, DELETE /overrides/${lane}`
    : `No live worker serves the handler "${lane}"`;
  return { code: 'noWorker', detail };
}

/** Why a pending run has not started, or null if it is simply not due. */
export function whyWaiting(
  run: Run,
  { now, servedLanes, busyJobs, limitedLanes }: Circumstances,
): Waiting | null {
  const unserved = noWorker(run.lane, servedLanes);
  if (unserved) return unserved;
  if (run.availableAt.getTime() > now) {
    if (run.attempt === 0) return null;
    const next = run.availableAt.toISOString();
    return { code: 'backOff', detail: `Attempt ${run.attempt} failed; the next is at ${next}` };
  }
  if (run.exclusive && busyJobs.has(run.jobId)) {
    return { code: 'overlap', detail: 'Another run of its job is still running' };
  }
  return limitedLanes.has(run.lane)
    ? { code: 'limit', detail: "It is due, and waits for its turn under its handler's limits" }
    : { code: 'busy', detail: 'It is due, and waits for a worker to have a free slot' };
}
