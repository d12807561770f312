/** An owner, such as a feed, writes its events again from a source that still names the person. */
import { createHash } from 'node:crypto';
import { Mention } from '#engine';
import { othersIn, recipientsIn } from '#features/delivery';
import type { Database } from '#platform/database';
import { only } from '#platform/runtime';
import type { ReminderInput } from '../event-input.dto';
import type { EventRequest } from '../event-planner';
import { readSpecs } from '../read-reminder';
import { renaming } from './without-person';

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
  const digestsOf = (groupId: number, recipient = ''): string[] =>
    recipientsIn(recipient).map(({ address }) => digestOf(database, groupId, owner, address));
  const named = requests.flatMap(({ group, input }) =>
    input.reminders.flatMap(({ recipient }) => digestsOf(group.id, recipient)),
  );
  const found = await database.prisma.erasedAttendee.findMany({
    where: { digest: { in: [...new Set(named)] } },
  });
  if (found.length === 0) return requests;

  const erased = new Set(found.map(({ digest }) => digest));
  return requests.map((request) => {
    const isErased = (address: string): boolean =>
      erased.has(digestOf(database, request.group.id, owner, address));
    const reminders = withoutRecipients(request.input.reminders, isErased);
    return { ...request, input: { ...request.input, reminders } };
  });
}

/** A shared reminder stays for the others, under the identity that the erasure gave it. */
function withoutRecipients(
  reminders: readonly ReminderInput[],
  isErased: (address: string) => boolean,
): ReminderInput[] {
  let renamed: ReturnType<typeof renaming> | undefined;
  return reminders.flatMap((reminder) => {
    const given = reminder.recipient ?? '';
    const gone = recipientsIn(given).filter(({ address }) => isErased(address));
    if (gone.length === 0) return reminder;
    const recipient = gone.reduce(
      (text, { address }) => othersIn(text, new Mention(address)).join(', '),
      given,
    );
    if (recipient === '') return [];
    renamed ??= renaming(readSpecs(reminders));
    const { givenId } = renamed({ ...only(readSpecs([reminder])), recipient });
    return { ...reminder, recipient, id: givenId ?? undefined };
  });
}
