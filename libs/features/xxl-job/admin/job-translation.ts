/** Puts xxl-job's fields into tminus's terms. */
import type { JobRecord, JobSpec, Policy, Timing } from '#engine';
import type { Destination } from '#platform/database';
import { InputError } from '#platform/http';
import {
  readSchedule,
  type ScheduleContext,
  ScheduleError,
  type ScheduleInput,
  type TimeZone,
  yearBoundCron,
} from '#schedule';
import { secondsIn } from '../protocol/times';
import {
  BEAN,
  BLOCK_STRATEGIES,
  MISFIRE_STRATEGIES,
  ROUTE_STRATEGIES,
} from '../protocol/vocabulary';
import type { JobForm, ScheduleForm } from './job-form.dto';

/** xxl-job does not back off, and retries within ten seconds. */
const RETRY_PACE = { delay: '1s', maxDelay: '10s' };

function scheduleInputOf({ scheduleType, scheduleConf = '' }: ScheduleForm): ScheduleInput {
  const conf = scheduleConf.trim();
  if (scheduleType === 'FIX_RATE') {
    if (/^0*[1-9]\d*$/.test(conf)) return { every: `${conf}s` };
    throw new InputError('scheduleConf', 'must be a whole number of seconds, at least 1');
  }
  if (scheduleType !== 'CRON') return { manual: true };
  // Without a ?, tminus would read a Unix cron, whose weekdays are numbered differently.
  if (!/[?？]/.test(conf) || conf.split(/\s+/).length < 6) {
    throw new InputError(
      'scheduleConf',
      `"${conf}" is not a Quartz cron: it needs 6 or 7 fields, with ? in one of the two day fields`,
    );
  }
  // A one-shot is often written with its year as a range.
  return {
    cron: conf.replace(/(\s\d{4})-(\d{4})$/, (range, from: string, to) =>
      from.trim() === to ? from : range,
    ),
  };
}

/** A cron that has no future time may be stored; it is starting such a job that fails. */
export function timingOf(form: ScheduleForm, context: ScheduleContext): Timing {
  const input = scheduleInputOf(form);
  try {
    const schedule = { ...readSchedule(input, context), validationError: undefined };
    return { input, schedule, readAt: context.now };
  } catch (error) {
    throw error instanceof ScheduleError ? new InputError('scheduleConf', error.reason) : error;
  }
}

/** The native API may since have given the job a schedule that xxl-job has no word for. */
export function scheduleOf(
  { kind, schedule, dueAt }: JobRecord,
  zone: TimeZone,
): { scheduleType: string; scheduleConf: string | null } {
  if (kind === 'manual') return { scheduleType: 'NONE', scheduleConf: null };
  if (schedule?.every !== undefined) {
    return { scheduleType: 'FIX_RATE', scheduleConf: String(secondsIn(schedule.every)) };
  }
  const cron = schedule?.cron ?? yearBoundCron(dueAt ?? 0, zone).cron;
  return { scheduleType: 'CRON', scheduleConf: cron };
}

export function overlapOf(blockStrategy: string, destination: Destination): Policy['overlap'] {
  return destination === 'executors'
    ? 'allow'
    : BLOCK_STRATEGIES[blockStrategy as JobForm['executorBlockStrategy']];
}

/** A glue job has no handler, so its type stands in: no worker serves that by accident. */
function handlerOf({ executorHandler = '' }: JobForm, glueType: string): string {
  const handler = glueType === BEAN ? executorHandler.trim() : glueType;
  if (handler === '') throw new InputError('executorHandler', 'is required');
  if (handler.startsWith('@')) throw new InputError('executorHandler', 'must not start with @');
  return handler;
}

export function jobInputOf(
  form: JobForm,
  { glueType, destination }: { glueType: string; destination: Destination },
): JobSpec {
  const { executorTimeout = 0, executorFailRetryCount = 0 } = form;
  if (glueType !== BEAN && destination === 'workers') {
    throw new InputError(
      'glueType',
      "only executors run glue, and this group goes to tminus's workers",
    );
  }
  return {
    handler: handlerOf(form, glueType),
    description: form.jobDesc,
    retry: { attempts: 1 + Math.max(0, executorFailRetryCount), ...RETRY_PACE },
    timeout: executorTimeout > 0 ? `${executorTimeout}s` : null,
    misfire: MISFIRE_STRATEGIES[form.misfireStrategy],
    overlap: overlapOf(form.executorBlockStrategy, destination),
    metadata: { route: ROUTE_STRATEGIES[form.executorRouteStrategy] },
  };
}

/** A shell does not understand carriage returns. */
export function glueSourceOf(glueType: string, source: string | undefined): string | null {
  return (glueType === 'GLUE_SHELL' ? source?.replaceAll('\r', '') : source) ?? null;
}
