import { ForbiddenException, Injectable, NotFoundException } from '@nestjs/common';
import {
  findJobs,
  GroupAdministration,
  type GroupRef,
  holdGroup,
  type JobRecord,
  type JobSpec,
  type JobWriter,
  payloadText,
  setOverlap,
} from '#engine';
import { Database, type Group, type XxlJob } from '#platform/database';
import { InputError, isWithin, type Scope } from '#platform/http';
import { only } from '#platform/runtime';
import type { JobForm, NewJobForm } from './job-form.dto';
import { glueSourceOf, jobInputOf, overlapOf } from './job-translation';
import { Parameters } from './parameters';

/** With no `timing`, a stored job keeps its schedule. */
export type XxlJobSpec = JobSpec & { group: GroupRef };

/** A job in tminus's terms, and what only xxl-job knows about it. */
export interface NumberedJob {
  job: JobRecord;
  extras: XxlJob;
}

/** Keeps a job and its xxl-job fields together. Methods that take a writer need its transaction. */
@Injectable()
export class JobStore {
  constructor(
    private readonly database: Database,
    private readonly parameters: Parameters,
    groups: GroupAdministration,
  ) {
    groups.onRedirect((group) => this.restateOverlap(group));
  }

  /** Checks a form and turns it into a stopped job, but for its schedule. `children` are tminus's ids. */
  async draft(
    form: JobForm,
    glueType: string,
    group: GroupRef,
    children: string[],
    before?: JobRecord,
  ): Promise<XxlJobSpec> {
    const { id, name } = group;
    // The overlap rule follows from the destination. A dry run's group has no id yet.
    const destination = id === 0 ? group.destination : await holdGroup(this.database, id);
    const fields = jobInputOf(form, { glueType, destination });
    const target = { group: { id, name, destination }, handler: fields.handler };
    const payload = await this.parameters.payloadOf(form.executorParam ?? '', target, before);
    try {
      payloadText(payload);
    } catch (error) {
      throw error instanceof InputError ? new InputError('executorParam', error.reason) : error;
    }
    return { ...fields, ...target, payload, children, start: false };
  }

  async create(
    writer: JobWriter,
    draft: XxlJobSpec,
    form: NewJobForm,
    number?: number,
  ): Promise<NumberedJob> {
    const { job } = only(await writer.put([draft]));
    const extras = await this.database.prisma.xxlJob.create({
      data: { number, jobId: BigInt(job.id), ...extrasOf(form), ...glueOf(form, writer.now) },
    });
    return { job, extras };
  }

  /** A job that had finished is stopped by a new time, and needs starting. */
  async replace(
    writer: JobWriter,
    { job, extras: { number } }: NumberedJob,
    draft: XxlJobSpec,
    form: JobForm,
  ): Promise<NumberedJob> {
    try {
      const written = await writer.change(job, draft);
      const data = extrasOf(form);
      const extras = await this.database.prisma.xxlJob.update({ where: { number }, data });
      return { job: written.job, extras };
    } catch (error) {
      const isCycle = error instanceof InputError && error.field === 'children';
      throw isCycle ? new InputError('childJobId', error.reason) : error;
    }
  }

  async replaceGlue(number: number, glue: Glue, now: number): Promise<void> {
    await this.database.prisma.xxlJob.update({ where: { number }, data: glueOf(glue, now) });
  }

  async lockIfPresent(
    writer: JobWriter,
    number: number,
    scope: Scope,
  ): Promise<NumberedJob | undefined> {
    const extras = await this.database.prisma.xxlJob.findUnique({ where: { number } });
    const [job] = extras ? await writer.lock({ ids: [String(extras.jobId)] }) : [];
    if (!job || !extras) return undefined;
    if (isWithin(scope, job.groupId)) return { job, extras };
    throw new ForbiddenException(`id: you have no access to job ${number}`);
  }

  async lock(writer: JobWriter, number: number, scope: Scope): Promise<NumberedJob> {
    const found = await this.lockIfPresent(writer, number, scope);
    if (!found) throw new NotFoundException(`id: there is no job ${number}`);
    return found;
  }

  /** tminus's ids of those of the jobs that exist within the scope, by number. */
  async idsOf(numbers: number[], scope: Scope): Promise<Map<number, string>> {
    if (numbers.length === 0) return new Map();
    const found = await this.database.prisma.xxlJob.findMany({
      where: { number: { in: numbers }, ...(scope && { job: { groupId: { in: [...scope] } } }) },
      select: { number: true, jobId: true },
    });
    return new Map(found.map(({ number, jobId }) => [number, String(jobId)]));
  }

  /** The job's children that have no xxl-job id, so that no form can name them. */
  async nativeChildrenOf({ policy }: JobRecord): Promise<string[]> {
    const ids = policy?.children ?? [];
    if (ids.length === 0) return [];
    const numbered = await this.database.prisma.xxlJob.findMany({
      where: { jobId: { in: ids.map(BigInt) } },
      select: { jobId: true },
    });
    const native = ids.filter((id) => !numbered.some(({ jobId }) => String(jobId) === id));
    return (await findJobs(this.database, { ids: native })).map(({ id }) => id);
  }

  private async restateOverlap({ id, destination }: Group): Promise<void> {
    const jobs = await this.database.prisma.xxlJob.findMany({
      where: { job: { groupId: id } },
      select: { jobId: true, blockStrategy: true },
    });
    const rules = new Map(
      jobs.map((job) => [String(job.jobId), overlapOf(job.blockStrategy, destination)]),
    );
    await setOverlap(this.database, rules);
  }
}

type Glue = Pick<NewJobForm, 'glueType' | 'glueSource' | 'glueRemark'>;

function extrasOf(form: JobForm): Pick<XxlJob, 'author' | 'alarmEmail' | 'blockStrategy'> {
  return {
    author: form.author,
    alarmEmail: form.alarmEmail?.trim() || null,
    blockStrategy: form.executorBlockStrategy,
  };
}

function glueOf(
  { glueType, glueSource, glueRemark }: Glue,
  now: number,
): Pick<XxlJob, keyof Glue | 'glueUpdatedAt'> {
  return {
    glueType,
    glueSource: glueSourceOf(glueType, glueSource),
    glueRemark: glueRemark ?? null,
    glueUpdatedAt: new Date(now),
  };
}
