/** Decides what is one person's, and what is others' too and only loses its mentions of them. */
import { isDeepStrictEqual } from 'node:util';
import { isLosslessNumber } from 'lossless-json';
import type { Content, Mention, Verdict } from '#engine';
import { addressedTo, addresseesOf, MESSAGE_HANDLER, othersIn } from '#features/delivery';
import { objectIn } from '#platform/json';
import { eventIn } from '../run-event';

const THEIRS = Symbol('theirs');

export function judgeForPerson(content: Content, person: Mention): Verdict {
  const event = eventIn(content.metadata);
  const to = split(
    content.handler === MESSAGE_HANDLER ? addresseesOf(content.payload) : [],
    person,
  );
  const attendees = split(event?.recipient ? [event.recipient] : [], person);
  const addressed = [to, attendees].filter(({ hasPerson }) => hasPerson);
  if (addressed.length > 0 && addressed.every(({ others }) => others.length === 0)) return 'whole';

  const rest = { ...content };
  if (to.hasPerson) rest.payload = addressedTo(content.payload, to.others);
  if (attendees.hasPerson) {
    const recipient = attendees.others.join(', ') || null;
    rest.metadata = { ...content.metadata, event: { ...event, recipient } };
  }
  if (addressed.length > 0) rest.description = person.hideIn(content.description);
  if (!person.isUnmistakable) return rest;

  const payload = withoutEntries(rest.payload, person);
  const isForOthers = to.others.length > 0 || event !== null || content.owner !== null;
  const names = [content.key, content.serialKey ?? null, ...(content.tags ?? [])];
  const isNamed = names.some((name) => person.isIn(name));
  const isTheirs = withoutEntries(objectIn(rest.payload) ?? rest.payload, person) === THEIRS;
  if (!isForOthers && (isNamed || isTheirs)) return 'whole';
  const hidden = person.hideIn({ ...rest, payload: payload === THEIRS ? rest.payload : payload });
  return { ...hidden, handler: content.handler };
}

function split(texts: string[], person: Mention): { hasPerson: boolean; others: string[] } {
  const others = texts.flatMap((text) => othersIn(text, person));
  return { hasPerson: !isDeepStrictEqual(others, texts), others };
}

/** A value is the person's if it is their address, has a field that is theirs, or lists only them. */
function withoutEntries(value: unknown, person: Mention): unknown {
  if (typeof value === 'string' || typeof value === 'number' || isLosslessNumber(value)) {
    const text = value.toString();
    return person.isIn(text) && othersIn(text, person).length === 0 ? THEIRS : value;
  }
  if (typeof value !== 'object' || value === null) return value;
  if (Array.isArray(value)) {
    const rest = value
      .map((item) => withoutEntries(item, person))
      .filter((item) => item !== THEIRS);
    return rest.length === 0 && value.length > 0 ? THEIRS : rest;
  }
  const fields = Object.entries(value)
    .filter(([name]) => !person.isAllOf(name))
    .map(([name, field]) => [name, withoutEntries(field, person)] as const);
  return fields.some(([, field]) => field === THEIRS) ? THEIRS : Object.fromEntries(fields);
}
