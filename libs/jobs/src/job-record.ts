import type { JobKind, JobState } from '#database';
import type { GroupRef } from '#groups';
import type { RunPolicy } from '#runs';
import type { ScheduleInput } from '#schedule';

export const MISFIRE_RULES = ['once', 'skip', 'all'] as const;
export const OVERLAP_RULES = ['queue', 'skip', 'replace', 'allow'] as const;

/** A recurring occurrence that is still unclaimed this long after its time has misfired. */
export const MISFIRE_AFTER_MS = 60_000;

export interface JobPolicy extends RunPolicy {
  expiresAfter?: string;
  misfire?: (typeof MISFIRE_RULES)[number];
  overlap?: (typeof OVERLAP_RULES)[number];
}

/** A row of the jobs table, with times in epoch milliseconds. The Prisma schema explains the fields. */
export interface JobRecord {
  id: string;
  groupId: number;
  group: GroupRef;
  key: string | null;
  handler: string;
  payload: string;
  description: string | null;
  priority: number;
  policy: JobPolicy | null;
  owner: string | null;
  event: string | null;
  search: string;
  state: JobState;
  version: number;

  kind: JobKind;
  schedule: ScheduleInput | null;
  scheduleIdentity: string;
  timeZone: string | null;
  cron: string | null;
  cronTimeZone: string | null;
  scheduledAt: number;
  dueAt: number | null;
  expiresAt: number | null;
  runId: string | null;
  planAt: number | null;

  createdBy: string | null;
  createdAt: number;
  updatedAt: number;
  finishedAt: number | null;
}
