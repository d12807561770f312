import { Module } from '@nestjs/common';
import { Attempts, type HandlerContext, type Metadata } from '#engine';

export interface RunEvent {
  key: string;
  title: string | null;
  /** An ISO instant. In a series, it is the occurrence's. */
  startTime: string;
  timeZone: string | null;
  /** Whom this reminder is for. */
  recipient: string | null;
  /** In a series, the start that the occurrence has before any exception. */
  occurrence?: string;
  /** The reminder's own, if it has one. */
  locale?: string;
  /** The reminder's own `timeZone`, if it has one. */
  recipientTimeZone?: string;
}

/** What a handler knows of the run that it is working on. */
export interface RunContext extends HandlerContext {
  /** For a reminder, its event as it is now. */
  readonly event: RunEvent | null;
}

export interface ReminderContext extends RunContext {
  /**
   * The JSON of the `[key, occurrence]` that calendars know it by, if that is not its own. Once an
   * erasure has changed that key, it is the JSON of the `UID` itself.
   */
  readonly calendarEntry?: string;
}

export function eventIn(metadata: Metadata | null): RunEvent | null {
  return (metadata?.event as RunEvent | undefined) ?? null;
}

/** Gives every handler `run.event`. */
@Module({})
export class RunEventModule {
  constructor(attempts: Attempts) {
    attempts.middleware.use(({ run, context }, next) => {
      const calendarEntry = run.metadata?.calendarEntry;
      Object.assign(context, { event: eventIn(run.metadata) });
      if (calendarEntry !== undefined) Object.assign(context, { calendarEntry });
      return next();
    });
  }
}
