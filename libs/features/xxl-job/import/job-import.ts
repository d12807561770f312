import { isDeepStrictEqual } from 'node:util';
import { ConflictException, Injectable } from '@nestjs/common';
import { type GroupRef, type JobRecord, Jobs, type JobWriter } from '#engine';
import { Database } from '#platform/database';
import { InputError, IntegerField } from '#platform/http';
import { durationMs, type Schedule } from '#schedule';
import { NewJobForm } from '../admin/job-form.dto';
import { JobStore, type NumberedJob, type XxlJobSpec } from '../admin/job-store';
import { glueSourceOf, timingOf } from '../admin/job-translation';
import { itemsOf, readForm } from '../protocol/read-form';
import { FIRST_NATIVE_NUMBER } from '../protocol/vocabulary';
import type { ImportedItem, JobImportInput } from './import.dto';
import { judgeEach, type Verdict } from './judge';

const QUARTER_HOUR_MS = 900_000;
/** No two zones are further apart. */
const MAX_QUARTERS_APART = 26 * 4;

/** Stands in during a dry run, which has created no group. */
const FUTURE_GROUP: GroupRef = { id: 0, name: '', destination: 'executors' };

class SourceJob extends NewJobForm {
  @IntegerField({ min: 1, max: FIRST_NATIVE_NUMBER - 1, required: true })
  id!: number;

  @IntegerField({ min: -1, max: Number.MAX_SAFE_INTEGER })
  triggerNextTime?: number;
}

/** The old admin's zone is stored nowhere, but the next times that it has worked out betray it. */
function assertSameZone(
  { scheduleType, triggerNextTime = 0 }: SourceJob,
  schedule: Schedule,
): void {
  const firesAt = (time: number): boolean => schedule.next(time - 1) === time;
  if (scheduleType !== 'CRON' || triggerNextTime <= 0 || firesAt(triggerNextTime)) return;
  for (let quarters = -MAX_QUARTERS_APART; quarters <= MAX_QUARTERS_APART; quarters++) {
    if (!firesAt(triggerNextTime + quarters * QUARTER_HOUR_MS)) continue;
    const theirs = new Date(triggerNextTime).toISOString();
    throw new InputError(
      'scheduleConf',
      `xxl-job next fires it at ${theirs}, which it would not in ${schedule.timeZone}; ` +
        "is TMINUS_TIME_ZONE the old admin's zone?",
    );
  }
}

/** A fixed rate keeps the rhythm that it had. */
function inRhythm(job: JobRecord, { triggerNextTime = 0 }: SourceJob): JobRecord {
  const every = job.schedule?.every;
  if (every === undefined || triggerNextTime <= 0) return job;
  return { ...job, scheduledAt: triggerNextTime - durationMs(every) };
}

/** Copies xxl-job's jobs under their own numbers. A copy follows its original until it is started. */
@Injectable()
export class JobImport {
  constructor(
    private readonly database: Database,
    private readonly jobs: Jobs,
    private readonly store: JobStore,
  ) {}

  take(input: JobImportInput): Promise<ImportedItem[]> {
    return judgeEach(input.jobs, (item) =>
      this.jobs.write((writer) => this.takeOne(writer, readForm(SourceJob, item), input)),
    );
  }

  private async takeOne(
    writer: JobWriter,
    source: SourceJob,
    { apply = false, start = false }: JobImportInput,
  ): Promise<Verdict> {
    const { prisma } = this.database;
    const where = { number: source.id };
    const before = await this.store.lockIfPresent(writer, source.id, null);
    const earlier = await prisma.xxlImport.findUnique({ where });
    if (earlier?.isHandedOver) return { result: 'unchanged', detail: null };
    if (before && !earlier) {
      throw new ConflictException('id: a job that was added to tminus has this number');
    }

    const group = apply
      ? await prisma.group.findUnique({ where: { number: source.jobGroup } })
      : FUTURE_GROUP;
    if (!group) throw new InputError('jobGroup', `there is no group ${source.jobGroup}`);
    const timing = timingOf(source, this.jobs.scheduleContext());
    const draft = await this.store.draft(
      source,
      source.glueType,
      group,
      await this.childrenOf(source),
    );
    assertSameZone(source, timing.schedule);
    const started = start && source.triggerStatus === 1 && source.scheduleType !== 'NONE';
    if (!apply) return { result: before ? 'updated' : 'created', detail: null, started };

    const after = await this.copy(writer, source, { ...draft, timing }, before);
    if (started && after.job.state === 'stopped') await writer.start(inRhythm(after.job, source));
    const data = { isHandedOver: start };
    await prisma.xxlImport.upsert({ where, create: { ...where, ...data }, update: data });
    const change = isDeepStrictEqual(before, after) ? 'unchanged' : 'updated';
    return { result: before ? change : 'created', detail: null, started };
  }

  private async copy(
    writer: JobWriter,
    source: SourceJob,
    draft: XxlJobSpec,
    before: NumberedJob | undefined,
  ): Promise<NumberedJob> {
    if (!before) return this.store.create(writer, draft, source, source.id);
    if (before.extras.glueSource !== glueSourceOf(source.glueType, source.glueSource)) {
      await this.store.replaceGlue(source.id, source, writer.now);
    }
    return this.store.replace(writer, before, draft, source);
  }

  /** Only imported jobs count: another job that has the same number is a stranger. */
  private async childrenOf({ childJobId }: SourceJob): Promise<string[]> {
    const named = itemsOf(childJobId)
      .filter((item) => /^\d{1,9}$/.test(item))
      .map(Number);
    if (named.length === 0) return [];
    const imported = await this.database.prisma.xxlImport.findMany({
      where: { number: { in: named } },
    });
    const ids = await this.store.idsOf(
      imported.map(({ number }) => number),
      null,
    );
    return named.flatMap((number) => ids.get(number) ?? []);
  }
}
