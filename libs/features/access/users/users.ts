import { ConflictException, Injectable, NotFoundException } from '@nestjs/common';
import { Database, type User } from '#platform/database';
import {
  alreadyExists,
  assertExpected,
  type Caller,
  coded,
  type Expected,
  InputError,
  isoTime,
  type Page,
  type PageQuery,
} from '#platform/http';
import { type Action, AuditTrail } from '../audit/audit-trail';
import { changedFields } from '../audit/changed-fields';
import { waitForCachesToExpire } from '../caller-cache';
import { Grants, isUser, isWithin, scopeOf } from '../grants';
import { LoginThrottle } from '../login/login-throttle';
import { storePassword } from './passwords';
import { foldName, type UserChanges, type UserInput, type UserView } from './user.dto';

/** Changes to users run one at a time, so that two of them cannot each remove the last admin. */
export const LOCK_USERS = 'LOCK TABLE tminus.users IN SHARE ROW EXCLUSIVE MODE';

/** Manages users on behalf of a caller, and only those within the caller's own groups. */
@Injectable()
export class Users {
  constructor(
    private readonly database: Database,
    private readonly grants: Grants,
    private readonly throttle: LoginThrottle,
    private readonly audit: AuditTrail,
  ) {}

  /** Oldest first. */
  async list(query: PageQuery, { scope }: Caller): Promise<Page<UserView>> {
    const all = await this.database.prisma.user.findMany({ orderBy: { id: 'asc' } });
    return this.grants.page(all, query, scope, viewOf);
  }

  async get(name: string, caller: Caller): Promise<UserView> {
    return this.view(await this.find(name, caller));
  }

  async create(
    { name, password, role, groups }: UserInput,
    caller: Caller,
    expected?: Expected,
  ): Promise<UserView> {
    const stored = await storePassword(password);
    return this.inTurn(async () => {
      const { user: users } = this.database.prisma;
      const groupIds = await this.grants.groupIdsFor(groups, caller.scope);
      if (await users.findUnique({ where: { name } })) {
        const record = { kind: 'user', name } as const;
        if (expected === 'none') throw alreadyExists(record);
        throw new ConflictException(
          coded({ code: 'alreadyExists', ...record, message: `"${name}" is taken` }, 'name'),
        );
      }
      const user = await users.create({ data: { name, role, groupIds, ...stored } });
      return this.record(caller, 'user.create', user);
    });
  }

  /** When it returns, no admin grants the user's old rights any more. */
  async change(
    name: string,
    changes: UserChanges,
    caller: Caller,
    expected?: Expected,
  ): Promise<UserView> {
    if (changes.password !== undefined && isUser(caller) && foldName(name) === caller.name) {
      const cause = 'your own needs the current one too; use PUT /api/v1/session/password';
      throw new InputError('password', cause);
    }
    return this.update(name, changes, caller, expected);
  }

  /** For a caller who has just given the current one. */
  async changeOwnPassword(password: string, caller: Caller): Promise<void> {
    await this.update(caller.name, { password }, caller);
  }

  /** When it returns, no admin accepts the user's sessions any more. */
  async remove(name: string, caller: Caller, expected?: Expected): Promise<UserView> {
    const view = await this.inTurn(async () => {
      const user = await this.find(name, caller);
      assertExpected(expected, { kind: 'user', name }, user);
      await this.database.prisma.user.delete({ where: { id: user.id } });
      await this.assertAnAdminRemains(user);
      return this.record(caller, 'user.remove', user);
    });
    await waitForCachesToExpire();
    return view;
  }

  private async update(
    name: string,
    changes: UserChanges,
    caller: Caller,
    expected?: Expected,
  ): Promise<UserView> {
    const { password, role, groups } = changes;
    const stored = password === undefined ? undefined : await storePassword(password);
    const view = await this.inTurn(async () => {
      const before = await this.find(name, caller);
      const { id, identity } = before;
      assertExpected(expected, { kind: 'user', name }, before);
      if (identity !== null) {
        throw new ConflictException(
          coded({
            code: 'managedByProvider',
            message: `${name} uses single sign-on; change them at the provider`,
          }),
        );
      }
      const groupIds =
        groups === undefined ? undefined : await this.grants.groupIdsFor(groups, caller.scope);
      const data = { role, groupIds, ...stored };
      const user = await this.database.prisma.user.update({ where: { id }, data });
      await this.assertAnAdminRemains(before);
      if (stored) await this.throttle.forgive(user.name);
      const fields = changedFields(await this.view(before), await this.view(user));
      if (stored) fields.unshift('password');
      return this.record(caller, 'user.change', user, { fields });
    });
    await waitForCachesToExpire();
    return view;
  }

  private async find(name: string, { scope }: Caller): Promise<User> {
    const user = await this.database.prisma.user.findUnique({ where: { name: foldName(name) } });
    if (user && isWithin(scope, user)) return user;
    throw new NotFoundException(`There is no user ${name}`);
  }

  /** Users of single sign-on do not count: they cannot log in while their provider is down. */
  private async assertAnAdminRemains(before: User): Promise<void> {
    const { name, role, groupIds, identity } = before;
    if (role !== 'admin' || groupIds.length > 0 || identity !== null) return;
    const where = { role: 'admin', groupIds: { isEmpty: true }, identity: null } as const;
    if ((await this.database.prisma.user.count({ where })) > 0) return;
    throw new ConflictException(
      coded({
        code: 'lastAdmin',
        name,
        message: `${name} is the last admin of all groups who has a password; make another one first`,
      }),
    );
  }

  private inTurn<T>(work: () => Promise<T>): Promise<T> {
    return this.database.transaction(async () => {
      await this.database.query(LOCK_USERS);
      return work();
    });
  }

  private async record(caller: Caller, action: Action, user: User, more = {}): Promise<UserView> {
    const view = await this.view(user);
    const detail = { role: view.role, groups: view.groups, ...more };
    await this.audit.record(caller, { action, target: `user:${user.name}`, detail });
    return view;
  }

  private async view(user: User): Promise<UserView> {
    return viewOf(user, await this.grants.namesOf(scopeOf(user)));
  }
}

function viewOf(
  { id, name, role, identity, version, createdAt }: User,
  groups: string[] | null,
): UserView {
  const singleSignOn = identity !== null;
  return {
    id: String(id),
    name,
    role,
    groups,
    singleSignOn,
    version,
    createdAt: isoTime(createdAt),
  };
}
