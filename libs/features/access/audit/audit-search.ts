import { Injectable } from '@nestjs/common';
import { type Caller, isId, isoTime, type Page, pageOf, readTimeRange } from '#platform/http';
import { Database, Prisma } from '#platform/database';
import { Groups } from '#engine';
import { Settings } from '#platform/settings';
import { may } from '../permissions';
import { foldName } from '../users/user.dto';
import type { AuditEntryView, AuditQuery } from './audit.dto';
import { searchPattern } from './search-pattern';

type Row = Omit<AuditEntryView, 'at'> & { at: number };

const ENTRIES = Prisma.sql`
  SELECT id, at, actor_id, actor, address, action, target, group_id, detail
  FROM tminus.audit_entries`;

const GROUP = Prisma.sql`(SELECT name FROM tminus.group_names WHERE id = group_id)`;

/** The keys and names that an entry shows, one to a line. */
function searchedText(caller: Caller): Prisma.Sql {
  return Prisma.sql`concat_ws(chr(10), target, actor, actor_id, action, ${GROUP},
    detail ->> 'key', detail ->> 'name', detail ->> 'handler', detail ->> 'fields',
    ${may(caller, 'grant') ? Prisma.sql`address` : Prisma.sql`NULL`})`;
}

/** Kinds and users' names are kept in lower case. Other names can differ by their case alone. */
function targetOf(query: AuditQuery): string | undefined {
  return query.target?.trim().replace(/^user:.*|^[^:]+/is, foldName);
}

/** The history of a job begins with its creation, also where only the job itself records that. */
function entriesFor(target: string | undefined): Prisma.Sql {
  const jobId = target?.startsWith('job:') && target.slice('job:'.length);
  if (!isId(jobId)) return ENTRIES;
  return Prisma.sql`${ENTRIES} UNION ALL
    SELECT 0, created_at, NULL, created_by, NULL, 'job.create', 'job:' || id::text, group_id, '{}'::jsonb
    FROM tminus.jobs_view
    WHERE id = ${jobId}::bigint AND created_by IS NOT NULL AND NOT EXISTS (
      SELECT FROM tminus.audit_entries WHERE target = ${target} AND action = 'job.create'
    )`;
}

/** What belongs to no group is for admins of all groups, and for whoever did it. */
function visibleTo(caller: Caller): Prisma.Sql {
  if (may(caller, 'administer')) return Prisma.sql`true`;
  const { id, scope } = caller;
  const isInScope = scope ? Prisma.sql`group_id = ANY (${scope}::integer[])` : Prisma.sql`true`;
  return Prisma.sql`CASE WHEN group_id IS NULL THEN actor_id = ${id} ELSE ${isInScope} END`;
}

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
    const matches = await this.conditionFor(query, caller);
    const fetch = (take: number): Promise<Row[]> => {
      const { text, values } = Prisma.sql`
        SELECT entry.id::text, tminus.to_ms(at) AS at, actor, actor_id AS "actorId", address, action,
          target, ${GROUP} AS "group", detail
        FROM (${entriesFor(targetOf(query))}) entry
        WHERE ${matches}
        ORDER BY entry.id DESC LIMIT ${take}`;
      return this.database.query(text, values);
    };
    const page = await pageOf(query, fetch, ({ id }) => id);
    const items = page.items.map((row) => ({
      ...row,
      at: isoTime(row.at),
      address: may(caller, 'grant') ? row.address : null,
    }));
    return { ...page, items };
  }

  private async conditionFor(query: AuditQuery, caller: Caller): Promise<Prisma.Sql> {
    const { from, to } = readTimeRange(query, this.settings.timeZone);
    const target = targetOf(query);
    const [actor, action] = [query.actor, query.action].map((text) => text?.trim());
    const words = query.search?.match(/\S+/g) ?? [];
    const groupIds = query.group && (await this.groups.narrow(caller.scope, query.group));
    const filters = [
      query.cursor && Prisma.sql`entry.id < ${query.cursor}::bigint`,
      target && Prisma.sql`target = ${target}`,
      actor && Prisma.sql`concat_ws(chr(10), actor, actor_id) ~ ${searchPattern(actor, true)}`,
      ...words.map((word) => Prisma.sql`${searchedText(caller)} ~ ${searchPattern(word)}`),
      action && Prisma.sql`lower(${action}) IN (lower(action), split_part(action, '.', 1))`,
      groupIds && Prisma.sql`group_id = ANY (${groupIds}::integer[])`,
      from && Prisma.sql`at >= tminus.from_ms(${from.getTime()})`,
      to && Prisma.sql`at < tminus.from_ms(${to.getTime()})`,
    ];
    return Prisma.join([visibleTo(caller), ...filters.filter(Boolean)], ' AND ');
  }
}
