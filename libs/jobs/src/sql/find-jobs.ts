import type { Sql } from '#database';
import type { JobRecord } from '../job-record';
import { JOB_RECORD } from './job-columns';

export type JobSelector =
  { ids: readonly string[] } | { keys: readonly { groupId: number; key: string }[] };

const BY_ID = 'job.id = ANY ($1::bigint[])';
const BY_KEY = `job.id = ANY (ARRAY(
  SELECT (SELECT id FROM tminus.jobs WHERE key = wanted.key AND group_id = wanted."groupId")
  FROM json_to_recordset($1::json) AS wanted ("groupId" integer, key text)
))`;

function select(sql: Sql, selector: JobSelector, locking: string): Promise<JobRecord[]> {
  const [condition, value] =
    'ids' in selector ? [BY_ID, selector.ids] : [BY_KEY, JSON.stringify(selector.keys)];
  return sql.query(
    `SELECT ${JOB_RECORD} FROM tminus.jobs job WHERE ${condition} ORDER BY job.id ${locking}`,
    [value],
  );
}

export function findJobs(sql: Sql, selector: JobSelector): Promise<JobRecord[]> {
  return select(sql, selector, '');
}

/** Every change to a job or its runs starts here: jobs before runs, and jobs in the order of their ids. */
export function lockJobs(sql: Sql, selector: JobSelector): Promise<JobRecord[]> {
  return select(sql, selector, 'FOR NO KEY UPDATE OF job');
}
