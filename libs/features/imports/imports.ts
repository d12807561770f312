import { createHash } from 'node:crypto';
import { ConflictException, Injectable } from '@nestjs/common';
import {
  GroupDirectory,
  Groups,
  type GroupRef,
  type JobRecord,
  Jobs,
  RestrictedHandlers,
} from '#engine';
import { AuditTrail, changeOf } from '#features/access';
import { JobCommands, JobInput, type WrittenJobView } from '#features/jobs';
import { Clock, Database, transactionOrDryRun } from '#platform/database';
import { type Caller, InputError, isoTime, problemOf, readInput } from '#platform/http';
import { inOrder, stringifyJson } from '#platform/json';
import { Settings } from '#platform/settings';
import { assertCanHandBack } from './hand-back';
import type { HandBack, ImportInput, ImportItem, ImportResult, ImportResults } from './import.dto';

/** Two imports at once would both find an item new. */
const TAKE_TURN = "SELECT true FROM pg_advisory_xact_lock(hashtext('tminus.import'), $1::integer)";

interface Target {
  group: GroupRef;
  caller: Caller;
}

/** An item, with what is stored of it. */
interface Entry {
  origin: string;
  digest: string;
  input: JobInput;
  /** Its job from an earlier import. */
  own?: JobRecord;
  replaced?: JobRecord;
  /** Set if there is nothing to write. */
  skipped?: 'unchanged' | 'gone';
}

function hash(text: string): string {
  return createHash('sha256').update(text).digest('base64url').slice(0, 22);
}

/** Takes jobs from another scheduler, each of them once however often it is offered. */
@Injectable()
export class Imports {
  constructor(
    private readonly database: Database,
    private readonly clock: Clock,
    private readonly settings: Settings,
    private readonly groups: Groups,
    private readonly directory: GroupDirectory,
    private readonly jobs: Jobs,
    private readonly commands: JobCommands,
    private readonly restricted: RestrictedHandlers,
    private readonly audit: AuditTrail,
  ) {}

  async take(
    { dryRun = false, group: name, handBack, items }: ImportInput,
    caller: Caller,
  ): Promise<ImportResults> {
    if (handBack) await this.checkHandBack(handBack, name, caller);
    return transactionOrDryRun(this.database, dryRun, async () => {
      const group = await this.groups.forWriting(name, caller.scope);
      await this.database.query(TAKE_TURN, [group.id]);
      const results = await this.takeWhatIsValid(items, { group, caller });
      return { items: results, now: isoTime(this.clock.now()) };
    });
  }

  /** Queues that the caller may not use are not looked for, since the answer would give them away. */
  private async checkHandBack(
    { prefix, queues }: HandBack,
    name: string | undefined,
    { scope }: Caller,
  ): Promise<void> {
    const group = await this.groups.find(name, scope);
    if (group?.destination === 'executors') {
      throw new ConflictException(
        `The group "${group.name}" goes to executors, which cannot hand jobs back; choose another`,
      );
    }
    if (scope === null) return assertCanHandBack({ prefix, queues }, this.settings);
    if (!group || !(await this.restricted.mayUse(scope, { group, handler: 'queueJobHandler' })))
      return;
    const list = (await this.directory.require([group.id])).get(group.id)?.allow.queues;
    const allowed = queues.filter((queue) => list?.includes(queue) ?? true);
    await assertCanHandBack({ prefix, queues: allowed }, this.settings);
  }

  /** Tries them together, which is quick, and after a refusal each half by itself. */
  private async takeWhatIsValid(items: ImportItem[], target: Target): Promise<ImportResult[]> {
    await this.database.query('SAVEPOINT import');
    try {
      const results = await this.takeAll(items, target);
      await this.database.query('RELEASE SAVEPOINT import');
      return results;
    } catch (error) {
      const problem = problemOf(error);
      if (!problem || problem.status >= 500) throw error;
      await this.database.query('ROLLBACK TO SAVEPOINT import');
      if (items.length <= 1)
        return [{ result: 'refused', detail: problem.detail, nextRunAt: null }];
      const half = items.length >> 1;
      return [
        ...(await this.takeWhatIsValid(items.slice(0, half), target)),
        ...(await this.takeWhatIsValid(items.slice(half), target)),
      ];
    }
  }

