/** What the claims of an identity provider mean in tminus. */
import type { Role } from '#platform/database';
import { OIDC_ROLES, type OidcSettings } from '#platform/settings';
import { foldName, isUserName } from '../users/user.dto';

export type Claims = { iss: string; sub: string } & Record<string, unknown>;

const EVERY_GROUP = '*';

/** Its name may be a path such as `realm_access.roles`. */
function claimOf(claims: Claims, name: string): unknown {
  const step = (parent: unknown, key: string): unknown => (parent as Claims | undefined)?.[key];
  return claims[name] ?? name.split('.').reduce(step, claims);
}

/** Many providers let people enter any address as their own. */
function isUnverified(claims: Claims, name: string): boolean {
  return name === 'email' && String(claims.email_verified) !== 'true';
}

/** The texts in a claim. */
export function valuesOf(claims: Claims, name: string): string[] {
  if (isUnverified(claims, name)) return [];
  return [claimOf(claims, name)].flat().filter((value) => typeof value === 'string');
}

/** For the log: a claim as the provider sent it, with any values that do not count. */
export function describeClaim(claims: Claims, name: string): string {
  const claim = claimOf(claims, name);
  if (claim === undefined) return `is not among those sent (${Object.keys(claims).join(', ')})`;
  const held = `holds ${JSON.stringify(claim)}`;
  return isUnverified(claims, name) ? `${held}, but email_verified is not true` : held;
}

function mapped<Target>(values: string[], mapping: [string, Target][]): Target[] {
  return mapping.filter(([value]) => values.includes(value)).map(([, target]) => target);
}

/** The strongest that the claims give, if any. */
export function roleOf(claims: Claims, { rolesClaim, roles }: OidcSettings): Role | undefined {
  const given = mapped(valuesOf(claims, rolesClaim), roles);
  return OIDC_ROLES.find((role) => given.includes(role));
}

/** Null means every group. Only the settings can give that, never a claim's own value. */
export function groupsOf(claims: Claims, { groupsClaim, groups }: OidcSettings): string[] | null {
  if (groupsClaim === undefined) return null;
  const values = valuesOf(claims, groupsClaim);
  if (!groups) return values;
  const names = mapped(values, groups);
  return names.includes(EVERY_GROUP) ? null : names;
}

/** A label only: it is the issuer and the subject that say who somebody is. */
export function nameOf({ preferred_username, email, sub }: Claims): string {
  const names = [preferred_username, email, sub].filter((name) => typeof name === 'string');
  return names.map(foldName).find(isUserName) ?? 'user';
}
