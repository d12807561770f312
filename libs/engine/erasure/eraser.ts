import { isDeepStrictEqual } from 'node:util';
import { Injectable } from '@nestjs/common';
import { Database, Prisma } from '#platform/database';
import { parseExact, stringifyJson } from '#platform/json';
import { isNightlyCleaner } from '../groups/restricted-handlers';
import type { JobRecord } from '../jobs/job-record';
import type { JobWriter } from '../jobs/job-writer';
import { Jobs } from '../jobs/jobs';
import { PayloadRules } from '../jobs/payload-rules';
import { searchText } from '../jobs/search-text';
import { changed } from '../jobs/transitions';
import { endPendingRuns } from '../sql/end-pending-runs';
import {
  clearRunTexts,
  hideInRunTexts,
  lockRunsToErase,
  replaceOutdated,
  rewriteRuns,
  type RewrittenRun,
  type RunContent,
} from '../sql/erase-runs';
import {
  findGroupsWith,
  indexedBy,
  mentionedInJob,
  mentionedInRun,
  type Walk,
  walkIds,
} from '../sql/find-erasable';
import { requestCancel } from '../sql/request-cancel';
import { updateJobs } from '../sql/update-jobs';
import type { Content, Erasure, ErasurePart, ErasureSubject } from './erasure';
import { ErasureNotes } from './erasure-notes';

const REASON = 'Its data was erased';
const BLANK = {
  key: null,
  description: null,
  tags: null,
  serialKey: null,
  metadata: null,
  payload: 'null',
};

function contentOf(stored: JobRecord | RunContent): Content {
  const { key, owner, handler, description, tags, metadata } = stored;
  const serialKey = 'policy' in stored ? stored.policy?.serialKey : stored.serialKey;
  const payload = parseExact(stored.payload);
  return { key, owner, handler, description, tags, serialKey, metadata, payload };
}

/** Its runs cannot be found by themselves: they may be older than the tag, and keep no serial key. */
function takesAllRuns({ policy }: JobRecord, { subject, mention }: Erasure): boolean {
  return 'tag' in subject || (mention?.isIn(policy?.serialKey ?? null) ?? false);
}

/**
 * Removes jobs, and empties their runs, which keep their times and states. Each batch is a
 * transaction of its own, and an erasure that was cut short is finished by repeating it.
 */
@Injectable()
export class Eraser {
  private readonly parts: ErasurePart[] = [];

  constructor(
    private readonly database: Database,
    private readonly jobs: Jobs,
    private readonly rules: PayloadRules,
    private readonly notes: ErasureNotes,
  ) {}

  register(part: ErasurePart): void {
    this.parts.push(part);
  }

  erase(erasure: Erasure): Promise<void> {
    return this.notes.keepDuring(erasure, async () => {
      for (const part of this.parts) await part.before?.(erasure);
      await this.sweep(erasure);
      for (const part of this.parts) await part.after?.(erasure);
    });
  }

  /** The middle step of `erase`. Jobs go before runs, so that they make no more. */
  async sweep(erasure: Erasure): Promise<void> {
    const { scope, subject, mention } = erasure;
    const indexed = indexedBy(subject);
    const matches = mention && mentionedInJob(mention);
    for await (const ids of walkIds(this.database, {
      table: 'tminus.jobs',
      scope,
      indexed,
      matches,
    })) {
      await this.jobs.write(async (writer) => {
        const locked = await writer.lock({ ids });
        const free = locked.filter((job) => job.owner === null && !isNightlyCleaner(job));
        await this.eraseJobs(free, erasure, writer);
      });
    }
    const jobIds = [...erasure.wholeJobIds];
    while (jobIds.length > 0) {
      const ofJobs = {
        indexed: Prisma.sql`item.job_id = ANY (${jobIds.splice(0, 100)}::bigint[])`,
        matches: Prisma.sql`item.erased_attempt IS NULL OR item.payload <> 'null'`,
      };
      await this.sweepRuns(erasure, ofJobs, () => 'whole');
    }
    await this.sweepRuns(erasure, { indexed, matches: mention && mentionedInRun(mention) });
  }

