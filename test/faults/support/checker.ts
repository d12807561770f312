/** One time that the API has acknowledged for a job, and what it said when that was withdrawn. */
export interface Occurrence {
  key: string;
  dueAt: number;
  withdrawn?: { at: number; outcome: 'cancelled' | 'running' | 'alreadyRan' };
}

/** One call of a handler, as the handler itself recorded it. */
export interface Start {
  key: string;
  dueAt: number;
  id: string;
  attempt: number;
  at: number;
  pid: number;
}

/** A process that was killed or frozen, and so lost the runs that it held. */
export interface Crash {
  pid: number;
  at: number;
}

/** A run that started longer before a crash than this was no longer in flight. */
const IN_FLIGHT_MS = 5000;
/** Less than the shortest lease in these tests, so a take-over cannot pass for a slow start. */
const CLAIM_TO_START_MS = 2500;

/** Compares every acknowledged call with what the handlers recorded, and lists the broken promises. */
export function check(occurrences: Occurrence[], starts: Start[], crashes: Crash[]): string[] {
  const nameOf = ({ key, dueAt }: Occurrence | Start) => `${key} at ${dueAt}`;
  const startsByName = new Map<string, Start[]>(occurrences.map((each) => [nameOf(each), []]));
  const faults = [];
  for (const start of starts) {
    if (start.at < start.dueAt) faults.push(`early: ${nameOf(start)}`);
    if (!startsByName.get(nameOf(start))?.push(start)) faults.push(`unasked: ${nameOf(start)}`);
  }
  for (const occurrence of occurrences) {
    const found = faultsOf(occurrence, startsByName.get(nameOf(occurrence)), crashes);
    faults.push(...found.map((fault) => `${fault}: ${nameOf(occurrence)}`));
  }
  return faults;
}

function faultsOf({ dueAt, withdrawn }: Occurrence, starts: Start[], crashes: Crash[]): string[] {
  const wasInFlight = (start: Start) =>
    crashes.some(({ pid, at }) => pid === start.pid && start.at > at - IN_FLIGHT_MS);
  const completed = starts.filter((start) => !wasInFlight(start));
  const faults = [];

  if (new Set(starts.map(({ id }) => id)).size > 1) faults.push('two runs');
  if (completed.length > 1) faults.push('repeated');

  // A run that was claimed by a process that then died, and was withdrawn, need never start.
  const mayHaveDied = withdrawn?.outcome === 'running' && crashes.some(({ at }) => at >= dueAt);
  if (starts.length === 0 && withdrawn?.outcome !== 'cancelled' && !mayHaveDied)
    faults.push('lost');

  if (withdrawn?.outcome === 'cancelled' && completed.length > 0)
    faults.push('started though cancelled');
  // A run that was "running" had been claimed, and its handler may be called a moment later.
  const lastMoment = withdrawn?.at + (withdrawn?.outcome === 'running' ? CLAIM_TO_START_MS : 0);
  const isThatClaim = ({ attempt }: Start) => withdrawn?.outcome === 'running' && attempt === 1;
  if (starts.some((start) => start.at > lastMoment && !isThatClaim(start)))
    faults.push('started after its withdrawal');
  return faults;
}
