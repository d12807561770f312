import { ConflictException } from '@nestjs/common';
import { coded, InputError } from '#platform/http';
import { lockJobsInParts } from '../sql/find-jobs';
import { insertJobs } from '../sql/insert-jobs';
import { encryptOnCommit } from '../sql/unencrypted-jobs';
import { applyDrafts, atPath, type Changeset, type Written } from './apply-transitions';
import type { IntakeOptions, JobDraft } from './intake';
import type { JobRecord } from './job-record';
import { create, type NewJob } from './transitions';

/** A draft, with its place in the request. */
interface Entry {
  draft: JobDraft;
  path: string;
  written?: Written;
}

/** Creates the jobs whose keys are free, and replaces the others. Answers in the order given. */
export async function storeByKey(
  changeset: Changeset,
  drafts: readonly JobDraft[],
  pathOf: IntakeOptions['pathOf'] = () => '',
): Promise<Written[]> {
  const entries = drafts.map((draft, index): Entry => ({ draft, path: pathOf(index) }));
  assertDistinctKeys(entries);
  const remaining = (): Entry[] => entries.filter(({ written }) => !written);

  // A schedule with a validation error is fine for a job that has it already, so those are looked
  // up first. A job that is removed between the insert and the lock takes another round.
  for (let round = 0; remaining().length > 0; round++) {
    await createFree(
      changeset,
      remaining().filter(({ draft }) => round > 0 || !draft.timing?.schedule.validationError),
    );
    await replaceTaken(changeset, remaining());
  }
  const results = entries.map(({ written }) => written as Written);
  const inClear = results.filter(({ job }) => changeset.secrets.awaitsEncryption(job));
  await encryptOnCommit(
    changeset.sql,
    inClear.map(({ job }) => job.id),
  );
  return results;
}

async function createFree(
  { sql, now, wakeUps }: Changeset,
  entries: readonly Entry[],
): Promise<void> {
  const wanted = entries.map(({ draft, path }) => atPath(path, () => create(draft, now)));
  const inserted = await insertJobs(sql, wanted);
  wakeUps.push(...inserted.wakeUps);
  for (const [index, entry] of entries.entries()) {
    const job = inserted.jobs.get(wanted[index] as NewJob);
    if (job) entry.written = { job, result: 'created' };
  }
}

async function replaceTaken(changeset: Changeset, entries: readonly Entry[]): Promise<void> {
  const keys = entries.flatMap(({ draft }) => keyOf(draft) ?? []);
  if (keys.length === 0) return;
  for await (const locked of lockJobsInParts(changeset.sql, keys)) {
    await replace(changeset, entries, locked);
  }
}

async function replace(
  changeset: Changeset,
  entries: readonly Entry[],
  locked: readonly JobRecord[],
): Promise<void> {
  const jobs = new Map(locked.map((job) => [address(job), job]));
  const taken = entries.flatMap((entry) => {
    const key = keyOf(entry.draft);
    const job = key && jobs.get(address(key));
    if (job) assertSameOwner(job, entry.draft);
    return job ? [{ entry, job }] : [];
  });
  const revised = await applyDrafts(
    changeset,
    taken.map(({ entry, job }) => ({ ...entry, job })),
  );
  for (const [index, { entry }] of taken.entries()) entry.written = revised[index];
}

function keyOf({ spec, definition }: JobDraft): { groupId: number; key: string } | undefined {
  return spec.key === undefined ? undefined : { groupId: definition.groupId, key: spec.key };
}

function address({ groupId, key }: Pick<JobRecord, 'groupId' | 'key'>): string {
  return `${groupId} ${key}`;
}

function assertSameOwner({ key, owner }: JobRecord, { spec }: JobDraft): void {
  if (owner === (spec.owner ?? null)) return;
  throw new ConflictException(
    coded(
      {
        code: 'ownedElsewhere',
        owner: owner ?? 'another job',
        message: `"${key}" belongs to ${owner ?? 'another job'}`,
      },
      'key',
    ),
  );
}

function assertDistinctKeys(entries: readonly Entry[]): void {
  const paths = new Map<string, string>();
  for (const { draft, path } of entries) {
    const key = keyOf(draft);
    if (!key) continue;
    const first = paths.get(address(key));
    if (first !== undefined) {
      throw new InputError(`${path}.key`, `"${key.key}" is also the key of ${first}`);
    }
    paths.set(address(key), path);
  }
}
