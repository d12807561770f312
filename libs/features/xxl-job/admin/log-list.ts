import { Injectable, NotFoundException } from '@nestjs/common';
import { deleteEndedRuns, PayloadRules } from '#engine';
import type { RunEvent } from '#features/reminders';
import { allOf, Database, Prisma } from '#platform/database';
import { escapeHtml, InputError, type Scope } from '#platform/http';
import { parseExact } from '#platform/json';
import { Settings } from '#platform/settings';
import { inField, readInstant } from '#schedule';
import type { Rows } from '../protocol/envelope';
import { executorParams } from '../protocol/executor-params';
import { jsonDate, zoneOf } from '../protocol/times';
import type { ClearLogsForm, LogListForm } from './log-form.dto';
import { type Condition, selectPage } from './select-page';

/** A run that no executor saw has its own id plus this as its log id, which JavaScript can hold. */
const RUN_LOG_BASE = 2n ** 52n;

/** Every dispatch, and the runs of xxl-job's jobs that were missed or went to tminus's workers. */
const FROM = Prisma.sql`
  FROM (
    SELECT id, run_id, true AS is_dispatch, job_number, address,
      shard_index || '/' || shard_total AS shard, retries_left, triggered_at, trigger_code,
      trigger_msg, handled_at, handle_code, handle_msg,
      CASE WHEN alarm_email IS NULL AND outcome IN ('failed', 'timedOut') THEN 2
        ELSE alarm_status END AS alarm_status
    FROM tminus.xxl_dispatches
    UNION ALL
    SELECT ${Prisma.raw(String(RUN_LOG_BASE))} + run.id, run.id, false, extras.number, run.worker,
      NULL, 0, coalesce(run.started_at, run.due_at), CASE run.attempt WHEN 0 THEN 500 ELSE 200 END,
      CASE run.state WHEN 'missed'
        THEN format('Missed %s occurrence(s). %s', coalesce(run.missed_count, 1), run.reason) END,
      CASE WHEN run.attempt > 0 THEN run.finished_at END,
      CASE WHEN run.attempt = 0 OR run.finished_at IS NULL THEN 0
        WHEN run.state = 'succeeded' THEN 200 ELSE 500 END,
      coalesce(run.error, run.result), 0
    FROM tminus.xxl_jobs extras JOIN tminus.runs_view run ON run.job_id = extras.job_id
    WHERE (run.state = 'missed' OR (run.attempt > 0 AND run.queue NOT LIKE '@%'))
  ) log
  JOIN tminus.runs_view run ON run.id = log.run_id
  JOIN tminus.jobs_view job ON job.id = run.job_id
  JOIN tminus.groups job_group ON job_group.id = run.group_id`;

const COLUMNS = Prisma.sql`
  log.id::float8, job_group.number AS "jobGroup", log.job_number AS "jobId",
  log.address AS "executorAddress", run.handler AS "executorHandler",
  log.shard AS "executorShardingParam", log.retries_left AS "executorFailRetryCount",
  tminus.to_ms(log.triggered_at) AS "triggerTime", log.trigger_code AS "triggerCode",
  log.trigger_msg AS "triggerMsg", tminus.to_ms(log.handled_at) AS "handleTime",
  log.handle_code AS "handleCode", log.handle_msg AS "handleMsg", log.alarm_status AS "alarmStatus",
  json_build_object('id', run.id::text, 'payload', run.payload, 'event', run.metadata -> 'event',
    'group', job_group.name, 'isDispatched', log.is_dispatch) AS run`;

const NEWEST_FIRST = Prisma.sql`log.triggered_at DESC, log.id DESC`;

const WITH_STATUS: Record<number, Prisma.Sql> = {
  1: Prisma.sql`log.handle_code = 200`,
  2: Prisma.sql`(log.trigger_code NOT IN (0, 200) OR log.handle_code NOT IN (0, 200))`,
  3: Prisma.sql`log.trigger_code = 200 AND log.handle_code = 0`,
};

/** By the `type` of /joblog/clearLog. */
const KEPT_MONTHS: Record<number, number> = { 1: 1, 2: 3, 3: 6, 4: 12 };
const KEPT_COUNT: Record<number, number> = { 5: 1000, 6: 10_000, 7: 30_000, 8: 100_000 };