  /** For locked jobs. An owner calls it for its own, which `sweep` leaves alone. Gives those that went. */
  async eraseJobs(
    jobs: readonly JobRecord[],
    erasure: Erasure,
    writer: JobWriter,
    judge = erasure.judge,
  ): Promise<JobRecord[]> {
    const removed: JobRecord[] = [];
    const rewritten: JobRecord[] = [];
    for (const job of jobs) {
      const content = contentOf(job);
      const verdict = judge(content, job.group.id);
      if (verdict === 'whole') removed.push(job);
      else if (!isDeepStrictEqual(verdict, content)) {
        const { serialKey, ...fields } = this.stored(verdict);
        const policy = serialKey ? { ...job.policy, serialKey } : job.policy;
        rewritten.push(changed(job, { ...fields, policy }, writer.now));
      }
    }
    await writer.remove(removed, REASON);
    await updateJobs(
      this.database,
      rewritten.map((after) => ({ after })),
    );
    for (const part of this.parts) await part.withJobs?.(removed);
    const jobIds = [...removed, ...rewritten].map(({ id }) => id);
    const wholeJobIds = removed.filter((job) => takesAllRuns(job, erasure)).map(({ id }) => id);
    await this.notes.add(erasure, { jobIds, wholeJobIds });
    this.database.afterCommit(() => erasure.count('jobs', jobIds.length));
    return removed;
  }

  /** The ids of the groups in which a key or an owner has a job or a run. */
  groupsWith(subject: ErasureSubject): Promise<number[]> {
    return findGroupsWith(this.database, indexedBy(subject) ?? Prisma.sql`true`);
  }

  private async sweepRuns(
    erasure: Erasure,
    where: Pick<Walk, 'indexed' | 'matches'>,
    judge = erasure.judge,
  ): Promise<void> {
    const matches = where.matches && Prisma.sql`(${where.matches})`;
    const walk = { table: 'tminus.runs_view', scope: erasure.scope, ...where, matches };
    for await (const ids of walkIds(this.database, walk)) {
      const erased = await this.database.transaction(() => this.eraseRuns(ids, erasure, judge));
      erasure.count('runs', erased);
    }
  }

  private async eraseRuns(
    ids: string[],
    erasure: Erasure,
    judge: Erasure['judge'],
  ): Promise<number> {
    const { database } = this;
    const found = await lockRunsToErase(database, ids);
    const judged = found.flatMap((before) => {
      const isCleaner = isNightlyCleaner({ group: { id: before.groupId }, key: before.key });
      const after = isCleaner ? undefined : this.rewritten(before, erasure, judge);
      return after ? [{ before, after }] : [];
    });
    const runs = judged.map(({ after }) => after);
    const whole = runs.filter(({ isWhole }) => isWhole).map(({ id }) => id);
    const shared = runs.filter(({ isWhole }) => !isWhole).map(({ id }) => id);

    const replaced = await replaceOutdated(database, whole);
    const ending = whole.filter((id) => !replaced.has(id));
    await endPendingRuns(database, { ids: ending, state: 'cancelled', reason: REASON });
    await requestCancel(database, ending, REASON);
    await rewriteRuns(
      database,
      runs.filter(({ id }) => !replaced.has(id)),
    );
    await clearRunTexts(database, whole, REASON);
    const hidden = erasure.mention ? await hideInRunTexts(database, shared, erasure.mention) : [];

    const erased = judged.filter(
      ({ before, after }) =>
        after.isMuted || after.result !== before.result || hidden.includes(after.id),
    );
    const told = erased.map(({ before, after: { id, groupId, isWhole } }) => ({
      ...contentOf(before),
      id,
      groupId,
      isWhole,
    }));
    for (const part of this.parts) await part.withRuns?.(told, erasure);
    await this.notes.add(erasure, {
      jobIds: [...new Set(erased.map(({ after }) => after.jobId))],
      runIds: told.map(({ id }) => id),
    });
    return erased.length;
  }

  /** Undefined if the run is none of this erasure's business. */
  private rewritten(
    run: RunContent,
    { mention }: Erasure,
    judge: Erasure['judge'],
  ): RewrittenRun | undefined {
    const content = contentOf(run);
    const verdict = judge(content, run.groupId);
    if (verdict === 'whole') {
      return { ...run, ...BLANK, result: null, search: '', isWhole: true, isMuted: true };
    }
    const isMuted = !isDeepStrictEqual(verdict, content);
    if (!mention || !(isMuted || mention.isUnmistakable)) return undefined;
    const result = run.result && stringifyJson(mention.hideIn(parseExact(run.result)));
    return { ...run, ...this.stored(verdict), result, isWhole: false, isMuted };
  }

  private stored(content: Content): Content & { payload: string; search: string } {
    const { key, description, handler, payload } = content;
    const search = searchText(key, description, this.rules.redact(handler, payload));
    return { ...content, payload: stringifyJson(payload), search };
  }
}
