import { Logger } from '@nestjs/common';
import type { Handler } from '#engine';
import type { JobInput } from '#features/jobs';
import { describeError, StartupError } from '#platform/runtime';
import { hasAnEnd } from '#schedule';
import { recurrenceOf } from './job-handler.decorator';

/** The key makes a handler's recurring job one job in the cluster. */
export function declaredKeyOf({ name }: Handler): string {
  return `@JobHandler:${name}`;
}

export function declaredWrongly({ name }: Handler, cause: unknown): StartupError {
  return new StartupError(`The handler "${name}" is declared wrongly: ${describeError(cause)}`);
}

/**
 * Throws for a declared job that was refused, unless its schedule has ended: code that started
 * yesterday must start today. A cron with no end and no future time is a mistake, such as 30 February.
 */
export function assertEnded(
  handler: Handler,
  { schedule }: JobInput,
  refusal: Error,
  code: string | undefined,
): void {
  if (code !== 'noFutureTime' || !hasAnEnd(schedule ?? {})) throw declaredWrongly(handler, refusal);
  new Logger('TminusWorker').warn(
    `The handler "${handler.name}" gets no recurring job: ${refusal.message}`,
  );
}

/** The recurring job that a handler declares, if it declares one. It has not been checked. */
export function declaredJobOf(handler: Handler): JobInput | undefined {
  const recurrence = recurrenceOf(handler);
  if (!recurrence) return undefined;
  const { payload, description, priority, misfire, overlap, serialKey, ...schedule } = recurrence;
  if ((schedule.cron ?? schedule.every ?? schedule.rrule) === undefined) {
    const given = Object.keys(recurrence).join(', ');
    throw declaredWrongly(handler, `${given}: needs a cron, an every or an rrule to apply to`);
  }
  const key = declaredKeyOf(handler);
  return {
    key,
    handler: handler.name,
    schedule,
    payload,
    description,
    priority,
    misfire,
    overlap,
    serialKey,
  };
}
