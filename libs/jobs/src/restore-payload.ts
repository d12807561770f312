import type { Sql } from '#database';
import type { GroupRef } from '#groups';
import { parseExact } from '#json';
import type { PayloadRules } from '#runs';
import type { JobInput } from './job-input.dto';
import { findJobs } from './sql/find-jobs';

/** The payload of a posted job, with its masked secrets taken from the job that has its key. */
export function restorePayload(
  { handler, key, payload }: JobInput,
  { sql, group, rules }: { sql: Sql; group: GroupRef; rules: PayloadRules },
): Promise<unknown> {
  return rules.restore(handler, payload, async () => {
    if (key === undefined) return undefined;
    const [job] = await findJobs(sql, { keys: [{ groupId: group.id, key }] });
    return job && parseExact(job.payload);
  });
}
