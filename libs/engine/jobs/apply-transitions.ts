/** Stores what `transitions.ts` decides for jobs that are locked. */
import { isDeepStrictEqual } from 'node:util';
import type { Sql } from '#platform/database';
import { underField } from '#platform/http';
import { assertNoCycle } from '../sql/assert-no-cycle';
import { lockCurrentRuns } from '../sql/find-jobs';
import { postponeRuns } from '../sql/postpone-runs';
import { refreshRuns } from '../sql/refresh-runs';
import { respellPayload } from '../sql/unencrypted-jobs';
import { updateJobs } from '../sql/update-jobs';
import { type Outcome, withdrawRuns } from '../sql/withdraw-runs';
import type { WakeUp } from '../timers/wake-up';
import { followQuietHours } from '../worker/quiet-runs';
import type { JobDraft } from './intake';
import type { JobRecord } from './job-record';
import type { PayloadSecrets } from './payload-secrets';
import { dependsOnRun, revise, type Transition } from './transitions';

export interface Written {
  job: JobRecord;
  /** As it was, unless it is new or has been removed. */
  before?: JobRecord;
  result: 'created' | 'replaced' | 'unchanged';
  outcome?: Outcome;
}

/** One transaction's changes to jobs. Whoever commits it then registers `wakeUps`. */
export interface Changeset {
  sql: Sql;
  secrets: PayloadSecrets;
  now: number;
  wakeUps: WakeUp[];
}

export interface Revision {
  job: JobRecord;
  draft: JobDraft;
  /** Where the draft stands in the request, for error messages. */
  path?: string;
}

export async function applyTransitions(
  { sql, now, wakeUps }: Changeset,
  transitions: readonly Transition[],
): Promise<Written[]> {
  const { outcomes, affected } = await withdrawRuns(
    sql,
    transitions.flatMap(({ before, withdraws }) =>
      withdraws ? [{ job: before, ...withdraws }] : [],
    ),
  );
  const changes = transitions.filter(({ before, after }) => before !== after);
  const armed = await updateJobs(sql, changes);
  for (const { before, after } of changes) {
    const isNew = (id: string): boolean => !before.policy?.children?.includes(id);
    if (after.policy?.children?.some(isNew)) await assertNoCycle(sql, after.id);
  }
  const postponed = await postponeRuns(
    sql,
    transitions.filter(({ postpones }) => postpones).map(({ after }) => after.id),
  );
  const withOpenRuns = changes.filter(({ withdraws }) => withdraws?.runs !== 'all');
  const refreshed = await refreshRuns(
    sql,
    withOpenRuns.map(({ after }) => after.id),
  );
  const placed = await followQuietHours(
    sql,
    withOpenRuns.filter(changesQuietHours).map(({ after }) => after.id),
    now,
  );
  for (const wakeUp of [...postponed, ...refreshed, ...placed]) wakeUps.push(wakeUp);

  const runIds = new Map(armed.map(({ jobId, runId }) => [jobId, runId]));
  return transitions.map(({ before, after }) => ({
    job: { ...after, runId: runIds.get(after.id) ?? after.runId },
    before,
    result: before === after && !affected.has(after.id) ? 'unchanged' : 'replaced',
    outcome: outcomes.get(after.id),
  }));
}

function changesQuietHours({ before, after }: Transition): boolean {
  return !isDeepStrictEqual(before.policy?.quiet, after.policy?.quiet);
}

/** Gives each job what its draft asks for. */
export async function applyDrafts(
  changeset: Changeset,
  given: readonly Revision[],
): Promise<Written[]> {
  const revisions: Revision[] = [];
  for (const revision of given)
    revisions.push({ ...revision, job: await respell(changeset, revision) });
  const begun = await lockCurrentRuns(
    changeset.sql,
    revisions.filter(({ job, draft }) => dependsOnRun(job, draft)).map(({ job }) => job),
  );
  return applyTransitions(
    changeset,
    revisions.map(({ job, draft, path = '' }) =>
      atPath(path, () => revise(job, draft, { now: changeset.now, hasBegun: begun.has(job.id) })),
    ),
  );
}

/** Names the job's place in the request in an error that `decide` throws. */
export function atPath<T>(path: string, decide: () => T): T {
  try {
    return decide();
  } catch (error) {
    throw underField(path, error);
  }
}

/** Secrets that are only encrypted otherwise must not count as a change, or as new work. */
async function respell({ sql, secrets }: Changeset, { job, draft }: Revision): Promise<JobRecord> {
  const { definition } = draft;
  if (!secrets.isRespelled(job, definition)) return job;
  await respellPayload(sql, job, definition.payload);
  return { ...job, payload: definition.payload };
}