/** Its other members are in xxl-job's terms already. */
export interface Log {
  run: {
    id: string;
    group: string;
    payload: string;
    event: RunEvent | null;
    isDispatched: boolean;
  };
  executorAddress: string | null;
  executorHandler: string;
  triggerTime: number;
  triggerCode: number;
  triggerMsg: string | null;
  handleTime: number | null;
  handleCode: number;
}

export type LogObject = Record<string, string | number | null>;

function within(scope: Scope): Condition {
  return scope && Prisma.sql`run.group_id = ANY (${scope}::integer[])`;
}

/** Finds what xxl-job calls logs. Those of a removed job are left to the native history. */
@Injectable()
export class LogList {
  constructor(
    private readonly database: Database,
    private readonly rules: PayloadRules,
    private readonly settings: Settings,
  ) {}

  async page(form: LogListForm, scope: Scope): Promise<Rows<LogObject>> {
    const { jobGroup, jobId, logStatus, filterTime } = form;
    const { rows, total } = await this.select(form, [
      within(scope),
      jobId > 0 && Prisma.sql`log.job_number = ${jobId}`,
      jobId <= 0 && jobGroup > 0 && Prisma.sql`job_group.number = ${jobGroup}`,
      WITH_STATUS[logStatus],
      filterTime !== undefined && this.during(filterTime),
    ]);
    return { rows: rows.map((log) => this.objectOf(log)), total };
  }

  async find(field: string, id: string, scope: Scope): Promise<Log> {
    const runId = BigInt(id) - RUN_LOG_BASE;
    const isIt =
      runId > 0
        ? Prisma.sql`NOT log.is_dispatch AND log.run_id = ${String(runId)}::bigint`
        : Prisma.sql`log.is_dispatch AND log.id = ${id}::bigint`;
    const { rows } = await this.select({}, [within(scope), isIt]);
    if (!rows[0]) throw new NotFoundException(`${field}: there is no log ${id}`);
    return rows[0];
  }

  /** Deletes the runs, from the native history too, that have ended and have no log to be kept. */
  async clear({ jobGroup, jobId, type }: ClearLogsForm, scope: Scope): Promise<void> {
    const chosen = allOf(
      within(scope),
      jobId > 0 && Prisma.sql`log.job_number = ${jobId}`,
      jobGroup > 0 && Prisma.sql`job_group.number = ${jobGroup}`,
    );
    const { text, values } = Prisma.sql`
      SELECT run_id::text AS id FROM (
        SELECT log.run_id, log.triggered_at, row_number() OVER (ORDER BY ${NEWEST_FIRST}) AS rank
        ${FROM} JOIN tminus.xxl_jobs ON xxl_jobs.job_id = job.id WHERE ${chosen}
      ) ranked
      GROUP BY run_id
      HAVING min(rank) > ${KEPT_COUNT[type] ?? 0}
        AND max(triggered_at) <= tminus.now() - make_interval(months => ${KEPT_MONTHS[type] ?? 0})`;
    const ids = (await this.database.query<{ id: string }>(text, values)).map(({ id }) => id);
    await this.database.transaction(() => deleteEndedRuns(this.database, ids));
  }

  private select(form: Partial<LogListForm>, conditions: Condition[]): Promise<Rows<Log>> {
    const selection = { columns: COLUMNS, from: FROM, conditions, order: NEWEST_FIRST };
    return selectPage(this.database, form, selection);
  }

  /** Both ends name a whole second, and both are included. */
  private during(filterTime: string): Prisma.Sql {
    const ends = filterTime.split(' - ');
    if (ends.length !== 2) throw new InputError('filterTime', 'must be two times joined by " - "');
    const [from, to] = ends.map(
      (end) => inField('filterTime', () => readInstant(end, zoneOf(this.settings))).epochMs,
    );
    return Prisma.sql`log.triggered_at >= tminus.from_ms(${from}::float8)
      AND log.triggered_at < tminus.from_ms(${to}::float8 + 1000)`;
  }

  private objectOf({ run, ...log }: Log): LogObject {
    const payload = this.rules.redact(log.executorHandler, parseExact(run.payload));
    return {
      ...log,
      executorParam: executorParams(payload, run.event),
      triggerTime: jsonDate(log.triggerTime),
      // Clients show this one as HTML.
      triggerMsg: log.triggerMsg && escapeHtml(log.triggerMsg),
      handleTime: log.handleTime === null ? null : jsonDate(log.handleTime),
    };
  }
}
