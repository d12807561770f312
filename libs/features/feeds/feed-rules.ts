/** Turns a feed's rules into the reminders of one meeting. */
import { createHash } from 'node:crypto';
import { Duration } from 'luxon';
import { effectOf, readSpecs, type ReminderInput } from '#features/reminders';
import { InputError } from '#platform/http';
import { parseExact } from '#platform/json';
import { groupBy } from '#platform/runtime';
import type { FeedRule } from './feed-input.dto';
import type { Details } from './ics/entry';

/** For a feed that has no rules of its own. */
export const OWN_ALARMS: FeedRule[] = [{ alarms: true }];

export function storedRules(text: string): FeedRule[] {
  return parseExact(text) as FeedRule[];
}

/** One reminder that stands for all that the rule can give, to be checked as any event's would be. */
export function sampleOf(rule: FeedRule, index: number): ReminderInput {
  const { attendees, alarms, ...reminder } = rule;
  const path = `reminders[${index}]`;
  const times = [rule.before, rule.after, alarms || undefined].filter((one) => one !== undefined);
  if (times.length !== 1)
    throw new InputError(path, 'needs exactly one of before, after and alarms');
  if (attendees && (rule.recipient ?? (rule.payload as { to?: unknown } | undefined)?.to)) {
    throw new InputError(path, {
      code: 'attendeesAndRecipient',
      message: 'goes to each attendee, and so takes no recipient and no payload.to',
    });
  }
  return {
    ...reminder,
    ...(alarms && { before: '15m 1s' }),
    ...(attendees && { recipient: 'attendee@example.com' }),
  };
}

/** Stops at `most`, since rules, alarms and attendees multiply. */
export function remindersFor(
  rules: readonly FeedRule[],
  meeting: Pick<Details, 'attendees' | 'alarms'>,
  most: number,
): ReminderInput[] {
  const reminders: ReminderInput[] = [];
  const ranks: number[] = [];
  for (const { attendees, alarms, ...rule } of rules) {
    const times = alarms
      ? meeting.alarms
          .toSorted((a, b) => a.offsetMs - b.offsetMs)
          .map(({ offsetMs, recipients }) => ({ offset: offsetOf(offsetMs), recipients }))
      : [{ offset: {}, recipients: [] }];

    for (const { offset, recipients } of times) {
      const named =
        rule.recipient === undefined && recipients.length > 0 ? recipients : [rule.recipient];
      for (const recipient of attendees ? meeting.attendees : named) {
        const id = rule.id && (attendees || alarms) ? idOf(rule.id, offset, recipient) : rule.id;
        if (reminders.push({ ...rule, ...offset, recipient, id }) === most) return reminders;
        ranks.push((alarms ? 2 : 0) + (attendees ? 1 : 0));
      }
    }
  }
  return rules.length > 1 ? toldApart(reminders, ranks) : reminders;
}

/**
 * A meeting's alarm or attendee may give one rule the offset and recipient of another. The rule of
 * the higher rank, which depends more on the meeting, then gets an id, so the other's stays as it is.
 */
function toldApart(reminders: ReminderInput[], ranks: readonly number[]): ReminderInput[] {
  const ranked = readSpecs(reminders).map((spec, at) => ({ spec, at, rank: ranks[at] ?? 0 }));
  ranked.sort((one, other) => one.rank - other.rank);
  for (const [identity, alike] of groupBy(ranked, ({ spec }) => spec.identity)) {
    const [, ...others] = groupBy(alike, ({ spec }) => effectOf(spec)).values();
    for (const same of others) {
      const id = `${identity}:${same[0]?.rank}`;
      for (const { at } of same) reminders[at] = { ...reminders[at], id };
    }
  }
  return reminders;
}

function offsetOf(ms: number): Pick<ReminderInput, 'before' | 'after'> {
  const parts = Duration.fromMillis(Math.abs(ms)).shiftTo('days', 'hours', 'minutes', 'seconds');
  const text = Object.entries<number>({ ...parts.toObject() })
    .map(([unit, count]) => (count ? `${count}${unit.charAt(0)}` : ''))
    .join('');
  return ms > 0 ? { after: text } : { before: text || '0s' };
}

/** Each of the reminders of one rule needs an id of its own. */
function idOf(id: string, offset: object, recipient: string | undefined): string {
  const digest = createHash('sha256').update(JSON.stringify([id, offset, recipient]));
  return `${id.slice(0, 200).toWellFormed()}:${digest.digest('hex').slice(0, 12)}`;
}
