import { ConflictException, ForbiddenException, Injectable } from '@nestjs/common';
import {
  CallerChecks,
  givenFieldsOf,
  type JobRecord,
  Jobs,
  type JobWriter,
  payloadText,
  RestrictedHandlers,
} from '#engine';
import { AuditTrail, noteChange, withNotedChanges } from '#features/access';
import { readAddress } from '#features/groups';
import { type Caller, InputError, type Scope } from '#platform/http';
import { Settings } from '#platform/settings';
import { nextTimes } from '#schedule';
import { ExecutorDirectory } from '../executors/executor-directory';
import { itemsOf } from '../protocol/read-form';
import { DIRECTED_QUEUE } from '../protocol/routes';
import { localTime, zoneOf } from '../protocol/times';
import { BEAN } from '../protocol/vocabulary';
import { GroupCommands } from './group-commands';
import type { GlueForm, JobForm, NewJobForm, ScheduleForm, TriggerForm } from './job-form.dto';
import { JobStore, type NumberedJob, type XxlJobSpec } from './job-store';
import { scheduleOf, timingOf } from './job-translation';
import { Parameters } from './parameters';

/** A cron for "now" names a whole second, which has begun by the time that it arrives. */
export const JUST_PAST_MS = 5000;
const MAX_CHILDREN = 100;

function assertAdmin({ role }: Caller, field: string): void {
  if (role !== 'admin')
    throw new ForbiddenException(`${field}: only an admin may write or move glue`);
}

/** A one-shot that was still to come when it was given its time fires, however late it is started. */
function assertFires({ kind, dueAt, scheduledAt, finishedAt }: JobRecord): void {
  if (kind === 'manual') {
    throw new ConflictException('scheduleType: a job of type NONE runs only when it is triggered');
  }
  if (finishedAt !== null) {
    throw new ConflictException('scheduleConf: the job has had its last run; give it a new time');
  }
  if (kind === 'once' ? (dueAt ?? 0) < scheduledAt - JUST_PAST_MS : dueAt === null) {
    throw new ConflictException('scheduleConf: the cron had no future time when it was set');
  }
}

function formFieldsOf({ job, extras }: NumberedJob): object {
  const { author, alarmEmail, blockStrategy } = extras;
  return { ...givenFieldsOf(job), author, alarmEmail, blockStrategy };
}

/** What /jobinfo and /jobcode do to jobs. */
@Injectable()
export class XxlJobCommands {
  constructor(
    private readonly jobs: Jobs,
    private readonly store: JobStore,
    private readonly parameters: Parameters,
    private readonly groups: GroupCommands,
    private readonly executors: ExecutorDirectory,
    private readonly audit: AuditTrail,
    private readonly settings: Settings,
    private readonly checks: CallerChecks,
    private readonly restricted: RestrictedHandlers,
  ) {}

  /** Gives the job's number. */
  add(form: NewJobForm, caller: Caller): Promise<number> {
    if (form.glueType !== BEAN) assertAdmin(caller, 'glueType');
    return this.jobs.write(async (writer) => {
      const draft = await this.draft(form, form.glueType, caller.scope);
      const added = await this.store.create(writer, { ...draft, createdBy: caller.name }, form);
      const { job, extras } = added;
      if (form.triggerStatus === 1 && job.kind !== 'manual') await this.startJob(writer, job);
      await this.record('create', added, caller);
      return extras.number;
    });
  }

  update(number: number, form: JobForm, caller: Caller): Promise<void> {
    return this.withJob('change', number, caller, async (before, writer) => {
      const { glueType } = before.extras;
      const draft = await this.draft(form, glueType, caller.scope, before.job);
      const changesGroup = draft.group.id !== before.job.groupId;
      if (glueType !== BEAN && changesGroup) assertAdmin(caller, 'jobGroup');
      const { job, extras } = await this.store.replace(writer, before, draft, form);
      const hasMoved = job.scheduleIdentity !== before.job.scheduleIdentity;
      if (hasMoved && job.state === 'active') assertFires(job);
      noteChange(formFieldsOf(before), formFieldsOf({ job, extras }));
    });
  }

  start(number: number, caller: Caller): Promise<void> {
    return this.withJob('start', number, caller, async ({ job }, writer) => {
      await this.restricted.assertMayUse(caller.scope, job);
      await this.startJob(writer, job);
    });
  }

  stop(number: number, caller: Caller): Promise<void> {
    return this.withJob('stop', number, caller, ({ job }, writer) => writer.stop([job]));
  }

  remove(number: number, caller: Caller): Promise<void> {
    return this.jobs.write(async (writer) => {
      const found = await this.store.lockIfPresent(writer, number, caller.scope);
      if (!found) return;
      await writer.remove([found.job]);
      await this.record('remove', found, caller);
    });
  }

