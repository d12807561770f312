import { ForbiddenException, Injectable } from '@nestjs/common';
import { Database, type User } from '#platform/database';
import { type Caller, coded } from '#platform/http';
import { Turns } from '#platform/runtime';
import { AuditTrail } from '../audit/audit-trail';
import { CallerCache } from '../caller-cache';
import { callerOf } from '../grants';
import { hashOf, isSameSecret } from '../secrets';
import { tokenFor } from '../users/passwords';
import { foldName, isUserName } from '../users/user.dto';
import { type Attempt, LoginThrottle, TooManyLogins } from './login-throttle';
import { PasswordPolicy } from './password-policy';

const MAX_WAITING = 100;

export interface Credentials {
  name: string;
  password: string;
  /** The client's, for throttling and the audit trail. */
  address: string;
  /** The `browserMark` of an earlier login. */
  browserMark?: string;
}

export interface Login {
  caller: Caller;
  /** For `callerWith`. It is the same at every login, until the password changes or the user goes. */
  token: string;
  /** Proves later that a browser has logged in with this password. It grants no access. */
  browserMark: string;
}

function browserMarkOf({ passwordHash }: User): string {
  return hashOf(`browser ${passwordHash}`);
}

/** Checks passwords, with throttling. */
@Injectable()
export class Logins {
  private readonly turns = new Turns();
  private waiting = 0;
  private readonly callers = new CallerCache(async (passwordHash) => {
    const user = await this.database.prisma.user.findUnique({ where: { passwordHash } });
    return user && this.policy.allows(user) ? callerOf('user', user) : undefined;
  });

  constructor(
    private readonly database: Database,
    private readonly throttle: LoginThrottle,
    private readonly policy: PasswordPolicy,
    private readonly audit: AuditTrail,
  ) {}

  /** Gives undefined for a wrong name or password, and throws `TooManyLogins` when throttled. */
  async logIn(credentials: Credentials): Promise<Login | undefined> {
    if (!(await this.policy.allowsAnyone())) {
      throw new ForbiddenException(
        coded({
          code: 'passwordLoginOff',
          message: 'Password login is turned off; use single sign-on or an API key',
        }),
      );
    }
    const { password, address, browserMark = '' } = credentials;
    const name = foldName(credentials.name);
    const { user: users } = this.database.prisma;
    const named = isUserName(name) ? await users.findUnique({ where: { name } }) : null;
    const user = named && this.policy.allows(named) ? named : null;
    const isFromKnownBrowser = user !== null && isSameSecret(browserMark, browserMarkOf(user));
    const attempt = { name, address, isFromKnownBrowser };

    // Whoever is throttled already takes no place in the queue.
    await this.throttle.assertAllowed(attempt);
    const token = await this.inTurn(attempt, () => this.check(attempt, password, user));
    if (!user) return undefined;

    const caller = { ...callerOf('user', user), address };
    const action = token === undefined ? 'user.loginFailed' : 'user.login';
    await this.audit.record(caller, { action, target: `user:${name}` });
    return token === undefined ? undefined : { caller, token, browserMark: browserMarkOf(user) };
  }

  /** The user whose `Login.token` this is, with the rights that they have now. */
  callerWith(token: string): Promise<Caller | undefined> {
    return this.callers.get(hashOf(token));
  }

  private async check(
    attempt: Attempt,
    password: string,
    user: User | null,
  ): Promise<string | undefined> {
    await this.throttle.assertAllowed(attempt);
    const token = await tokenFor(password, user);
    if (token === undefined) await this.throttle.countFailure(attempt);
    return token;
  }

  /**
   * One check at a time: guesses that are sent together cannot outrun their count, and hashing never
   * takes more than one core from the jobs. Strangers who fill the queue do not keep a known browser out.
   */
  private async inTurn<T>({ isFromKnownBrowser }: Attempt, work: () => Promise<T>): Promise<T> {
    if (this.waiting >= MAX_WAITING && !isFromKnownBrowser) {
      throw new TooManyLogins('Too many logins at once', 5);
    }
    this.waiting++;
    return this.turns.take(work).finally(() => this.waiting--);
  }
}
