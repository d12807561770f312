import { Injectable, NotFoundException } from '@nestjs/common';
import {
  assertUnowned,
  Eraser,
  Erasure,
  type ErasureSubject,
  findJobs,
  Groups,
  Mention,
} from '#engine';
import { AuditTrail } from '#features/access';
import { recipientsIn } from '#features/delivery';
import { eventIn, judgeForPerson, OWNER_PREFIX } from '#features/reminders';
import { Database } from '#platform/database';
import { type Caller, InputError, isWithin, type Scope } from '#platform/http';
import type { ErasureInput, ErasureView } from './erasure.dto';
import { keepInvitation } from './keep-invitation';

const SUBJECT_FIELDS = ['recipient', 'key', 'eventKey', 'tag'] as const;
type SubjectField = (typeof SUBJECT_FIELDS)[number];

@Injectable()
export class Erasures {
  constructor(
    private readonly database: Database,
    private readonly eraser: Eraser,
    private readonly groups: Groups,
    private readonly audit: AuditTrail,
  ) {}

  async erase(input: ErasureInput, caller: Caller): Promise<ErasureView> {
    const [by, ...more] = SUBJECT_FIELDS.filter((field) => input[field] !== undefined);
    if (!by || more.length > 0) {
      throw new InputError('', 'Give exactly one of recipient, key, eventKey and tag');
    }
    const scope = await this.groups.narrow(caller.scope, input.group);
    if (scope?.length === 0) throw new NotFoundException(`There is no group ${input.group}`);
    const erasure = erasureOf(by, input[by] as string, scope, this.database.installationId);
    if (by === 'key' || by === 'eventKey') await this.checkKey(erasure.subject, scope);

    await this.eraser.erase(erasure);
    const { events = 0, jobs = 0, runs = 0, responses = 0 } = erasure.counts;
    const counts = { events, jobs, runs, responses };
    // An entry without a group would be hidden from a caller who is limited to some.
    const groups = scope ? (await this.groups.namesOf(scope)).values() : [undefined];
    const change = {
      action: 'erasure.erase',
      target: 'erasure',
      detail: { by, ...counts },
    } as const;
    await this.audit.record(caller, ...[...groups].map((group) => ({ ...change, group })));
    return counts;
  }

  /** A key is unique only in its group, and what is erased in the wrong one cannot be brought back. */
  private async checkKey(subject: ErasureSubject, scope: Scope): Promise<void> {
    const ids = (await this.eraser.groupsWith(subject)).filter((id) => isWithin(scope, id));
    const names = [...(await this.groups.namesOf(ids)).values()].sort();
    if (names.length > 1) {
      throw new InputError('group', {
        code: 'groupRequired',
        message: `is required, since the key is used in ${names.join(' and ')}`,
      });
    }
    if (!('key' in subject)) return;
    const keys = ids.map((groupId) => ({ groupId, key: subject.key }));
    (await findJobs(this.database, { keys })).forEach(assertUnowned);
  }
}

function erasureOf(by: SubjectField, text: string, scope: Scope, installationId: string): Erasure {
  if (by === 'key') return new Erasure(scope, { key: text });
  if (by === 'tag') return new Erasure(scope, { tag: text });
  if (by === 'eventKey') {
    // The keys of the jobs of `a#b` begin like those of `a`.
    return new Erasure(scope, { owner: OWNER_PREFIX + text }, (content) =>
      eventIn(content.metadata)?.key === text ? 'whole' : content,
    );
  }
  const mention = new Mention(addressIn(text));
  return new Erasure(scope, { mention }, (content, groupId) =>
    judgeForPerson(keepInvitation(content, mention, { installationId, groupId }), mention),
  );
}

/** People paste `Ann <ann@example.com>` and `mailto:` links. */
function addressIn(given: string): string {
  const text = given.trim().replace(/^mailto:/i, '');
  if (!/[\p{L}\p{N}]/u.test(text))
    throw new InputError('recipient', {
      code: 'nothingToMatch',
      message: 'must have a letter or a digit',
    });
  const [first, ...more] = recipientsIn(text);
  if (!first || more.length > 0)
    throw new InputError('recipient', {
      code: 'onlyOneAddress',
      message: 'must be one recipient, not a list',
    });
  return first.address;
}
