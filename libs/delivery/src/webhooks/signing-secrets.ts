import { randomBytes } from 'node:crypto';
import { Injectable } from '@nestjs/common';
import { DurationField, isoTime, ViewField } from '#api';
import { Database, DatabaseClock, type SigningSecret } from '#database';
import { durationMs } from '#schedule';

const DEFAULT_OVERLAP = '24h';
/** Each adds a signature to a header, whose size receivers limit. */
const MAX_IN_FORCE = 10;

export class RotationInput {
  @DurationField({
    max: '30d',
    description: `How long old secrets go on signing too; ${DEFAULT_OVERLAP} by default.`,
  })
  keepOldFor?: string;
}

export class SigningSecretView {
  @ViewField('text', 'What a Standard Webhooks library verifies with.')
  secret!: string;

  @ViewField('time')
  createdAt!: string;

  @ViewField('time?', 'Until then, calls are signed with the secret before this one too.')
  oldSecretExpiresAt!: string | null;
}

/** The secrets that this installation signs webhooks with. The first is made when it is needed. */
@Injectable()
export class SigningSecrets {
  constructor(
    private readonly database: Database,
    private readonly clock: DatabaseClock,
  ) {}

  /** The current secret, then the old ones that have not expired. */
  async inForce(): Promise<[SigningSecret, ...SigningSecret[]]> {
    const [current, ...old] = await this.database.prisma.signingSecret.findMany({
      where: { OR: [{ expiresAt: null }, { expiresAt: { gt: new Date(this.clock.now()) } }] },
      orderBy: { id: 'desc' },
      take: MAX_IN_FORCE,
    });
    if (current) return [current, ...old];
    await this.generate();
    return this.inForce();
  }

  async show(): Promise<SigningSecretView> {
    const [{ secret, createdAt }, old] = await this.inForce();
    return { secret, createdAt: isoTime(createdAt), oldSecretExpiresAt: isoTime(old?.expiresAt) };
  }

  rotate({ keepOldFor = DEFAULT_OVERLAP }: RotationInput): Promise<SigningSecretView> {
    return this.database.transaction(async () => {
      const { prisma } = this.database;
      await prisma.$executeRaw`LOCK TABLE tminus.signing_secrets IN EXCLUSIVE MODE`;
      const now = this.clock.now();
      const expiresAt = new Date(now + durationMs(keepOldFor));
      await prisma.signingSecret.updateMany({
        where: { OR: [{ expiresAt: null }, { expiresAt: { gt: expiresAt } }] },
        data: { expiresAt },
      });
      await prisma.signingSecret.deleteMany({ where: { expiresAt: { lte: new Date(now) } } });
      await this.generate();
      return this.show();
    });
  }

  /** Of processes that race to make the first secret, a unique index lets one win. */
  private async generate(): Promise<void> {
    const data = { secret: `whsec_${randomBytes(32).toString('base64')}` };
    await this.database.prisma.signingSecret.createMany({ data, skipDuplicates: true });
  }
}
