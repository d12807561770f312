import { Injectable, NotFoundException } from '@nestjs/common';
import { Groups } from '#engine';
import { Database, type User } from '#platform/database';
import type { OidcSettings } from '#platform/settings';
import { AuditTrail } from '../audit/audit-trail';
import { waitForCachesToExpire } from '../caller-cache';
import { FIRST_USER } from '../first-credentials';
import { callerOf, SYSTEM } from '../grants';
import { hashOf } from '../secrets';
import { noPassword } from '../users/passwords';
import { LOCK_USERS, Users } from '../users/users';
import { type Claims, describeClaim, groupsOf, nameOf, roleOf } from './claims';
import { SsoRefusal } from './refusal';

type Rights = Pick<User, 'role' | 'groupIds'>;

/** Keeps a user for each outside identity, with the rights that its latest claims gave. */
@Injectable()
export class SsoUsers {
  constructor(
    private readonly database: Database,
    private readonly groups: Groups,
    private readonly users: Users,
    private readonly audit: AuditTrail,
  ) {}

  /** Whoever has lost their rights is removed, which also ends their other sessions. */
  async logIn(claims: Claims, settings: OidcSettings, address: string): Promise<User> {
    const identity = `${claims.iss} ${claims.sub}`;
    const known = await this.database.prisma.user.findUnique({ where: { identity } });
    const rights = await this.rightsOf(claims, settings);
    if (rights instanceof SsoRefusal) {
      if (known) await this.remove(known, address);
      throw rights;
    }

    const user = await this.database.transaction(async () => {
      await this.database.query(LOCK_USERS);
      const name = await this.freeName(nameOf(claims), identity);
      const saved = await this.database.prisma.user.upsert({
        where: { identity },
        create: { identity, name, ...rights, ...noPassword() },
        update: rights,
      });
      await this.record(saved, address);
      return saved;
    });
    const hasChanged = known?.role !== user.role || known.groupIds.join() !== user.groupIds.join();
    if (known && hasChanged) await waitForCachesToExpire();
    return user;
  }

  /** Another login of theirs, such as a second tab's, may have removed them already. */
  private async remove({ name }: User, address: string): Promise<void> {
    await this.users.remove(name, { ...SYSTEM, address }).catch((error: unknown) => {
      if (!(error instanceof NotFoundException)) throw error;
    });
  }

  private async rightsOf(claims: Claims, settings: OidcSettings): Promise<Rights | SsoRefusal> {
    const lacks = (what: string, claim = ''): string =>
      `${nameOf(claims)} gets no ${what} from the claim "${claim}", ` +
      `which ${describeClaim(claims, claim)}`;

    const role = roleOf(claims, settings);
    if (!role) return new SsoRefusal('noRole', lacks('role', settings.rolesClaim));
    const names = groupsOf(claims, settings);
    if (names === null) return { role, groupIds: [] };
    const groups = (await this.groups.list(null)).filter(({ name }) => names.includes(name));
    // Stored, an empty list would mean every group.
    if (groups.length > 0) return { role, groupIds: groups.map(({ id }) => id) };
    return new SsoRefusal('noGroup', lacks('existing group', settings.groupsClaim));
  }

  /** The first user's name is never free, since `TMINUS_ADMIN_PASSWORD` goes to whoever has it. */
  private async freeName(name: string, identity: string): Promise<string> {
    const stem = Array.from(name).slice(0, 90).join('');
    let free = name;
    for (let seed = identity; free === FIRST_USER || (await this.isTaken(free)); seed += '+') {
      free = `${stem}+${hashOf(seed).slice(0, 8)}`;
    }
    return free;
  }

  private async isTaken(name: string): Promise<boolean> {
    return (await this.database.prisma.user.count({ where: { name } })) > 0;
  }

  private async record(user: User, address: string): Promise<void> {
    const { role, groups } = await this.users.get(user.name, SYSTEM);
    const detail = { singleSignOn: true, role, groups };
    const caller = { ...callerOf('user', user), address };
    await this.audit.record(caller, { action: 'user.login', target: `user:${user.name}`, detail });
  }
}
