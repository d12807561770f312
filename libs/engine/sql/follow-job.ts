import { SERIAL_KEY } from './insert-runs';

/** A triggered run keeps its payload, and so the handler that knows what to hide in it. */
const HANDLER = `CASE run.origin WHEN 'trigger' THEN run.handler ELSE job.handler END`;

/**
 * Assignments that give `run` its job's definition as it is now. They need `job` and `job_group`. A
 * running run keeps its serial key, since another may be running under the new one.
 */
export const FOLLOW_JOB = `
  group_id = job.group_id, handler = ${HANDLER}, policy = job.policy, metadata = job.metadata,
  key = job.key, tags = job.tags,
  serial_key = CASE run.state WHEN 'running' THEN run.serial_key ELSE ${SERIAL_KEY} END, is_parked = NULL,
  queue = tminus.queue_of(tminus.hold_group(job_group.id), job.group_id, ${HANDLER}),
  target = CASE run.origin WHEN 'trigger' THEN run.target ELSE job.target END,
  payload = CASE run.origin WHEN 'trigger' THEN run.payload ELSE job.payload END`;
