import { isDeepStrictEqual } from 'node:util';
import { type Erasure, foldForSearch, type Mention } from '#engine';
import type { Event, Prisma, Reminder } from '#platform/database';
import { parseExact, stringifyJson } from '#platform/json';
import type { ReminderSpec } from '../event-record';
import { identityOf } from '../read-reminder';
import { reminderRemainder } from './reminder-remainder';

/** In a series, a row's `identity` goes on with `@` and a start. */
type Spec = Omit<ReminderSpec, 'options'> & { options: unknown };

export interface Remainder {
  changes: Prisma.EventUpdateInput;
  /** Those that stay and change. The person's own go with their jobs. */
  reminders: { identity: string; changes: Prisma.ReminderUpdateManyMutationInput }[];
}

/** What remains of an event for its other attendees. Nothing does if it was the person's alone. */
export function withoutPerson(
  event: Event & { reminders: Reminder[] },
  person: Mention,
  judge: Erasure['judge'],
): Remainder | undefined {
  const series = event.series as { times: Prisma.JsonObject; reminders: Spec[] } | null;
  const all: Spec[] = [...(series?.reminders ?? []), ...event.reminders];
  const renamed = renaming(all);
  const hide = <Value>(value: Value): Value =>
    person.isUnmistakable ? person.hideIn(value) : value;
  const remainderOf = <Given extends Spec>(spec: Given): Given[] => {
    const given = { ...spec, payload: parseExact(spec.payload) };
    const left = reminderRemainder(given, event.key, (content) => judge(content, event.groupId));
    if (!left) return [];
    const { recipient } = left;
    const payload = stringifyJson(left.payload);
    const rest = { ...spec, givenId: hide(spec.givenId), recipient, payload };
    return [rest.givenId === spec.givenId && recipient === spec.recipient ? rest : renamed(rest)];
  };

  const others = all.flatMap(remainderOf);
  const isTheirs = all.length > 0 || (person.isUnmistakable && person.isIn(event.key));
  if (others.length === 0 && isTheirs) return undefined;

  const listed = series?.reminders ?? event.reminders.filter(({ position }) => position !== null);
  const specs = listed.flatMap(remainderOf);
  const { key, title, tags } = {
    key: hide(event.key),
    title: hide(event.title),
    tags: hide(event.tags),
  };
  const searched = new Set([key, title, ...specs.map(({ recipient }) => recipient)]);
  return {
    changes: differences(event, {
      key,
      title,
      tags,
      series: series && { times: hide(series.times), reminders: specs },
      search: [...searched].map((text) => foldForSearch(text ?? '')).join('\n'),
    }),
    reminders: event.reminders.flatMap((before) =>
      remainderOf(before).flatMap((after) => {
        const { purgedReason, occurrence } = after;
        const changes = differences(before, { ...after, ...hide({ purgedReason, occurrence }) });
        return Object.keys(changes).length > 0 ? { identity: before.identity, changes } : [];
      }),
    ),
  };
}

/**
 * A reminder is known by its id or its recipient, so one that has lost part of either needs a new
 * identity, or the next edit would send it again. One that has become like another gets an id.
 */
function renaming(all: readonly Spec[]): <Given extends Spec>(spec: Given) => Given {
  const formerOf = ({ identity }: Spec): string => identity.replace(/@.*/, '');
  const holders = new Map(all.map((spec) => [formerOf(spec), formerOf(spec)]));
  return (spec) => {
    const former = formerOf(spec);
    const isFree = (holders.get(identityOf(spec as ReminderSpec)) ?? former) === former;
    const named = isFree ? spec : { ...spec, givenId: `erased-${former.slice(0, 8)}` };
    const identity = identityOf(named as ReminderSpec);
    holders.set(identity, former);
    return { ...named, identity: spec.identity.replace(former, identity) };
  };
}

function differences(before: object, after: object): object {
  const stored = before as Record<string, unknown>;
  return Object.fromEntries(
    Object.entries(after).filter(([name, value]) => !isDeepStrictEqual(stored[name], value)),
  );
}
