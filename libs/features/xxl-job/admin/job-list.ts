import { Injectable } from '@nestjs/common';
import { attemptsAllowed, findJobs, type JobRecord, PayloadRules } from '#engine';
import { Database, Prisma } from '#platform/database';
import type { Caller } from '#platform/http';
import { parseExact } from '#platform/json';
import { Settings } from '#platform/settings';
import type { Rows } from '../protocol/envelope';
import { executorParams } from '../protocol/executor-params';
import { MAX_ROWS } from '../protocol/page-form.dto';
import { routeIn } from '../protocol/routes';
import { jsonDate, secondsIn, zoneOf } from '../protocol/times';
import { BEAN, DEFAULT_ROUTE, ROUTE_STRATEGIES } from '../protocol/vocabulary';
import { JUST_PAST_MS } from './job-commands';
import type { JobListForm } from './job-form.dto';
import { scheduleOf } from './job-translation';
import { selectPage } from './select-page';

const FROM = Prisma.sql`
  FROM tminus.xxl_jobs extras JOIN tminus.jobs_view job ON job.id = extras.job_id
  JOIN tminus.groups job_group ON job_group.id = job.group_id`;

const IS_SCHEDULED = Prisma.sql`(job.state = 'active' AND job.kind <> 'manual')`;

/** A one-shot that a client has just added, and is about to start, is kept from "remove all stopped". */
const AWAITS_START = Prisma.sql`(
  job.kind = 'once' AND job.run_id IS NULL
  AND job.scheduled_at > tminus.now() - interval '1 minute'
  AND job.due_at >= job.scheduled_at - ${JUST_PAST_MS}::float8 * interval '1 ms'
)`;

const COLUMNS = Prisma.sql`
  extras.number AS id, job_group.number AS "jobGroup", job.description AS "jobDesc", extras.author,
  extras.alarm_email AS "alarmEmail", extras.block_strategy AS "executorBlockStrategy",
  extras.glue_type AS "glueType", extras.glue_source AS "glueSource",
  extras.glue_remark AS "glueRemark", ${IS_SCHEDULED}::integer AS "triggerStatus",
  (SELECT string_agg(named.number::text, ',' ORDER BY child.position)
   FROM jsonb_array_elements_text(job.policy -> 'children') WITH ORDINALITY child (id, position)
   JOIN tminus.xxl_jobs named ON named.job_id = child.id::bigint) AS "childJobId",
  coalesce((SELECT tminus.to_ms(due_at) FROM tminus.runs_view
   WHERE ${IS_SCHEDULED} AND job_id = job.id AND origin <> 'trigger' AND attempt > 0
   ORDER BY id DESC LIMIT 1), 0) AS "triggerLastTime",
  job.id::text AS "jobId", tminus.to_ms(extras.glue_updated_at) AS "glueUpdatedAt"`;

/** Its other members are in xxl-job's terms already. */
interface Row {
  jobId: string;
  glueUpdatedAt: number;
  glueType: string;
  triggerStatus: number;
}

export type JobObject = Record<string, string | number | null>;

function contains(column: string, text: string | undefined): Prisma.Sql | undefined {
  if (!text?.trim()) return undefined;
  return Prisma.sql`strpos(lower(${Prisma.raw(column)}), lower(${text.trim()})) > 0`;
}

/** /jobinfo/pageList. Native jobs are not in it, so a client's clean-up cannot remove them. */
@Injectable()
export class JobList {
  constructor(
    private readonly database: Database,
    private readonly rules: PayloadRules,
    private readonly settings: Settings,
  ) {}

  async page(form: JobListForm, { scope, role }: Caller): Promise<Rows<JobObject>> {
    const { rows, total } = await selectPage<Row>(this.database, form, {
      columns: COLUMNS,
      from: FROM,
      conditions: [
        scope && Prisma.sql`job.group_id = ANY (${scope}::integer[])`,
        form.jobGroup > 0 && Prisma.sql`job_group.number = ${form.jobGroup}`,
        form.triggerStatus > 0 && IS_SCHEDULED,
        form.triggerStatus === 0 && Prisma.sql`NOT ${IS_SCHEDULED} AND NOT ${AWAITS_START}`,
        contains('job.description', form.jobDesc),
        contains('job.handler', form.executorHandler),
        contains('extras.author', form.author),
      ],
      order: Prisma.sql`extras.number DESC`,
    });
    // Scripts tend to hold credentials, so only those who may write glue can read it.
    const hidden = role === 'admin' ? undefined : { glueSource: null };
    const found = await findJobs(this.database, { ids: rows.map(({ jobId }) => jobId) });
    const jobs = new Map(found.map((job) => [job.id, job]));
    const objects = rows.flatMap(({ jobId, ...row }) => {
      const job = jobs.get(jobId);
      return job ? { ...this.objectOf(job, row), ...hidden } : [];
    });
    return { rows: objects, total };
  }

  /** Oldest first. Unlike in a page's filter, 0 does not stand for all groups. */
  async ofGroup(jobGroup: number, caller: Caller): Promise<JobObject[]> {
    if (jobGroup <= 0) return [];
    const { rows } = await this.page({ jobGroup, triggerStatus: -1, length: MAX_ROWS }, caller);
    return rows.reverse();
  }

  private objectOf(job: JobRecord, { glueUpdatedAt, ...fields }: Omit<Row, 'jobId'>): JobObject {
    const route = routeIn(job.metadata) ?? DEFAULT_ROUTE;
    const { misfire, timeout, retry } = job.policy ?? {};
    const [strategy] = Object.entries(ROUTE_STRATEGIES).find(([, each]) => each === route) ?? [];
    return {
      ...fields,
      ...scheduleOf(job, zoneOf(this.settings)),
      misfireStrategy: misfire === 'skip' ? 'DO_NOTHING' : 'FIRE_ONCE_NOW',
      executorRouteStrategy: strategy ?? null,
      executorHandler: fields.glueType === BEAN ? job.handler : '',
      executorParam: executorParams(this.rules.redact(job.handler, parseExact(job.payload)), null),
      executorTimeout: secondsIn(timeout),
      executorFailRetryCount: attemptsAllowed(retry) - 1,
      triggerNextTime: fields.triggerStatus === 1 ? (job.dueAt ?? 0) : 0,
      addTime: jsonDate(job.createdAt),
      updateTime: jsonDate(job.updatedAt),
      glueUpdatetime: jsonDate(glueUpdatedAt),
    };
  }
}
