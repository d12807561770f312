import { Injectable } from '@nestjs/common';
import {
  assertUnowned,
  CallerChecks,
  Groups,
  type IntakeOptions,
  JobQueries,
  type JobRecord,
  type JobReference,
  Jobs,
  type JobWriter,
  type NewJob,
  PayloadRules,
  payloadText,
  RestrictedHandlers,
  type Written,
} from '#engine';
import { AuditTrail } from '#features/access';
import { triggerMetadata } from '#features/tracing';
import { isDatabaseOutage } from '#platform/database';
import {
  alreadyExists,
  assertExpected,
  type Caller,
  type Expected,
  type RequestKey,
} from '#platform/http';
import { parseExact, stringifyJson } from '#platform/json';
import { only } from '#platform/runtime';
import { putChanges } from './job-audit';
import { type JobChanges, type JobInput, specOf, type TriggerInput } from './job-input.dto';
import type { WrittenJobView } from './job-view.dto';
import { JobViews } from './job-views';

/** What callers of the API can do to jobs. */
@Injectable()
export class JobCommands {
  constructor(
    private readonly jobs: Jobs,
    private readonly queries: JobQueries,
    private readonly views: JobViews,
    private readonly groups: Groups,
    private readonly rules: PayloadRules,
    private readonly checks: CallerChecks,
    private readonly restricted: RestrictedHandlers,
    private readonly audit: AuditTrail,
  ) {}

  /** Creates the job, or replaces the one that has its key. */
  async put(input: JobInput, caller: Caller, expected?: Expected): Promise<WrittenJobView> {
    const wanted = expected !== 'none' && (await this.prepare(input, caller));
    const job = wanted && (await this.jobs.insert(wanted));
    if (job) return only(await this.audited([{ job, result: 'created' }], caller));
    return only(await this.putAll([input], caller, expected));
  }

  /**
   * The usual case of `put` under an `Idempotency-Key`, without a transaction: a new job that needs
   * no audit entry. In any other case it stores nothing, and gives undefined.
   */
  async createWithReceipt(
    input: JobInput,
    caller: Caller,
    key: RequestKey,
  ): Promise<WrittenJobView | undefined> {
    const wanted = await this.prepare(input, caller).catch((error: unknown) => {
      // A repeat gets its first response, even if the job would be refused by now.
      if (isDatabaseOutage(error)) throw error;
    });
    if (!wanted) return undefined;

    const unstored = { id: '', ...wanted };
    const view = only(await this.views.ofWritten([{ job: unstored, result: 'created' }]));
    if (putChanges(caller, [view]).length > 0) return undefined;
    const job = await this.jobs.insert(wanted, { answer: stringifyJson(view), ...key });
    return job && Object.assign(view, { id: job.id, runId: job.runId });
  }

  /** All or nothing. */
  putAll(
    inputs: readonly JobInput[],
    caller: Caller,
    expected?: Expected,
    pathOf?: IntakeOptions['pathOf'],
  ): Promise<WrittenJobView[]> {
    return this.jobs.write(async (writer) => {
      const written = await writer.put(inputs.map(specOf), { caller, pathOf });
      const existing = expected === 'none' && written.find(({ result }) => result !== 'created');
      if (!existing) return this.audited(written, caller);
      // Only the write can tell atomically that a key is in use. This rolls it back.
      const { id, key, group } = existing.job;
      throw alreadyExists({ kind: 'job', id, name: key ?? id, group: group.name });
    });
  }

  change(
    reference: JobReference,
    changes: JobChanges,
    caller: Caller,
    expected?: Expected,
  ): Promise<WrittenJobView> {
    return this.writeJob(reference, (job, writer) => {
      assertUnowned(job);
      assertExpected(expected, { kind: 'job', name: job.key ?? job.id }, job);
      return writer.change(job, specOf(changes), caller);
    });
  }

  start(reference: JobReference): Promise<WrittenJobView> {
    return this.writeJob(reference, async (job, writer) => {
      await this.restricted.assertMayUse(reference.scope, job);
      return writer.start(job);
    });
  }

  stop(reference: JobReference): Promise<WrittenJobView> {
    return this.writeJob(reference, async (job, writer) => only(await writer.stop([job])));
  }

  remove(reference: JobReference, expected?: Expected): Promise<WrittenJobView> {
    return this.writeJob(reference, async (job, writer) => {
      assertUnowned(job);
      assertExpected(expected, { kind: 'job', name: job.key ?? job.id }, job);
      return only(await writer.remove([job]));
    });
  }

  /** Gives the id of the new run. Masked values in its payload are taken from the job's own. */
  trigger(reference: JobReference, { payload: given }: TriggerInput): Promise<string> {
    return this.jobs.write(async (writer) => {
      const job = await this.queries.lock(reference);
      await this.restricted.assertMayUse(reference.scope, job);
      const own = { metadata: triggerMetadata(job.metadata) };
      if (given === undefined) return writer.trigger(job, undefined, own);
      const readStored = (): Promise<unknown> => Promise.resolve(parseExact(job.payload));
      const payload = await this.rules.restore(job.handler, given, readStored);
      await this.checks.checkPayload(job.group, job.handler, payload, job.metadata);
      return writer.trigger(job, payloadText(payload), own);
    });
  }

  /** A new group must go again if its job is refused, so only `putAll` makes one. */
  private async prepare(input: JobInput, caller: Caller): Promise<NewJob | undefined> {
    const group = await this.groups.find(input.group, caller.scope);
    return group && this.jobs.prepare(specOf(input), group, caller);
  }

  private async audited(written: Written[], caller: Caller): Promise<WrittenJobView[]> {
    const jobs = await this.views.ofWritten(written);
    await this.audit.record(caller, ...putChanges(caller, jobs));
    return jobs;
  }

  private writeJob(
    reference: JobReference,
    act: (job: JobRecord, writer: JobWriter) => Promise<Written>,
  ): Promise<WrittenJobView> {
    return this.jobs.write(async (writer) => {
      const job = await this.queries.lock(reference);
      await this.restricted.assertMayStop(reference.scope, job);
      return only(await this.views.ofWritten([await act(job, writer)]));
    });
  }
}
