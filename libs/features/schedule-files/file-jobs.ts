import { Injectable } from '@nestjs/common';
import { Calendars, DEFAULT_GROUP, Groups, Jobs, type Timing, timingOf, underPath } from '#engine';
import { AuditTrail, changeOf } from '#features/access';
import { JobCommands, type JobView, JobViews, type WrittenJobView } from '#features/jobs';
import { type AppliedJob, Database } from '#platform/database';
import { fieldNamesOf, InputError, isWithin, underField } from '#platform/http';
import { hasAnEnd } from '#schedule';
import { type Application, assertDistinct, changesBetween, takeOver } from './differences';
import { type AppliedItem, FileJob, type ScheduleFileInput } from './schedule-file.dto';

const COMPARED = [...fieldNamesOf(FileJob).filter((name) => !/^(key|group)$/.test(name)), 'state'];

const ONE_SHOT =
  'must recur or be manual; a job that runs once would run again with each apply after its purge';

const ENDED = 'its schedule has ended';

interface Entry {
  /** Where it stands in the file. */
  field: string;
  input: FileJob & { group: string };
  before?: JobView;
  /** The schedule, if it has ended in the stored job's lifetime. */
  timing?: Timing;
}

/** Applies the jobs of a file, in the open transaction. */
@Injectable()
export class FileJobs {
  constructor(
    private readonly database: Database,
    private readonly jobs: Jobs,
    private readonly commands: JobCommands,
    private readonly views: JobViews,
    private readonly groups: Groups,
    private readonly calendars: Calendars,
    private readonly audit: AuditTrail,
  ) {}

  async apply(application: Application): Promise<AppliedItem[]> {
    const { file, caller } = application;
    const live: Entry[] = [];
    const ended: AppliedItem[] = [];
    for (const entry of await this.entriesOf(application)) {
      const { key: name, group } = entry.input;
      const timing = await this.endedTiming(entry);
      if (!timing) live.push(entry);
      else if (entry.before) live.push(await this.allowingEnd(entry, entry.before, timing));
      else ended.push({ kind: 'job', name, group, action: 'none', changes: [], notes: [ENDED] });
    }

    const inputs = live.map(({ input, timing }) => ({ ...input, timing }));
    const written = await this.commands.putAll(
      inputs,
      caller,
      undefined,
      (at) => live[at]?.field ?? '',
    );
    const ids = written.map(({ id }) => BigInt(id));
    const { appliedJob } = this.database.prisma;
    const rows = await appliedJob.findMany({ where: { jobId: { in: ids } } });
    const applied = new Map(rows.map((row) => [String(row.jobId), row]));
    const items: AppliedItem[] = [];
    for (const [index, job] of written.entries()) {
      items.push(await this.settle(application, live[index] as Entry, job, applied.get(job.id)));
    }

    await appliedJob.deleteMany({ where: { jobId: { in: ids } } });
    await appliedJob.createMany({
      data: ids.map((jobId, index) => ({
        jobId,
        file: file.name,
        isStopped: inputs[index]?.start === false,
        isByTenant: Boolean(caller.scope),
      })),
    });
    return [...items, ...ended, ...(await this.prune(application, ids))];
  }

  private async entriesOf({ file, caller }: Application): Promise<Entry[]> {
    const inputs = (file.jobs ?? []).map((job) => withDefaults(job, file));
    assertDistinct('jobs', inputs.map(addressOf));
    const keys: { groupId: number; key: string }[] = [];
    for (const name of new Set(inputs.map(({ group }) => group))) {
      const at = file.jobs?.findIndex(({ group }) => group === name) ?? -1;
      const { id: groupId } = await this.groups
        .forWriting(name, caller.scope)
        .catch((error: unknown) => {
          throw underPath(at < 0 ? '' : `jobs[${at}]`, error);
        });
      keys.push(
        ...inputs.filter(({ group }) => group === name).map(({ key }) => ({ groupId, key })),
      );
    }
    const locked = await this.jobs.write((writer) => writer.lock({ keys }));
    const views = await this.views.ofWritten(locked.map((job) => ({ job, result: 'unchanged' })));
    const stored = new Map(views.map((job) => [addressOf(job), job]));
    return inputs.map((input, index) => ({
      field: `jobs[${index}]`,
      input,
      before: stored.get(addressOf(input)),
    }));
  }

  /** A file must not begin to fail on the day that one of its jobs has finished and been purged. */
  private async endedTiming({ field, input }: Entry, by?: number): Promise<Timing | undefined> {
    if (!hasAnEnd(input.schedule)) return undefined;
    const calendars = await this.calendars.find([input.schedule.calendar]);
    const context = this.jobs.scheduleContext();
    try {
      const timing = timingOf(input, { ...context, now: by ?? context.now, calendars });
      const { kind, validationError } = timing.schedule;
      return kind === 'recurring' && validationError ? timing : undefined;
    } catch (error) {
      throw underField(field, error);
    }
  }