  private async takeAll(items: ImportItem[], target: Target): Promise<ImportResult[]> {
    const { caller } = target;
    const entries = await this.entriesOf(items, target);
    const due = entries.filter(({ skipped }) => !skipped);
    const replaced = due.flatMap((entry) => entry.replaced ?? []);
    for (const { id } of replaced) {
      const job = await this.commands.remove({ job: id, group: undefined, scope: caller.scope });
      await this.audit.record(caller, changeOf('job.remove', id, job));
    }
    const written = await this.commands.putAll(
      due.map(({ input, replaced: old }) =>
        old?.state === 'stopped' ? { ...input, start: false } : input,
      ),
      caller,
    );
    const jobs = new Map(due.map((entry, index) => [entry, written[index] as WrittenJobView]));

    const { importedJob } = this.database.prisma;
    await importedJob.deleteMany({ where: { origin: { in: due.map(({ origin }) => origin) } } });
    // Unlike one that somebody removed, a job that was replaced may be imported again.
    for (const { id } of replaced) await importedJob.deleteMany({ where: { jobId: BigInt(id) } });
    await importedJob.createMany({
      data: [...jobs].map(([{ origin, digest }, { id }]) => ({
        origin,
        digest,
        jobId: BigInt(id),
      })),
    });
    return entries.map((entry) => ({
      result: entry.skipped ?? ((entry.own ?? entry.replaced) ? 'updated' : 'created'),
      detail: null,
      nextRunAt: jobs.get(entry)?.nextRunAt ?? null,
    }));
  }

  private async entriesOf(items: ImportItem[], { group }: Target): Promise<Entry[]> {
    const entries = items.map(({ origin, revision, job, replaces }) => {
      const input = { ...readInput(JobInput, job), group: group.name };
      const digest = hash(revision ?? stringifyJson(inOrder(job)));
      return { origin: hash(`${group.id} ${origin}`), digest, input, replaces };
    });
    const origins = entries.map(({ origin }) => origin);
    if (new Set(origins).size < origins.length) throw new InputError('origin', 'is repeated');
    const rows = await this.database.prisma.importedJob.findMany({
      where: { origin: { in: origins } },
    });
    const keys = entries
      .flatMap(({ input, replaces }) => [input.key ?? [], replaces ?? []].flat())
      .map((key) => ({ groupId: group.id, key }));
    const ids = rows.map(({ jobId }) => String(jobId));
    const stored = await this.jobs.write(async (writer) => [
      ...(await writer.lock({ keys })),
      ...(await writer.find({ ids })),
    ]);
    const withKey = (key: string | undefined): JobRecord | undefined =>
      stored.find((job) => job.key === key);

    return entries.map(({ replaces, ...entry }): Entry => {
      const { origin, digest, input } = entry;
      const row = rows.find((each) => each.origin === origin);
      const holder = withKey(input.key);
      const own = stored.find(({ id }) => id === String(row?.jobId));
      if (row && !own) return { ...entry, skipped: 'gone' };
      // Changes that were made here stay until the source changes, and a one-shot is never re-armed.
      if (row?.digest === digest || own?.kind === 'once') return { ...entry, skipped: 'unchanged' };
      if (own && own.id === holder?.id) return { ...entry, own };
      if (holder && holder.state !== 'finished') {
        throw new ConflictException(`key: "${input.key}" belongs to job ${holder.id}`);
      }
      // Without the same key, a write would make a second job beside the first.
      return { ...entry, replaced: own ?? withKey(replaces) };
    });
  }
}
