import { Injectable } from '@nestjs/common';
import type { Sql } from '#platform/database';
import type { Caller } from '#platform/http';
import { parseExact } from '#platform/json';
import { Middleware } from '#platform/runtime';
import type { CalendarLookup, ScheduleContext } from '#schedule';
import { findCalendars } from '../calendars/find-calendars';
import { groupForWriting, type GroupRef } from '../groups/ensure-group';
import { findJobs } from '../sql/find-jobs';
import type { JobRecord } from './job-record';
import {
  define,
  type JobDefinition,
  type JobEdit,
  type JobSpec,
  type Timing,
  timingOf,
  withQuietHours,
} from './job-spec';
import { PayloadRules } from './payload-rules';
import { PayloadSecrets } from './payload-secrets';
import { underPath } from './under-path';

/** One job on its way in. Middleware may replace `spec`. */
export interface JobRequest {
  spec: JobSpec;
  readonly group: GroupRef;
  /** Absent for the jobs that tminus and its features make. */
  readonly caller: Caller | undefined;
  /** The job that is being edited, if `spec` holds only changes. */
  readonly stored: JobRecord | undefined;
}

/** A request that has been checked, and is ready to store. */
export interface JobDraft {
  spec: JobSpec;
  definition: JobDefinition;
  /** Absent for an edit that keeps the schedule. */
  timing: Timing | undefined;
  createdBy: string | null;
}

export interface IntakeOptions {
  caller?: Caller;
  /** Where the job at an index stands in the request, for error messages. */
  pathOf?: (index: number) => string;
}

export interface IntakeContext extends ScheduleContext, IntakeOptions {
  sql: Sql;
}

/** Every job that is created or edited passes through here, whoever asks and in whatever transaction. */
@Injectable()
export class Intake {
  readonly middleware = new Middleware<JobRequest, JobDraft>();

  constructor(
    readonly rules: PayloadRules,
    readonly secrets: PayloadSecrets,
  ) {}

  async draftAll(specs: readonly JobSpec[], context: IntakeContext): Promise<JobDraft[]> {
    const groups = new Map<JobSpec['group'], GroupRef>();
    const drafts: JobDraft[] = [];
    const withCalendars = { ...context, calendars: await calendarsOf(specs, context) };
    for (const [index, spec] of specs.entries()) {
      const group = groups.get(spec.group) ?? (await groupOf(spec, context));
      groups.set(spec.group, group);
      try {
        drafts.push(await this.draft(spec, group, withCalendars));
      } catch (error) {
        throw underPath(context.pathOf?.(index) ?? '', error);
      }
    }
    return drafts;
  }

  /** A new time without a zone is read in the zone that the job has. */
  async draftEdit(job: JobRecord, edit: JobEdit, context: IntakeContext): Promise<JobDraft> {
    const spec = { ...edit, handler: edit.handler ?? job.handler, key: job.key ?? undefined };
    const group = await groupOf({ group: edit.group ?? job.group }, context);
    const defaultZone = job.timeZone ?? context.defaultZone;
    const calendars = await calendarsOf([edit], context);
    return this.draft(spec, group, { ...context, defaultZone, calendars }, job);
  }

  /** A calendar that the schedule names must be in `context`. */
  async draft(
    given: JobSpec,
    group: GroupRef,
    context: IntakeContext,
    stored?: JobRecord,
  ): Promise<JobDraft> {
    const { caller, sql } = context;
    const request = { spec: given, group, caller, stored };
    if (this.rules.nameOf(given.handler)) request.spec = await this.withSecrets(request, sql);
    return this.middleware.run(request, () => {
      const { spec } = request;
      const keepsSchedule = stored && spec.schedule === undefined;
      const definition = define(spec, group, this, stored);
      const timing = spec.timing ?? (keepsSchedule ? undefined : timingOf(spec, context));
      const createdBy = spec.createdBy ?? caller?.name ?? null;
      return { spec, definition: withQuietHours(definition, timing), timing, createdBy };
    });
  }

  /** Puts a payload's secrets back in the clear, where it has them masked or encrypted. */
  private async withSecrets({ spec, group, stored }: JobRequest, sql: Sql): Promise<JobSpec> {
    const { handler, key } = spec;
    const restored = await this.rules.restore(handler, spec.payload, async () => {
      const keys = key === undefined ? [] : [{ groupId: group.id, key }];
      const job = stored ?? (await findJobs(sql, { keys }))[0];
      return job && parseExact(job.payload);
    });
    return { ...spec, payload: this.secrets.readable(handler, restored) };
  }
}

async function groupOf({ group }: JobEdit, { sql, caller }: IntakeContext): Promise<GroupRef> {
  return typeof group === 'object' ? group : groupForWriting(sql, group, caller?.scope ?? null);
}

function calendarsOf(edits: readonly JobEdit[], { sql }: IntakeContext): Promise<CalendarLookup> {
  const names = edits.map(({ schedule }) => schedule?.calendar);
  return findCalendars(sql, names, { keep: true });
}