  /**
   * A job that somebody has edited gets its ended schedule back, and so finishes. A schedule that
   * was over before the job was made is a slip in the file, which the engine refuses.
   */
  private async allowingEnd(entry: Entry, { createdAt }: JobView, timing: Timing): Promise<Entry> {
    if (await this.endedTiming(entry, Date.parse(createdAt))) return entry;
    const schedule = { ...timing.schedule, validationError: undefined };
    return { ...entry, timing: { ...timing, schedule } };
  }

  /** The job has been written, so a refusal here undoes the whole transaction. */
  private async settle(
    application: Application,
    { field, input, before, timing }: Entry,
    written: WrittenJobView,
    applied: AppliedJob | undefined,
  ): Promise<AppliedItem> {
    if (written.kind === 'once') throw new InputError(`${field}.schedule`, ONE_SHOT);
    const { key: name, group, start = true } = input;
    const isNew = written.result === 'created';
    const title = `the job "${name}"`;
    const notes = isNew ? [] : takeOver(application, applied?.file, { field, title });

    // An operator's stop or start holds until the file says something new.
    const saysNew = !isNew && start === (applied?.isStopped ?? false);
    const turns = saysNew && written.state === (start ? 'stopped' : 'active');
    if (turns && start && (await this.endedTiming({ field, input }))) {
      throw new InputError(`${field}.start`, 'the job cannot be started: its schedule has ended');
    }
    const job = turns ? await this.act(application, start ? 'start' : 'stop', written) : written;

    const changes = changesBetween(before && comparedIn(before), comparedIn(job));
    if (saysNew) changes.push({ field: 'start', from: !start, to: start });
    if (written.result === 'replaced' && changes.length === 0) {
      notes.push('a secret has changed, or the order of the payload');
    }
    const action = isNew ? 'create' : changes.length + notes.length > 0 ? 'change' : 'none';
    if (timing) notes.push(ENDED);
    if (job.state === (start ? 'stopped' : 'active')) {
      notes.push(`somebody has ${start ? 'stopped' : 'started'} it, and it stays so`);
    }
    return { kind: 'job', name, group, action, changes, notes };
  }

  /**
   * Deals with the file's other jobs, as far as they are in the caller's groups. A tenant cannot see
   * which names are taken, so its file counts as this one only in the groups that this one names.
   */
  private async prune(application: Application, kept: bigint[]): Promise<AppliedItem[]> {
    const { file, prune, caller } = application;
    const { appliedJob } = this.database.prisma;
    const rows = await appliedJob.findMany({ where: { file: file.name, jobId: { notIn: kept } } });
    const ids = rows.map(({ jobId }) => String(jobId));
    const jobs = await this.jobs.write((writer) => writer.lock({ ids }));
    const byTenant = new Set(rows.filter((row) => row.isByTenant).map(({ jobId }) => `${jobId}`));
    const named = new Set([
      file.group ?? DEFAULT_GROUP.name,
      ...(file.jobs ?? []).map(({ group }) => group),
    ]);
    const left = jobs.filter(({ id, group }) =>
      caller.scope ? isWithin(caller.scope, group.id) : !byTenant.has(id) || named.has(group.name),
    );
    if (prune) for (const job of left) await this.act(application, 'remove', job);

    const existing = new Set(jobs.map(({ id }) => id));
    const gone = ids.filter((id) => !existing.has(id)).map(BigInt);
    await appliedJob.deleteMany({ where: { jobId: { in: gone } } });
    return left.map(({ key, group }) => ({
      kind: 'job',
      name: key ?? '',
      group: group.name,
      action: prune ? 'remove' : 'keep',
      changes: [],
      notes: [],
    }));
  }

  private async act(
    { caller }: Application,
    verb: 'start' | 'stop' | 'remove',
    { id }: { id: string },
  ): Promise<JobView> {
    const job = await this.commands[verb]({ job: id, group: undefined, scope: caller.scope });
    await this.audit.record(caller, changeOf(`job.${verb}`, id, job));
    return job;
  }
}

function withDefaults(job: FileJob, file: ScheduleFileInput): Entry['input'] {
  const { cron = '', rrule = '', startTime = '' } = job.schedule;
  const namesZone = /TZ ?=|TZID=|\[!?[a-z]+\]|[a-z]\/[a-z]/i.test(`${cron} ${rrule} ${startTime}`);
  const { timeZone = namesZone ? undefined : file.timeZone } = job.schedule;
  const group = job.group ?? file.group ?? DEFAULT_GROUP.name;
  return { ...job, group, schedule: { ...job.schedule, ...(timeZone && { timeZone }) } };
}

function addressOf({ group, key }: Pick<JobView, 'group' | 'key'>): string {
  return `${group}\n${key}`;
}

/** Defaults that the view fills in are left out, so that a new job shows what the file says. */
function comparedIn(job: JobView): object {
  const priority = job.priority || null;
  const fields = Object.entries({ ...job, priority, tags: job.tags.length > 0 ? job.tags : null });
  return Object.fromEntries(fields.filter(([name]) => COMPARED.includes(name)));
}
