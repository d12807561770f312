import { ForbiddenException, Injectable } from '@nestjs/common';
import { Database } from '#platform/database';
import { coded, type Scope } from '#platform/http';
import type { AllowLists } from './allow-lists';
import { DEFAULT_GROUP, type GroupRef } from './ensure-group';

const CLEANER = 'clearJobHandler';

/** These reach beyond a job's group: one writes to any BullMQ queue, the other purges every group. */
export const RESTRICTED_HANDLERS = ['queueJobHandler', CLEANER] as const;
export type RestrictedHandler = (typeof RESTRICTED_HANDLERS)[number];

const BY_LOWER_CASE = new Map(RESTRICTED_HANDLERS.map((name) => [name.toLowerCase(), name]));

/** A job, as it is or as a caller wants it. */
interface JobInGroup {
  group: GroupRef;
  handler: string;
  key?: string | null;
}

/** Whoever replaces or stops this job turns off the purge for every group. */
export function isNightlyCleaner({
  group,
  key,
}: {
  group: Pick<GroupRef, 'id'>;
  key?: string | null;
}): boolean {
  return group.id === DEFAULT_GROUP.id && key === CLEANER;
}

/** In a group with a queue of its own, no name stands for a built-in handler. */
function restrictedHandlerOf(job: JobInGroup): RestrictedHandler | undefined {
  if (isNightlyCleaner(job)) return CLEANER;
  if (job.group.destination !== 'workers') return undefined;
  return BY_LOWER_CASE.get(job.handler.toLowerCase());
}

/** Keeps callers who are limited to groups from the handlers that an admin has not allowed there. */
@Injectable()
export class RestrictedHandlers {
  constructor(private readonly database: Database) {}

  /** Whether the caller may store the job, or cause it to run. */
  async mayUse(scope: Scope, job: JobInGroup): Promise<boolean> {
    const handler = scope && restrictedHandlerOf(job);
    if (!handler) return true;
    const group = await this.database.prisma.group.findUnique({ where: { id: job.group.id } });
    if (!group) return false;
    // With a list of its queues, the handler no longer reaches beyond the group.
    const isBounded =
      handler === 'queueJobHandler' && (group.allow as AllowLists).queues !== undefined;
    return isBounded || group.allowedRestrictedHandlers.includes(handler);
  }

  /** Whether the caller may stop or remove the job, or cancel its runs. */
  async mayStop(scope: Scope, job: JobInGroup): Promise<boolean> {
    return !isNightlyCleaner(job) || this.mayUse(scope, job);
  }

  async assertMayUse(scope: Scope, job: JobInGroup): Promise<void> {
    if (!(await this.mayUse(scope, job))) throw refusal(job);
  }

  async assertMayStop(scope: Scope, job: JobInGroup): Promise<void> {
    if (!(await this.mayStop(scope, job))) throw refusal(job);
  }
}

function refusal(job: JobInGroup): ForbiddenException {
  return new ForbiddenException(
    coded({
      code: 'notAllowedInGroup',
      group: job.group.name,
      name: job.handler,
      message:
        `${restrictedHandlerOf(job)} reaches beyond the group "${job.group.name}", so you can use it ` +
        "only if an admin lists it in the group's allow.restrictedHandlers",
    }),
  );
}
