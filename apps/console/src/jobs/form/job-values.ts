/** How a job becomes the texts of its form, and how those become a request. */
import type { Job, NewJob } from '#sdk/client';
import { fromJsonText, toJsonText } from '../../ui/json-text';
import { differing, type Fields, unlessBlank } from '../../ui/use-fields';
import { scheduleOf, type ScheduleValues, scheduleValuesOf } from './schedule-values';

export const RULE_FIELDS = [
  'priority',
  'attempts',
  'retryDelay',
  'maxDelay',
  'timeout',
  'expiresAfter',
  'misfire',
  'overlap',
  'serialKey',
] as const;

type FieldName =
  (typeof RULE_FIELDS)[number] | 'handler' | 'key' | 'group' | 'description' | 'payload';
export type JobValues = Record<FieldName, string> & ScheduleValues & Pick<Job, 'tags'>;

/** Without a job, the values for a new one. */
export function valuesOf(job: Job | undefined, group: string): JobValues {
  return {
    handler: job?.handler ?? '',
    key: job?.key ?? '',
    group: job?.group ?? group,
    description: job?.description ?? '',
    tags: job?.tags ?? [],
    payload: job ? toJsonText(job.payload) : '',
    ...scheduleValuesOf(job),
    priority: job?.priority ? String(job.priority) : '',
    attempts: String(job?.retry?.attempts ?? ''),
    retryDelay: job?.retry?.delay ?? '',
    maxDelay: job?.retry?.maxDelay ?? '',
    timeout: job?.timeout ?? '',
    expiresAfter: job?.expiresAfter ?? '',
    misfire: job?.misfire ?? '',
    overlap: job?.overlap ?? '',
    serialKey: job?.serialKey ?? '',
  };
}

export function hasRules(values: JobValues): boolean {
  return RULE_FIELDS.some((name) => values[name] !== '');
}

/** Null puts a rule back to its default. */
function definitionOf(values: JobValues): Omit<NewJob, 'key' | 'group' | 'start'> {
  const retry = {
    attempts: values.attempts ? Number(values.attempts) : undefined,
    delay: unlessBlank(values.retryDelay),
    maxDelay: unlessBlank(values.maxDelay),
  };
  return {
    handler: values.handler,
    description: unlessBlank(values.description) ?? null,
    tags: values.tags,
    payload: fromJsonText(values.payload),
    schedule: scheduleOf(values),
    priority: Number(values.priority),
    retry: Object.values(retry).some((rule) => rule !== undefined) ? retry : null,
    timeout: unlessBlank(values.timeout) ?? null,
    expiresAfter: unlessBlank(values.expiresAfter) ?? null,
    misfire: (unlessBlank(values.misfire) ?? null) as NewJob['misfire'],
    overlap: (unlessBlank(values.overlap) ?? null) as NewJob['overlap'],
    serialKey: unlessBlank(values.serialKey) ?? null,
  };
}

export function newJobOf(values: JobValues): NewJob {
  return {
    ...definitionOf(values),
    key: unlessBlank(values.key),
    group: unlessBlank(values.group),
  };
}

export function movesJob({ initial, values }: Fields<JobValues>): boolean {
  return JSON.stringify(scheduleOf(values)) !== JSON.stringify(scheduleOf(initial));
}

/** A new handler comes with the payload, whose hidden parts the API will not hand to it unasked. */
export function changesOf({ initial, values }: Fields<JobValues>): Partial<NewJob> {
  const definition = definitionOf(values);
  const changes = differing(definitionOf(initial), definition);
  return 'handler' in changes ? { ...changes, payload: definition.payload } : changes;
}
