import { Injectable } from '@nestjs/common';
import { Database } from '#platform/database';
import { ScheduleError } from '#schedule';
import { addCalendars } from '../calendars/find-calendars';
import { IS_PARKED, IS_PENDING } from '../sql/claimable';
import { PLANNED_JOB, type PlannedJob } from '../sql/plan-jobs';
import { ABOVE_JOBS, type Firing, FiringSearch, type UpcomingFilter } from './firing-search';
import type { JobRecord } from './job-record';
import { scheduleOf } from './stored-schedule';

type PendingRun = Omit<Firing, 'rank'> & { jobId: string; occurrence: number | null };
type PlannedUntil = Pick<PendingRun, 'jobId' | 'dueAt'>;
type RecurringJob = PlannedJob & Pick<JobRecord, 'key' | 'handler' | 'description' | 'owner'>;

/** Few enough that working out their times holds up nothing else. */
const JOBS_PER_BATCH = 200;
const MOST_JOBS = 100_000;

const matches = (table: string): string => `
  ($1::integer[] IS NULL OR ${table}.group_id = ANY ($1::integer[]))
  AND ($2::text IS NULL OR ${table}.handler = $2::text)`;

const earliestRuns = (condition: string): string => `
  SELECT id, job_id, handler, origin, due_at, available_at, move FROM tminus.runs run
  WHERE ${condition} AND ${matches('run')}
    AND available_at >= tminus.from_ms($4::float8) AND available_at < tminus.from_ms($3::float8)
    AND (available_at, job_id) > (tminus.from_ms($4::float8), $5::bigint)
  ORDER BY available_at, job_id LIMIT $6::integer`;

const PENDING_RUNS = `
  SELECT tminus.to_ms(run.available_at) AS "dueAt", run.job_id::text AS "jobId", run.id::text AS "runId",
    CASE run.origin WHEN 'recurring' THEN tminus.to_ms(run.due_at) END AS occurrence,
    run.move, job.key, run.handler, job.description, job.time_zone AS "timeZone", job.owner,
    job.is_provisional AND job.run_id IS NOT DISTINCT FROM run.id AS "isProvisional",
    (SELECT name FROM tminus.groups WHERE id = job.group_id) AS "group"
  FROM (
    SELECT run.* FROM tminus.pending_queues() queues, LATERAL (
      ${earliestRuns(`${IS_PENDING} AND queue = queues.queue`)}
    ) run
    UNION ALL (${earliestRuns(IS_PARKED)})
    ORDER BY available_at, job_id LIMIT $6::integer
  ) run JOIN tminus.jobs job ON job.id = run.job_id`;

const RECURRING_IDS = `
  SELECT id::text AS "jobId", tminus.to_ms(due_at) AS "dueAt" FROM tminus.jobs job
  WHERE plan_at < tminus.from_ms($3::float8) AND due_at IS NOT NULL AND ${matches('job')}
  ORDER BY due_at, job.id`;

const RECURRING_JOBS = `
  SELECT ${PLANNED_JOB}, key, handler, description, owner FROM tminus.jobs job
  WHERE id = ANY ($1::bigint[]) AND plan_at IS NOT NULL ORDER BY job.id`;

/** Adds the firings that a feature has made no job for yet. */
type Source = (search: FiringSearch) => Promise<void>;

/** What will fire: the pending runs, and the later occurrences of whatever recurs. */
@Injectable()
export class Upcoming {
  private readonly sources: Source[] = [];

  constructor(private readonly database: Database) {}

  register(source: Source): void {
    this.sources.push(source);
  }

  async find(filter: UpcomingFilter, limit: number): Promise<Firing[]> {
    const { after, to, groupIds = null, handler = null } = filter;
    const values = [groupIds, handler, to];
    const recurring = await this.database.query<PlannedUntil>(RECURRING_IDS, values);
    const pending = await this.database.query<PendingRun>(PENDING_RUNS, [
      ...values,
      after.dueAt,
      String(after.rank < ABOVE_JOBS ? after.rank : ABOVE_JOBS),
      limit,
    ]);
    const search = new FiringSearch(filter, limit);
    search.admit(
      recurring.map(({ dueAt }) => dueAt),
      MOST_JOBS,
      'recurring jobs',
    );
    // A job may be planned meanwhile, and its new run is then in this list or not.
    const plannedUntil = new Map(recurring.map(({ jobId, dueAt }) => [jobId, dueAt]));
    for (const run of pending) {
      if ((run.occurrence ?? 0) > (plannedUntil.get(run.jobId) ?? Infinity)) continue;
      search.add({ ...run, rank: BigInt(run.jobId) });
    }
    search.trim();

    while (recurring[0] && recurring[0].dueAt < search.endsAt) {
      const ids = recurring.splice(0, JOBS_PER_BATCH).map(({ jobId }) => jobId);
      const jobs = await this.database.query<RecurringJob>(RECURRING_JOBS, [ids]);
      for (const job of await addCalendars(this.database, jobs)) {
        addLaterFirings({ ...job, dueAt: plannedUntil.get(job.id) ?? null }, search);
      }
      search.trim();
    }
    for (const source of this.sources) await source(search);
    return search.trim();
  }
}

/** Those after the occurrence that has its run already. */
function addLaterFirings(job: RecurringJob, search: FiringSearch): void {
  const { id: jobId, key, handler, description, timeZone, owner } = job;
  try {
    const schedule = scheduleOf(job);
    let dueAt = schedule.next(Math.max(search.filter.after.dueAt - 1, job.dueAt ?? search.endsAt));
    while (dueAt !== undefined && dueAt <= search.endsAt) {
      search.add({
        dueAt,
        rank: BigInt(jobId),
        jobId,
        key,
        handler,
        description,
        timeZone,
        owner,
        group: job.group.name,
        runId: null,
        move: schedule.moveOf?.(dueAt) ?? null,
        isProvisional: schedule.isProvisional?.(dueAt) ?? false,
      });
      dueAt = schedule.next(dueAt);
    }
  } catch (error) {
    // The planner will stop this job and say why.
    if (!(error instanceof ScheduleError)) throw error;
  }
}
