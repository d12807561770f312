/** How a `JobRecord` goes to the jobs table and comes back, written down once. */
import type { JobRecord } from '../job-record';

type Field = Exclude<keyof JobRecord, 'id' | 'group' | 'runId'>;

/** `time` is a timestamptz that travels as epoch milliseconds. */
const TYPES: Record<Field, string> = {
  groupId: 'integer',
  key: 'text',
  handler: 'text',
  payload: 'text',
  description: 'text',
  priority: 'smallint',
  policy: 'jsonb',
  owner: 'text',
  event: 'text',
  search: 'text',
  state: 'tminus.job_state',
  version: 'integer',
  kind: 'tminus.job_kind',
  schedule: 'jsonb',
  scheduleIdentity: 'text',
  timeZone: 'text',
  cron: 'text',
  cronTimeZone: 'text',
  scheduledAt: 'time',
  dueAt: 'time',
  expiresAt: 'time',
  planAt: 'time',
  createdBy: 'text',
  createdAt: 'time',
  updatedAt: 'time',
  finishedAt: 'time',
};

const FIELDS = Object.keys(TYPES) as Field[];
const COLUMNS = Object.entries(TYPES).map(([field, type]) => ({
  field: `"${field}"`,
  column: field.replace(/[A-Z]/g, (letter) => `_${letter.toLowerCase()}`),
  type,
}));

function list(write: (column: (typeof COLUMNS)[number]) => string): string {
  return COLUMNS.map(write).join(', ');
}

export const COLUMN_NAMES: string = list(({ column }) => column);

/** The definition of `given`, a record set that is read from a JSON list of jobs. */
export const GIVEN_FIELDS: string = list(
  ({ field, type }) => `${field} ${type === 'time' ? 'float8' : type}`,
);

/** Adds a job's fields to an item of that list. A null is left out, which spares parsing it. */
export function toGiven(job: Pick<JobRecord, Field>, item: Record<string, unknown>): object {
  for (const field of FIELDS) if (job[field] !== null) item[field] = job[field];
  return item;
}

/** The values of `given`, in the order of `COLUMN_NAMES`. */
export const GIVEN_VALUES: string = list(({ field, type }) =>
  type === 'time' ? `tminus.from_ms(given.${field})` : `given.${field}`,
);

/** Selects a `JobRecord` from the table under the alias `job`. */
export const JOB_RECORD = `
  job.id::text, job.run_id::text AS "runId",
  (SELECT json_build_object('id', id, 'name', name, 'destination', destination)
   FROM tminus.groups WHERE id = job.group_id) AS "group",
  ${list(({ field, column, type }) =>
    type === 'time' ? `tminus.to_ms(job.${column}) AS ${field}` : `job.${column} AS ${field}`,
  )}`;
