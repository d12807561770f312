import type { ScheduleCause } from './schedule-problems';

/** A time, zone, duration or cron that cannot be used. The message gives the cause. */
export class ScheduleError extends Error {
  override readonly cause: ScheduleCause;
  /** The message without the field. */
  readonly reason: string;

  constructor(
    given: ScheduleCause | string,
    readonly field?: string,
  ) {
    const reason = typeof given === 'string' ? given : given.message;
    super(field === undefined ? reason : `${field}: ${reason}`);
    this.name = 'ScheduleError';
    this.cause = typeof given === 'string' ? { code: 'invalid', message: given } : given;
    this.reason = reason;
  }
}

/** Like `inField`, for a value that may have been left out. */
export function ifGiven<Given, T>(
  field: string,
  given: Given | undefined,
  read: (given: Given) => T,
): T | undefined {
  return given === undefined ? undefined : inField(field, () => read(given));
}

/** Runs `read`, and blames whatever it refuses on `field`. Nested calls build a dotted path. */
export function inField<T>(field: string, read: () => T): T {
  try {
    return read();
  } catch (error) {
    if (!(error instanceof ScheduleError)) throw error;
    throw new ScheduleError(error.cause, error.field ? `${field}.${error.field}` : field);
  }
}