  trigger({ id, executorParam = '', addressList }: TriggerForm, caller: Caller): Promise<void> {
    const addresses = itemsOf(addressList).map((address) => readAddress('addressList', address));
    return this.withJob('trigger', id, caller, async ({ job }, writer) => {
      await this.restricted.assertMayUse(caller.scope, job);
      if (addresses.length > 0) await this.assertMayDirect(job, addresses, caller);
      const payload = await this.parameters.payloadOf(executorParam, job, job);
      const directed = { queue: DIRECTED_QUEUE, metadata: { ...job.metadata, addresses } };
      await writer.trigger(job, payloadText(payload), addresses.length > 0 ? directed : undefined);
    });
  }

  saveGlue(form: GlueForm, caller: Caller): Promise<void> {
    assertAdmin(caller, 'glueSource');
    if (form.glueRemark.length < 4)
      throw new InputError('glueRemark', 'must have 4 characters or more');
    return this.withJob('changeGlue', form.id, caller, async ({ extras: { glueType } }, writer) => {
      if (glueType === BEAN) throw new ConflictException(`id: job ${form.id} is not a glue job`);
      await this.store.replaceGlue(form.id, { ...form, glueType }, writer.now);
    });
  }

  nextTimes(form: ScheduleForm): string[] {
    const { schedule, readAt } = timingOf(form, this.jobs.scheduleContext());
    return nextTimes(schedule, readAt, 5).map((time) => localTime(time, zoneOf(this.settings)));
  }

  private withJob(
    verb: string,
    number: number,
    caller: Caller,
    act: (found: NumberedJob, writer: JobWriter) => Promise<unknown>,
  ): Promise<void> {
    return this.jobs.write(async (writer) => {
      const found = await this.store.lock(writer, number, caller.scope);
      const [, fields] = await withNotedChanges(() => act(found, writer));
      await this.record(verb, found, caller, fields);
    });
  }

  private record(
    verb: string,
    { job, extras }: NumberedJob,
    caller: Caller,
    fields: string[] = [],
  ): Promise<void> {
    return this.audit.record(caller, {
      action: `job.${verb}`,
      target: `job:${job.id}`,
      group: job.group.name,
      detail: { xxlJobId: extras.number, ...(fields.length > 0 && { fields }) },
    });
  }

  private async startJob(writer: JobWriter, job: JobRecord): Promise<void> {
    // A fixed rate counts from the start, not from when the job was added.
    const restarts = job.kind === 'recurring' && job.state === 'stopped';
    assertFires((await writer.start(restarts ? { ...job, scheduledAt: writer.now } : job)).job);
  }

  private async draft(
    form: JobForm,
    glueType: string,
    scope: Scope,
    before?: JobRecord,
  ): Promise<XxlJobSpec> {
    const group = await this.groups.numbered('jobGroup', form.jobGroup, scope);
    const children = await this.childrenOf(form, scope);
    const added = children.filter((id) => !before?.policy?.children?.includes(id));
    if (added.length > 0) await this.checks.checkChildren(added, scope);
    if (before) children.push(...(await this.store.nativeChildrenOf(before)));
    const keepsSchedule = before && this.repeatsSchedule(form, before);
    const timing = keepsSchedule ? undefined : timingOf(form, this.jobs.scheduleContext());
    const draft = await this.store.draft(form, glueType, group, children, before);
    await this.restricted.assertMayUse(scope, draft);
    return { ...draft, timing };
  }

  /** A client sends back what it was shown, which lacks a native schedule's zone, bounds and rule. */
  private repeatsSchedule({ scheduleType, scheduleConf }: JobForm, job: JobRecord): boolean {
    const shown = scheduleOf(job, zoneOf(this.settings));
    return scheduleType === shown.scheduleType && scheduleConf?.trim() === shown.scheduleConf;
  }

  private async childrenOf({ childJobId }: JobForm, scope: Scope): Promise<string[]> {
    const items = itemsOf(childJobId);
    if (items.length > MAX_CHILDREN || !items.every((item) => /^\d{1,9}$/.test(item))) {
      throw new InputError(
        'childJobId',
        `must be up to ${MAX_CHILDREN} job ids, separated by commas`,
      );
    }
    const ids = await this.store.idsOf(items.map(Number), scope);
    return items.map((item) => {
      const id = ids.get(Number(item));
      if (id === undefined) throw new InputError('childJobId', `there is no job ${item}`);
      return id;
    });
  }

  /** The access token goes wherever a run does, so only an admin may name a new address. */
  private async assertMayDirect(
    job: JobRecord,
    addresses: string[],
    caller: Caller,
  ): Promise<void> {
    if (job.group.destination === 'workers') {
      throw new InputError('addressList', "the job's group goes to tminus's workers");
    }
    if (caller.role === 'admin' && caller.scope === null) return;
    const known = (await this.executors.list([job.groupId])).map(({ address }) => address);
    const stranger = addresses.find((address) => !known.includes(address));
    if (stranger === undefined) return;
    throw new ForbiddenException(
      `addressList: ${stranger} is not an executor of the job's group, so only an admin may name it`,
    );
  }
}
