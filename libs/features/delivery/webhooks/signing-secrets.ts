import { randomBytes } from 'node:crypto';
import { Injectable, NotFoundException } from '@nestjs/common';
import { DurationField, isoTime, NameField, ViewField } from '#platform/http';
import { Database, Clock, type Sql } from '#platform/database';
import { DEFAULT_GROUP, findGroup, holdGroup } from '#engine';
import { Batcher } from '#platform/runtime';
import { Keyring, SecretColumns } from '#platform/secrets';
import { durationMs } from '#schedule';

const DEFAULT_OVERLAP = '24h';
/** Each adds a signature to a header, whose size receivers limit. */
const MAX_IN_FORCE = 10;

const IN_FORCE = `
  SELECT secret, group_id AS "groupId", tminus.to_ms(created_at) AS "createdAt",
    tminus.to_ms(expires_at) AS "expiresAt"
  FROM tminus.signing_secrets
  WHERE group_id = (SELECT id FROM tminus.groups WHERE name = $1)
    AND (expires_at IS NULL OR expires_at > tminus.now())
  ORDER BY id DESC LIMIT ${MAX_IN_FORCE}`;

interface SigningSecret {
  secret: string;
  groupId: number;
  createdAt: number;
  expiresAt: number | null;
}

const TAKE_TURN =
  "SELECT true FROM pg_advisory_xact_lock(hashtext('tminus.signing_secrets'), $1::integer)";

export class SigningSecretQuery {
  @NameField({ description: 'Whose secret; that of the group `default` if left out.' })
  group?: string;
}

export class RotationInput extends SigningSecretQuery {
  @DurationField({
    max: '30d',
    description: `How long old secrets go on signing too; ${DEFAULT_OVERLAP} by default.`,
  })
  keepOldFor?: string;
}

export class SigningSecretView {
  @ViewField('text')
  group!: string;

  @ViewField('text', 'What a Standard Webhooks library verifies with.')
  secret!: string;

  @ViewField('time')
  createdAt!: string;

  @ViewField('time?', 'Until then, calls are signed with the secret before this one too.')
  oldSecretExpiresAt!: string | null;
}

function contextOf(groupId: number | string): string {
  return `signing secret ${groupId}`;
}

/** The secrets that each group signs webhooks with. A group's first is made when it is needed. */
@Injectable()
export class SigningSecrets {
  private readonly readers = new Map<string, Batcher<void, SigningSecret[]>>();

  constructor(
    private readonly database: Database,
    private readonly clock: Clock,
    private readonly keyring: Keyring,
    columns: SecretColumns,
  ) {
    columns.register({
      table: 'signing_secrets',
      column: 'secret',
      detail: 'group_id',
      encrypt: (secret, groupId) => keyring.encrypt(secret, contextOf(groupId)) as string,
    });
  }

  /**
   * The group's secrets in force. Calls that come together share a query, which begins after all of
   * them, so a secret that has been cut off never signs again as it would from a cache.
   */
  forSigning(group: string): Promise<SigningSecret[]> {
    const reader =
      this.readers.get(group) ??
      new Batcher<void, SigningSecret[]>(() => this.inForce(this.database.firing, group));
    this.readers.set(group, reader);
    return reader.add();
  }

  /** The group's current secret, then its old ones that have not expired. */
  private async inForce(sql: Sql, group: string): Promise<[SigningSecret, ...SigningSecret[]]> {
    const [current, ...old] = await sql.query<SigningSecret>(IN_FORCE, [group]);
    if (current) return [this.decrypted(current), ...old.map((row) => this.decrypted(row))];
    await this.generate(await this.idOf(group));
    return this.inForce(this.database, group);
  }

  async show(group = DEFAULT_GROUP.name): Promise<SigningSecretView> {
    const [{ secret, createdAt }, old] = await this.inForce(this.database, group);
    const oldSecretExpiresAt = isoTime(old?.expiresAt);
    return { group, secret, createdAt: isoTime(createdAt), oldSecretExpiresAt };
  }

  rotate(input: RotationInput): Promise<SigningSecretView> {
    const { group = DEFAULT_GROUP.name, keepOldFor = DEFAULT_OVERLAP } = input;
    return this.database.transaction(async () => {
      const { signingSecret } = this.database.prisma;
      const groupId = await this.idOf(group);
      await holdGroup(this.database, groupId);
      await this.database.query(TAKE_TURN, [groupId]);
      const now = this.clock.now();
      const expiresAt = new Date(now + durationMs(keepOldFor));
      await signingSecret.updateMany({
        where: { groupId, OR: [{ expiresAt: null }, { expiresAt: { gt: expiresAt } }] },
        data: { expiresAt },
      });
      await signingSecret.deleteMany({ where: { groupId, expiresAt: { lte: new Date(now) } } });
      await this.generate(groupId);
      return this.show(group);
    });
  }

  private decrypted(row: SigningSecret): SigningSecret {
    return { ...row, secret: this.keyring.decrypt(row.secret, contextOf(row.groupId)) as string };
  }

  private async idOf(name: string): Promise<number> {
    const group = await findGroup(this.database, name);
    if (group) return group.id;
    throw new NotFoundException(`There is no group "${name}"; PUT /groups/{name} makes one`);
  }

  /** Of processes that race to make a group's first secret, a unique index lets one win. */
  private async generate(groupId: number): Promise<void> {
    const secret = `whsec_${randomBytes(32).toString('base64')}`;
    const data = { groupId, secret: this.keyring.encrypt(secret, contextOf(groupId)) as string };
    await this.database.prisma.signingSecret.createMany({ data, skipDuplicates: true });
  }
}
