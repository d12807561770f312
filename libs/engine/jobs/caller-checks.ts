import { isDeepStrictEqual } from 'node:util';
import { Injectable } from '@nestjs/common';
import { Database } from '#platform/database';
import { InputError, isId, isWithin, type Scope, underField } from '#platform/http';
import { parseExact } from '#platform/json';
import { assertAllowed } from '../groups/allow-lists';
import type { GroupRef } from '../groups/ensure-group';
import { GroupDirectory } from '../groups/group-directory';
import { RestrictedHandlers } from '../groups/restricted-handlers';
import { findJobs } from '../sql/find-jobs';
import { WorkerDirectory } from '../worker/worker-directory';
import { Intake, type JobRequest } from './intake';
import type { JobRecord, Metadata } from './job-record';
import { PayloadRules } from './payload-rules';
import { PayloadSecrets } from './payload-secrets';

/** Middleware for the jobs that callers ask for: what they may use, and whether a payload can work. */
@Injectable()
export class CallerChecks {
  constructor(
    private readonly database: Database,
    private readonly rules: PayloadRules,
    private readonly secrets: PayloadSecrets,
    private readonly workers: WorkerDirectory,
    private readonly restricted: RestrictedHandlers,
    private readonly groups: GroupDirectory,
    intake: Intake,
  ) {
    intake.middleware.use((request, next) =>
      request.caller ? this.check(request, request.caller.scope).then(next) : next(),
    );
  }

  /** Refuses what the group may not use, what a built-in handler cannot use, or a slip in its name. */
  async checkPayload(
    group: GroupRef,
    handler: string,
    payload: unknown,
    metadata?: Metadata | null,
  ): Promise<void> {
    await this.checkLists(group, handler, payload);
    const name = this.rules.nameOf(handler);
    if (name === undefined) return;
    const readable = this.secrets.given(handler, payload);
    if (group.destination !== 'workers') return;
    if (name !== handler && !(await this.workers.usersHandlers()).has(handler)) {
      throw new InputError('handler', {
        code: 'handlerSpelling',
        name,
        message: `is spelled ${name}`,
      });
    }
    try {
      await this.rules.check(handler, readable, metadata);
    } catch (error) {
      if (!(await this.workers.usersHandlers()).has(handler)) throw underField('payload', error);
    }
  }

  private async check({ spec, group, stored }: JobRequest, scope: Scope): Promise<void> {
    const { handler, key, payload, children, metadata = stored?.metadata } = spec;
    if (scope) await this.restricted.assertMayUse(scope, { group, handler, key });
    if (!stored || payload !== undefined)
      await this.checkPayload(group, handler, payload, metadata);
    else if (handler !== stored.handler)
      await this.checkPayload(group, handler, this.unhidden(stored), metadata);
    else if (group.id !== stored.groupId)
      await this.checkLists(group, handler, parseExact(stored.payload));

    if (!children?.length) return;
    // A child that the job has already may be gone by now, which must not refuse a repeated request.
    const keys = key === undefined ? [] : [{ groupId: group.id, key }];
    const before = stored ?? (await findJobs(this.database, { keys }))[0];
    const added = children.filter((id) => isId(id) && !before?.policy?.children?.includes(id));
    if (added.length > 0) await this.checkChildren(added, scope);
  }

  private async checkLists({ id }: GroupRef, handler: string, payload: unknown): Promise<void> {
    const group = await this.groups.find(id);
    if (group) assertAllowed(group, { handler, payload }, this.rules);
  }

  /** Under another handler, responses would show what the job's own handler hides. */
  private unhidden(job: JobRecord): unknown {
    const payload = parseExact(job.payload);
    if (isDeepStrictEqual(this.rules.redact(job.handler, payload), payload)) return payload;
    throw new InputError('payload', {
      code: 'secretRequired',
      message: 'is required with a new handler, since it has hidden values',
    });
  }

  /** Naming a job as a child is a way to trigger it, so the caller must be allowed to. */
  async checkChildren(ids: readonly string[], scope: Scope): Promise<void> {
    const found = (await findJobs(this.database, { ids })).filter((job) =>
      isWithin(scope, job.groupId),
    );
    const missing = ids.find((id) => !found.some((job) => job.id === id));
    if (missing !== undefined) throw new InputError('children', `there is no job ${missing}`);
    for (const job of found) await this.restricted.assertMayUse(scope, job);
  }
}
