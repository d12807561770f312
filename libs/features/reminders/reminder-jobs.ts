import { Inject, Injectable } from '@nestjs/common';
import { CallerChecks, type GroupRef, type JobSpec, PayloadRules, PayloadSecrets } from '#engine';
import { MESSAGE_HANDLER, unwrapMessage } from '#features/delivery';
import { isoTime, underField } from '#platform/http';
import { parseExact, stringifyJson } from '#platform/json';
import { groupBy } from '#platform/runtime';
import { durationMs } from '#schedule';
import type { EventDetails, ReminderSpec } from './event-record';
import type { PlannedReminder } from './plan-reminder';
import { offsetIdentity, type WantedReminder } from './read-reminder';
import type { RunEvent } from './run-event';

/** A reminder at the very start of its event may still be a little late. */
const GRACE_MS = durationMs('5m');

export const OWNER_PREFIX = 'event:';

/** Holds reminders' payloads to the rules of their handlers. */
@Injectable()
export class ReminderJobs {
  constructor(
    @Inject(CallerChecks) private readonly checks: Pick<CallerChecks, 'checkPayload'>,
    private readonly rules: PayloadRules,
    private readonly secrets: PayloadSecrets,
  ) {}

  /** Encrypts the payloads' secrets, with the stored ones in place of masks that were sent back. */
  unmasked(
    reminders: readonly WantedReminder[],
    stored: readonly ReminderSpec[],
  ): Promise<WantedReminder[]> {
    const known = new Map(stored.map((spec) => [spec.identity, spec]));
    const shownAs = this.byMaskedPayload(stored);
    return Promise.all(
      reminders.map(async (reminder) => {
        const { identity, handler, payload } = reminder.spec;
        const old = known.get(identity) ?? shownAs.get(handler + payload);
        if (old?.handler !== handler) return this.encrypted(reminder, payload);
        const readOld = (): Promise<unknown> => Promise.resolve(parseExact(old.payload));
        const restored = await this.rules.restore(handler, parseExact(payload), readOld);
        return this.encrypted(reminder, stringifyJson(restored));
      }),
    );
  }

  /**
   * A new offset or recipient makes another reminder, whose masks still stand for the same secrets.
   * Where different secrets are masked alike, there is no telling which is meant.
   */
  private byMaskedPayload(stored: readonly ReminderSpec[]): Map<string, ReminderSpec | undefined> {
    const alike = groupBy(
      stored.filter(({ handler }) => this.rules.hasSecrets(handler)),
      ({ handler, payload }) =>
        handler + stringifyJson(this.rules.redact(handler, parseExact(payload))),
    );
    return new Map(
      [...alike].map(([masked, specs]) => {
        const isUnique = new Set(specs.map(({ payload }) => payload)).size === 1;
        return [masked, isUnique ? specs[0] : undefined];
      }),
    );
  }

  private encrypted(reminder: WantedReminder, payload: string): WantedReminder {
    const { spec } = reminder;
    return {
      ...reminder,
      spec: { ...spec, payload: this.secrets.encrypted({ ...spec, payload }) },
    };
  }

  /** Payloads that are stored already pass, so that nothing can keep an event from being moved. */
  async checkPayloads(
    reminders: readonly WantedReminder[],
    stored: readonly ReminderSpec[],
    group: GroupRef,
  ): Promise<void> {
    const subjectOf = (spec: ReminderSpec): string =>
      JSON.stringify([spec.handler, spec.payload, messageDefaults(spec)]);

    const passed = new Set(stored.map(subjectOf));
    for (const { spec, path } of reminders) {
      if (passed.has(subjectOf(spec))) continue;
      try {
        const metadata = { event: { recipient: spec.recipient } };
        await this.checks.checkPayload(group, spec.handler, payloadOf(spec), metadata);
      } catch (error) {
        throw underField(path, error);
      }
      passed.add(subjectOf(spec));
    }
  }
}

/** The key of each reminder's job is its owner, `#` and its slot. */
export function reminderKeyPrefix(owner: string | undefined): string | undefined {
  return owner?.startsWith(OWNER_PREFIX) ? `${owner}#` : undefined;
}

export function keyAndOwnerOf(eventKey: string, slot: string): { key: string; owner: string } {
  const owner = OWNER_PREFIX + eventKey;
  return { key: `${owner}#${slot}`, owner };
}

export function jobOf(
  reminder: PlannedReminder,
  details: EventDetails,
  group: GroupRef,
  now: number,
): JobSpec {
  const { spec, slot, occurrence, stored, arms, schedule, progress, calendarEntry } = reminder;
  const event = {
    key: details.key,
    title: occurrence?.title ?? details.title,
    startTime: (occurrence ?? details).startTime,
    timeZone: details.timeZone,
  };
  const runEvent: RunEvent = {
    ...event,
    startTime: isoTime(event.startTime),
    recipient: spec.recipient,
    occurrence: isoTime(occurrence?.original) ?? undefined,
    locale: spec.options.locale,
    recipientTimeZone: spec.options.timeZone,
  };
  // A job is re-armed when this changes, so it changes exactly when the plan says so.
  const fresh = `${schedule.identity}, ${offsetIdentity(spec)} ${event.startTime}`;
  const armed = fresh === stored?.scheduleIdentity ? `${fresh} again` : fresh;
  const identity = stored && !arms ? stored.scheduleIdentity : armed;
  return {
    group,
    ...keyAndOwnerOf(event.key, slot),
    handler: spec.handler,
    payload: payloadOf(spec),
    description: describeReminder(spec, event.title ?? event.key),
    tags: details.tags,
    metadata: { event: runEvent, ...(calendarEntry !== undefined && { calendarEntry }) },
    expiresAt:
      spec.side === 'before' ? Math.max(event.startTime, progress.dueAt + GRACE_MS) : undefined,
    timing: {
      input: reminder.scheduleInput,
      // The plan has judged what lies too far in the past, by the rules for events.
      schedule: { ...schedule, identity, validationError: undefined },
      readAt: now,
    },
  };
}

/** What a message gets from its reminder, unless it says otherwise itself. */
function messageDefaults({ handler, recipient, options }: ReminderSpec): [string, string][] {
  if (handler !== MESSAGE_HANDLER) return [];
  const fields = { to: recipient, locale: options.locale, timeZone: options.timeZone };
  return Object.entries(fields).flatMap(([name, value]) => (value ? [[name, value]] : []));
}

function payloadOf(spec: ReminderSpec): unknown {
  const payload = parseExact(spec.payload);
  const defaults = messageDefaults(spec);
  if (defaults.length === 0) return payload;
  const message = (unwrapMessage(payload) ?? {}) as Record<string, unknown>;
  if (!stringifyJson(message).startsWith('{')) return payload;
  const filled = defaults.map(([name, value]) => [name, message[name] ?? value] as const);
  return { ...message, ...Object.fromEntries(filled) };
}

export function describeReminder(
  { offset, side, recipient }: ReminderSpec,
  eventName: string,
): string {
  return `${offset} ${side} ${eventName}${recipient === null ? '' : `, for ${recipient}`}`;
}
