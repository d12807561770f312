import { ForbiddenException, Injectable } from '@nestjs/common';
import { Groups } from '#engine';
import type { Role } from '#platform/database';
import {
  type Caller,
  coded,
  InputError,
  type Page,
  pageOf,
  type PageQuery,
  type Scope,
} from '#platform/http';

/** A user or a key, as far as its rights go. */
export interface Holder {
  id: number;
  name: string;
  role: Role;
  /** Empty means every group. */
  groupIds: number[];
}

/** The commands and the first start act with every right, since they hold the database's address. */
export const SYSTEM: Caller = { id: 'system', name: 'tminus', role: 'admin', scope: null };

export function scopeOf({ groupIds }: Pick<Holder, 'groupIds'>): Scope {
  return groupIds.length === 0 ? null : groupIds;
}

export function callerOf(kind: 'user' | 'key', holder: Holder): Caller {
  const { id, name, role } = holder;
  return { id: `${kind}:${id}`, name, role, scope: scopeOf(holder) };
}

export function isUser({ id }: Caller): boolean {
  return id.startsWith('user:');
}

/** An admin sees and changes only the users and keys that reach no further than the admin does. */
export function isWithin(scope: Scope, holder: Holder): boolean {
  return scope === null || (scopeOf(holder)?.every((id) => scope.includes(id)) ?? false);
}

/** Translates between the group names of the API and the ids that a holder keeps. */
@Injectable()
export class Grants {
  constructor(private readonly groups: Groups) {}

  /** Null asks for every group, and undefined for those of the giver. */
  async groupIdsFor(names: string[] | null | undefined, giver: Scope): Promise<number[]> {
    if (names === undefined) return [...(giver ?? [])];
    if (names === null) {
      if (giver === null) return [];
      throw new ForbiddenException(
        coded(
          { code: 'noAccessToGroup', message: 'you can give access only to groups of your own' },
          'groups',
        ),
      );
    }
    if (names.length === 0) {
      throw new InputError('groups', {
        code: 'groupRequired',
        message: 'must name at least one group, or be null for all of them',
      });
    }
    const ids = new Set<number>();
    for (const name of names) ids.add((await this.groups.forWriting(name, giver)).id);
    return [...ids];
  }

  /** Gives a function that names any of these scopes. */
  private async namer(scopes: readonly Scope[]): Promise<(scope: Scope) => string[] | null> {
    const names = await this.groups.namesOf(scopes.flatMap((scope) => scope ?? []));
    return (scope) => scope && scope.flatMap((id) => names.get(id) ?? []).sort();
  }

  /** One page of those among `all`, which are by id, that are within the caller's scope. */
  async page<Stored extends Holder, View>(
    all: readonly Stored[],
    query: PageQuery,
    scope: Scope,
    viewOf: (holder: Stored, groups: string[] | null) => View,
  ): Promise<Page<View>> {
    const rest = all.filter((one) => one.id > Number(query.cursor ?? 0) && isWithin(scope, one));
    const page = await pageOf(
      query,
      (take) => Promise.resolve(rest.slice(0, take)),
      ({ id }) => id,
    );
    const namesOf = await this.namer(page.items.map(scopeOf));
    return { ...page, items: page.items.map((one) => viewOf(one, namesOf(scopeOf(one)))) };
  }

  async namesOf(scope: Scope): Promise<string[] | null> {
    return (await this.namer([scope]))(scope);
  }
}
