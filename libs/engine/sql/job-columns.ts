/** How a `JobRecord` goes to the jobs table and comes back, written down once. */
import type { JobRecord } from '../jobs/job-record';

type Field = Exclude<keyof JobRecord, 'id' | 'group' | 'calendar' | 'runId'>;

/** `time` is a timestamptz that travels as epoch milliseconds. */
const TYPES: Record<Field, string> = {
  groupId: 'integer',
  key: 'text',
  handler: 'text',
  payload: 'text',
  description: 'text',
  tags: 'text[]',
  priority: 'smallint',
  policy: 'jsonb',
  owner: 'text',
  metadata: 'json',
  search: 'text',
  target: 'text',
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
  shortPeriodMs: 'integer',
  isProvisional: 'boolean',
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

const FIELD_TYPES = list(({ field, type }) => `${field} ${type === 'time' ? 'float8' : type}`);

/**
 * Reads the two parameters that `givenValues` makes, as rows with the table's column names.
 * `extraFields` declares, in SQL, what each job carries besides.
 */
export function selectGiven(extraFields: Record<string, string>): string {
  const extras = Object.entries(extraFields);
  const columns = list(({ field, column, type }) => {
    const value = `coalesce(own.${field}, shared.${field})`;
    return `${type === 'time' ? `tminus.from_ms(${value})` : value} AS ${column}`;
  });
  return `
    SELECT ${extras.map(([name]) => `own.${name}`).join(', ')}, ${columns}
    FROM json_to_record($1::json) AS shared (${FIELD_TYPES}),
      json_to_recordset($2::json) AS own (${extras.map((extra) => extra.join(' ')).join(', ')}, ${FIELD_TYPES})`;
}

/**
 * The jobs of one request are mostly alike, so a value that they all have is sent once. The other
 * values are added to the object that `extrasOf` makes for each job.
 */
export function givenValues<Job extends Pick<JobRecord, Field>>(
  jobs: readonly Job[],
  extrasOf: (job: Job, position: number) => Record<string, unknown>,
): [shared: string, own: string] {
  const [first] = jobs;
  const shared: Partial<Record<Field, unknown>> = {};
  const varying: Field[] = [];
  for (const field of FIELDS) {
    const value = first?.[field];
    if (jobs.some((job) => job[field] !== value)) varying.push(field);
    else if (value !== null) shared[field] = value;
  }
  const own = jobs.map((job, position) => {
    const values = extrasOf(job, position);
    for (const field of varying) values[field] = job[field];
    return values;
  });
  return [JSON.stringify(shared), JSON.stringify(own)];
}

/** The columns of `given`, in the order of `COLUMN_NAMES`. */
export const GIVEN_COLUMNS: string = COLUMN_NAMES.replace(/\w+/g, 'given.$&');

/** Selects a job's ids, its group and these fields from the table under the alias `job`. */
export function selectFields(fields: readonly Field[]): string {
  const columns = COLUMNS.filter(({ field }) => fields.some((name) => field === `"${name}"`)).map(
    ({ field, column, type }) =>
      type === 'time' ? `tminus.to_ms(job.${column}) AS ${field}` : `job.${column} AS ${field}`,
  );
  return `
  job.id::text, job.run_id::text AS "runId",
  (SELECT json_build_object('id', id, 'name', name, 'destination', destination)
   FROM tminus.groups WHERE id = job.group_id) AS "group",
  ${columns.join(', ')}`;
}

export const JOB_RECORD = selectFields(FIELDS);
