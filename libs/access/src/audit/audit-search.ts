import { Injectable } from '@nestjs/common';
import { type Caller, isoTime, type Page, pageOf, readTimeRange } from '#api';
import { Database, type Prisma } from '#database';
import { Groups } from '#groups';
import { Settings } from '#settings';
import { may } from '../permissions';
import type { AuditEntryView, AuditQuery } from './audit.dto';

type Condition = Prisma.AuditEntryWhereInput;

/** Reads the audit trail. Whoever may read a job may read who changed it. */
@Injectable()
export class AuditSearch {
  constructor(
    private readonly database: Database,
    private readonly groups: Groups,
    private readonly settings: Settings,
  ) {}

  /** Newest first. */
  async list(query: AuditQuery, caller: Caller): Promise<Page<AuditEntryView>> {
    const where = { AND: [visibleTo(caller), ...(await this.filtersOf(query, caller))] };
    const page = await pageOf(
      query,
      (take) => this.database.prisma.auditEntry.findMany({ where, orderBy: { id: 'desc' }, take }),
      ({ id }) => id,
    );
    const names = await this.groups.namesOf(page.items.flatMap(({ groupId }) => groupId ?? []));
    const items = page.items.map(({ id, at, address, groupId, ...entry }) => ({
      id: String(id),
      at: isoTime(at),
      ...entry,
      address: may(caller, 'grant') ? address : null,
      group: groupId === null ? null : (names.get(groupId) ?? null),
    }));
    return { ...page, items };
  }

  private async filtersOf(query: AuditQuery, { scope }: Caller): Promise<Condition[]> {
    const { from, to } = readTimeRange(query, this.settings.timeZone);
    const [target, actor, action] = [query.target, query.actor, query.action].map((text) =>
      text?.trim(),
    );
    const filters: Condition[] = [{ target, at: { gte: from, lt: to } }];
    if (query.cursor) filters.push({ id: { lt: BigInt(query.cursor) } });
    if (actor) filters.push({ OR: [{ actor }, { actorId: actor }] });
    if (action) filters.push({ OR: [{ action }, { action: { startsWith: `${action}.` } }] });
    if (query.group) {
      filters.push({ groupId: (await this.groups.find(query.group, scope))?.id ?? { in: [] } });
    }
    return filters;
  }
}

/** What belongs to no group is for admins of all groups, and for whoever did it. */
function visibleTo(caller: Caller): Condition {
  if (may(caller, 'administer')) return {};
  const { id, scope } = caller;
  return {
    OR: [{ groupId: scope ? { in: [...scope] } : { not: null } }, { groupId: null, actorId: id }],
  };
}
