import { createHash, randomBytes, timingSafeEqual } from 'node:crypto';
import { Injectable } from '@nestjs/common';
import type { Caller } from '#api';
import { Database } from '#database';
import { Settings } from '#settings';

const CONFIGURED_CALLER: Caller = {
  id: 'setting',
  name: 'TMINUS_API_KEY',
  role: 'admin',
  scope: null,
};

function hashOf(key: string): Buffer {
  return createHash('sha256').update(key).digest();
}

@Injectable()
export class ApiKeys {
  constructor(
    private readonly database: Database,
    private readonly settings: Settings,
  ) {}

  async callerWith(key: string): Promise<Caller | undefined> {
    const { apiKey } = this.settings;
    const hash = hashOf(key);
    if (apiKey !== undefined && timingSafeEqual(hash, hashOf(apiKey))) return CONFIGURED_CALLER;

    const stored = await this.database.prisma.apiKey.findUnique({
      where: { hash: hash.toString('hex') },
    });
    if (!stored) return undefined;
    const { id, name, role, groupIds } = stored;
    return { id: `key:${id}`, name, role, scope: groupIds.length === 0 ? null : groupIds };
  }

  /** Makes an admin's key. Only its hash is kept, so this is the one chance to show it. */
  async create(name: string): Promise<string> {
    const key = `tm_${randomBytes(24).toString('base64url')}`;
    await this.database.prisma.apiKey.create({
      data: { name, hash: hashOf(key).toString('hex'), role: 'admin', groupIds: [] },
    });
    return key;
  }

  /** Makes a key if nobody could call the API otherwise. Of admins that start together, one does. */
  createFirst(): Promise<string | undefined> {
    return this.database.transaction(async () => {
      if (this.settings.apiKey !== undefined) return undefined;
      await this.database.query('LOCK TABLE tminus.api_keys IN SHARE ROW EXCLUSIVE MODE');
      return (await this.database.prisma.apiKey.count()) === 0 ? this.create('first') : undefined;
    });
  }
}
