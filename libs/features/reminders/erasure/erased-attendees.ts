/** An owner, such as a feed, writes its events again from a source that still names the person. */
import { createHash } from 'node:crypto';
import { Mention } from '#engine';
import { addresseesOf, MESSAGE_HANDLER, recipientsIn } from '#features/delivery';
import type { Database } from '#platform/database';
import type { ReminderInput } from '../event-input.dto';
import type { EventRequest } from '../event-planner';
import { readSpecs } from '../read-reminder';
import { judgeForPerson } from './judge-for-person';
import { reminderRemainder } from './reminder-remainder';

function digestOf(database: Database, groupId: number, owner: string, address: string): string {
  const subject = [database.installationId, groupId, owner, address.toLowerCase()];
  return createHash('sha256').update(JSON.stringify(subject)).digest('base64url');
}

export async function keepErased(
  database: Database,
  { groupId, owner }: { groupId: number; owner: string },
  address: string,
): Promise<void> {
  const data = { digest: digestOf(database, groupId, owner, address) };
  await database.prisma.erasedAttendee.createMany({ data, skipDuplicates: true });
}

/** Leaves those who were erased from this owner's events out of the reminders. */
export async function withoutErased(
  database: Database,
  requests: readonly EventRequest[],
  owner: string | undefined,
): Promise<readonly EventRequest[]> {
  if (owner === undefined) return requests;
  const named = requests.flatMap(({ group, input }) =>
    input.reminders.flatMap(addressesOf).map((one) => digestOf(database, group.id, owner, one)),
  );
  const found = await database.prisma.erasedAttendee.findMany({
    where: { digest: { in: [...new Set(named)] } },
  });
  if (found.length === 0) return requests;

  const erased = new Set(found.map(({ digest }) => digest));
  return requests.map((request) => {
    const { key, group, input } = request;
    let { reminders } = input;
    for (const address of new Set(reminders.flatMap(addressesOf))) {
      if (!erased.has(digestOf(database, group.id, owner, address))) continue;
      reminders = remindersWithout(reminders, new Mention(address), key);
    }
    return { ...request, input: { ...input, reminders } };
  });
}

function addressesOf({ recipient, handler = MESSAGE_HANDLER, payload }: ReminderInput): string[] {
  const texts = [recipient ?? [], handler === MESSAGE_HANDLER ? addresseesOf(payload) : []].flat();
  return texts.flatMap(recipientsIn).map(({ address }) => address);
}

/**
 * A shared reminder stays for the others, unless it could not be known again and so might be sent
 * twice: when its id names the person, or when it has become like another, which reaches them.
 */
function remindersWithout(
  reminders: readonly ReminderInput[],
  person: Mention,
  eventKey: string,
): ReminderInput[] {
  const identitiesOf = (some: readonly ReminderInput[]): string[] =>
    readSpecs(some).map(({ identity }) => identity);
  const taken = new Set(identitiesOf(reminders));
  return reminders.flatMap((reminder) => {
    const { id = null, handler = MESSAGE_HANDLER, payload, recipient = null } = reminder;
    const left = reminderRemainder({ handler, payload, recipient }, eventKey, (content) =>
      judgeForPerson(content, person),
    );
    if (!left || (person.isUnmistakable && person.isIn(id))) return [];
    const rest = { ...reminder, payload: left.payload, recipient: left.recipient ?? undefined };
    if (left.recipient === recipient) return rest;
    const [before, after = ''] = identitiesOf([reminder, rest]);
    if (after !== before && taken.has(after)) return [];
    taken.add(after);
    return rest;
  });
}
