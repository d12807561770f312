import { ConflictException, Injectable, NotFoundException } from '@nestjs/common';
import { type ApiKey, Clock, Database } from '#platform/database';
import {
  assertExpected,
  type Caller,
  coded,
  type Expected,
  isoTime,
  lockName,
  type Page,
} from '#platform/http';
import { Settings } from '#platform/settings';
import { type Action, AuditTrail } from '../audit/audit-trail';
import { changedFields } from '../audit/changed-fields';
import { CallerCache, waitForCachesToExpire } from '../caller-cache';
import { callerOf, Grants, type Holder, isWithin, scopeOf } from '../grants';
import { hashOf, newSecret } from '../secrets';
import type {
  ApiKeyChanges,
  ApiKeyInput,
  ApiKeyQuery,
  ApiKeyView,
  NewApiKeyView,
} from './api-key.dto';

const PREFIX_LENGTH = 9;

const CONFIGURED_CALLER: Caller = {
  id: 'setting',
  name: 'TMINUS_API_KEY',
  role: 'admin',
  scope: null,
};

const USE_KEY = `
  WITH used AS (
    UPDATE tminus.api_keys SET last_used_at = tminus.real_now()
    WHERE hash = $1 AND revoked_at IS NULL
      AND (last_used_at IS NULL OR last_used_at < tminus.real_now() - interval '1 minute')
  )
  SELECT id, name, role::text, group_ids AS "groupIds" FROM tminus.api_keys
  WHERE hash = $1 AND revoked_at IS NULL`;

/** Checks keys, and manages those that lie within a caller's own groups. */
@Injectable()
export class ApiKeys {
  private readonly configuredHash: string | undefined;
  private readonly callers = new CallerCache(async (hash) => {
    const [holder] = await this.database.query<Holder>(USE_KEY, [hash]);
    return holder && callerOf('key', holder);
  });

  constructor(
    private readonly database: Database,
    private readonly clock: Clock,
    private readonly grants: Grants,
    private readonly audit: AuditTrail,
    { apiKey }: Settings,
  ) {
    this.configuredHash = apiKey && hashOf(apiKey);
  }

  /** Only hashes are compared, so the time that this takes says nothing about any key. */
  async callerWith(key: string): Promise<Caller | undefined> {
    const hash = hashOf(key);
    return hash === this.configuredHash ? CONFIGURED_CALLER : this.callers.get(hash);
  }

  /** Oldest first. */
  async list(query: ApiKeyQuery, { scope }: Caller): Promise<Page<ApiKeyView>> {
    const all = await this.database.prisma.apiKey.findMany({
      where: { revokedAt: query.revoked ? { not: null } : null },
      orderBy: { id: 'asc' },
    });
    return this.grants.page(all, query, scope, viewOf);
  }

  async get(id: string, caller: Caller): Promise<ApiKeyView> {
    return this.view(await this.find(id, caller));
  }

  /** Only the key's hash is kept, so this is the one chance to show it. */
  create({ name, role, groups }: ApiKeyInput, caller: Caller): Promise<NewApiKeyView> {
    const key = `tm_${newSecret()}`;
    return this.database.transaction(async () => {
      const stored = await this.database.prisma.apiKey.create({
        data: {
          name: name.trim(),
          hash: hashOf(key),
          prefix: key.slice(0, PREFIX_LENGTH),
          role,
          groupIds: await this.grants.groupIdsFor(groups, caller.scope),
          createdBy: caller.name,
        },
      });
      return { ...(await this.record(caller, 'key.create', stored)), key };
    });
  }

  /** When it returns, no admin gives the key its old rights any more. */
  async change(
    id: string,
    { role, groups }: ApiKeyChanges,
    caller: Caller,
    expected?: Expected,
  ): Promise<ApiKeyView> {
    const view = await this.database.transaction(async () => {
      const record = { kind: 'apiKey', name: String(Number(id)) } as const;
      await lockName(this.database, record);
      const key = await this.find(id, caller);
      if (key.revokedAt)
        throw new ConflictException(
          coded({ code: 'removed', message: 'The key has been revoked' }),
        );
      assertExpected(expected, record, key);
      const groupIds =
        groups === undefined ? undefined : await this.grants.groupIdsFor(groups, caller.scope);
      const changed = await this.database.prisma.apiKey.update({
        where: { id: key.id },
        data: { role, groupIds },
      });
      const fields = changedFields(await this.view(key), await this.view(changed));
      return this.record(caller, 'key.change', changed, { fields });
    });
    await waitForCachesToExpire();
    return view;
  }

  /** When it returns, no admin accepts the key any more. Revoking it again changes nothing. */
  async revoke(id: string, caller: Caller, expected?: Expected): Promise<ApiKeyView> {
    const view = await this.database.transaction(async () => {
      const record = { kind: 'apiKey', name: String(Number(id)) } as const;
      await lockName(this.database, record);
      const key = await this.find(id, caller);
      if (!key.revokedAt) assertExpected(expected, record, key);
      const [revoked] = await this.database.prisma.apiKey.updateManyAndReturn({
        where: { id: key.id, revokedAt: null },
        data: { revokedAt: new Date(this.clock.realNow()) },
      });
      if (revoked) return this.record(caller, 'key.revoke', revoked);
      return this.view(await this.find(id, caller));
    });
    await waitForCachesToExpire();
    return view;
  }

  private async find(id: string, { scope }: Caller): Promise<ApiKey> {
    const where = { id: Number(id) };
    const key = /^\d{1,9}$/.test(id) && (await this.database.prisma.apiKey.findUnique({ where }));
    if (key && isWithin(scope, key)) return key;
    // What was given may be the key itself, so it is not repeated.
    throw new NotFoundException('There is no API key with this id');
  }

  private async record(
    caller: Caller,
    action: Action,
    key: ApiKey,
    more = {},
  ): Promise<ApiKeyView> {
    const view = await this.view(key);
    const { id, name, role, groups } = view;
    await this.audit.record(caller, {
      action,
      target: `key:${id}`,
      detail: { name, role, groups, ...more },
    });
    return view;
  }

  private async view(key: ApiKey): Promise<ApiKeyView> {
    return viewOf(key, await this.grants.namesOf(scopeOf(key)));
  }
}

function viewOf(key: ApiKey, groups: string[] | null): ApiKeyView {
  return {
    id: String(key.id),
    name: key.name,
    role: key.role,
    groups,
    prefix: key.prefix,
    createdBy: key.createdBy,
    version: key.version,
    createdAt: isoTime(key.createdAt),
    lastUsedAt: isoTime(key.lastUsedAt),
    revokedAt: isoTime(key.revokedAt),
  };
}
