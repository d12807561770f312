import { setImmediate as breathe } from 'node:timers/promises';
import { ConflictException, Inject, Injectable } from '@nestjs/common';
import { Calendars, type GroupRef, Jobs, RestrictedHandlers } from '#engine';
import { assertExpected, coded, type Expected, InputError, type Scope } from '#platform/http';
import { type ScheduleContext, ScheduleError } from '#schedule';
import type { EventInput } from './event-input.dto';
import { calendarsOf, type EventRecord, listedSpecs } from './event-record';
import { type EventPlan, planEvent } from './plan-event';
import { readEvent } from './read-event';
import { ReminderJobs } from './reminder-jobs';
import type { Handover } from './sent-reminders';
import { assertSparse } from './series/plan-series';

/** They are written in one transaction, which must not hold its locks for long. */
const MOST_JOBS_PER_CALL = 20_000;

export interface EventAuthor {
  scope: Scope;
  /** The feature that manages the events, as `kind:id`. Only that owner can change them. */
  owner?: string;
}

export interface EventRequest {
  key: string;
  group: GroupRef;
  input: EventInput;
  /** An exception that fits no occurrence goes to the one of its day, or is dropped. */
  adaptsExceptions?: boolean;
  handover?: Handover | undefined;
  expected?: Expected;
}

/** Why one event of several cannot be stored. */
export type Refusal = InputError | ScheduleError | ConflictException;

export function isRefusal(error: unknown): error is Refusal {
  return [InputError, ScheduleError, ConflictException].some((kind) => error instanceof kind);
}

export function assertOwner(event: EventRecord, { owner }: EventAuthor): void {
  if (event.owner === (owner ?? null)) return;
  const where = event.owner ? `belongs to ${event.owner}; change it there` : 'exists already';
  throw new ConflictException(
    coded({
      code: 'ownedElsewhere',
      owner: event.owner ?? `event:${event.key}`,
      message: `The event ${event.key} ${where}`,
    }),
  );
}

/** Checks requests, and works out what storing them would do. It writes nothing. */
@Injectable()
export class EventPlanner {
  constructor(
    @Inject(Jobs) private readonly jobs: Pick<Jobs, 'scheduleContext'>,
    @Inject(Calendars) private readonly calendars: Pick<Calendars, 'find'>,
    private readonly reminderJobs: ReminderJobs,
    @Inject(RestrictedHandlers)
    private readonly restricted: Pick<RestrictedHandlers, 'assertMayUse'>,
  ) {}

  /** What stored events are read again with. */
  contextFor(events: readonly EventRecord[]): Promise<ScheduleContext> {
    return this.context(events.flatMap((event) => calendarsOf(listedSpecs(event))));
  }

  async planAll(
    requests: readonly (EventRequest & { before: EventRecord | undefined })[],
    author: EventAuthor,
  ): Promise<(EventPlan | Refusal)[]> {
    const context = await this.context(
      requests.flatMap(({ input }) => input.reminders.map(({ calendar }) => calendar)),
    );
    const plans: (EventPlan | Refusal)[] = [];
    let jobCount = 0;
    for (const { before, ...request } of requests) {
      if (plans.length > 0) await breathe();
      const plan = await this.plan(request, before, author, context).catch((error: unknown) => {
        if (isRefusal(error)) return error;
        throw error;
      });
      plans.push(plan);
      if (!isRefusal(plan) && plan.result !== 'unchanged') jobCount += plan.reminders.length;
      if (jobCount > MOST_JOBS_PER_CALL && requests.length > 1) {
        throw new InputError('events', {
          code: 'tooMany',
          max: MOST_JOBS_PER_CALL,
          message: `would store more than ${MOST_JOBS_PER_CALL} reminders; send fewer at a time`,
        });
      }
    }
    return plans;
  }

  private async plan(
    { key, group, input, adaptsExceptions, handover, expected }: EventRequest,
    before: EventRecord | undefined,
    author: EventAuthor,
    context: ScheduleContext,
  ): Promise<EventPlan> {
    assertExpected(expected, { kind: 'event', name: key, group: group.name }, before);
    if (before) assertOwner(before, author);
    const wanted = readEvent(key, input, { ...context, adaptsExceptions }, before);
    // A series may have no occurrence left that would show a reminder's fault.
    const start = wanted.series ? Math.max(wanted.startTime, context.now) : wanted.startTime;
    for (const { timingFor } of wanted.reminders) timingFor(start);
    if (wanted.series) assertSparse(wanted, wanted.series, context.now);
    for (const handler of new Set(wanted.reminders.map(({ spec }) => spec.handler))) {
      await this.restricted.assertMayUse(author.scope, { group, handler });
    }
    const stored = before ? [...before.reminders, ...listedSpecs(before)] : [];
    const reminders = await this.reminderJobs.unmasked(wanted.reminders, stored);
    const plan = planEvent({ ...wanted, reminders, handover }, before, context.now);
    await this.reminderJobs.checkPayloads(reminders, stored, group);
    return plan;
  }

  private async context(calendars: (string | undefined)[]): Promise<ScheduleContext> {
    return { ...this.jobs.scheduleContext(), calendars: await this.calendars.find(calendars) };
  }
}
