import { StartupError } from '#platform/runtime';
import { durationMs } from '#schedule';
import { duration, type Environment, oneOf, read, type Reader } from './environment';

const COMMA = /[,，]/;

/** The roles that a claim can give, strongest first. */
export const OIDC_ROLES = ['admin', 'operator', 'viewer'] as const;

/** Each value of a claim, with what it gives. A value may come more than once. */
type Mapping<Target> = [value: string, target: Target][];

export interface OidcSettings {
  /** With no slash at its end. */
  issuer: string;
  clientId: string;
  /** A public client has none. */
  clientSecret: string | undefined;
  clientAuth: 'post' | 'basic';
  redirectUrl: URL;
  scopes: string;
  rolesClaim: string;
  roles: Mapping<(typeof OIDC_ROLES)[number]>;
  /** Without it, a role is for every group. */
  groupsClaim: string | undefined;
  /** Without it, the claim's values are the groups' own names. */
  groups: Mapping<string> | undefined;
  sessionMs: number;
}

function secureUrl(text: string): URL {
  const url = URL.parse(text);
  const isLoopback = /^(localhost|127(\.\d+){3}|\[::1\])$/.test(url?.hostname ?? '');
  if (url?.protocol === 'https:' || (url?.protocol === 'http:' && isLoopback)) return url;
  throw new Error('must be a URL that starts with https://, or with http:// on loopback');
}

function issuerUrl(text: string): string {
  return secureUrl(text).href.replace(/\/(\.well-known\/openid-configuration)?$/, '');
}

function redirectUrl(basePath: string): Reader<URL> {
  return (text) => {
    const url = secureUrl(text);
    const expected = `${url.origin}${basePath}/sso/callback`;
    if (url.href === expected) return url;
    throw new Error(`must be ${expected}, with any prefix also in TMINUS_BASE_PATH`);
  };
}

/** `a=x, b=y` is two entries. In `cn=a,dc=b=x`, the last part shows that it is one. */
function pairsIn(entry: string): string[] {
  const parts = entry.split(COMMA);
  return parts.every((part) => part.split('=').length === 2) ? parts : [entry];
}

/** Reads `a=x, b=y`. Semicolons or lines take the place of commas, which LDAP's names contain. */
function mapping<Target>(readTarget: Reader<Target>): Reader<Mapping<Target>> {
  return (text) => {
    const entries = text
      .split(/[;\n]/.test(text) ? /[;\n]/ : COMMA)
      .map((entry) => entry.replace(/[\s,，]+$/, ''))
      .flatMap(pairsIn)
      .map((entry) => entry.trim())
      .filter(Boolean);
    if (entries.length === 0) throw new Error("has no claim's value");
    return entries.map((entry) => {
      const [, value, target] = /^(.+?)\s*=\s*([^=]+)$/.exec(entry) ?? [];
      if (value && target) return [value, readTarget(target)];
      throw new Error(`"${entry}" is not a claim's value, then =, then what it gives`);
    });
  };
}

export function readOidc(environment: Environment, basePath: string): OidcSettings | undefined {
  const get = <T>(name: string, reader: Reader<T>): T | undefined =>
    read(environment, `TMINUS_OIDC_${name}`, reader);
  const need = <T>(name: string, reader: Reader<T>): T => {
    const value = get(name, reader);
    if (value !== undefined) return value;
    throw new StartupError(`TMINUS_OIDC_${name}: is needed for single sign-on`);
  };
  if (!get('ISSUER', String) && !get('CLIENT_ID', String)) return undefined;

  const scopes = get('SCOPES', (text) => text.split(/[\s,]+/).filter(Boolean)) ?? [
    'profile',
    'email',
  ];
  const rolesClaim = get('ROLES_CLAIM', String) ?? 'groups';
  const groups = get('GROUPS', mapping(String));
  return {
    issuer: need('ISSUER', issuerUrl),
    clientId: need('CLIENT_ID', String),
    clientSecret: get('CLIENT_SECRET', String),
    clientAuth: get('CLIENT_AUTH', oneOf('post', 'basic')) ?? 'post',
    redirectUrl: need('REDIRECT_URL', redirectUrl(basePath)),
    scopes: [...new Set(['openid', ...scopes])].join(' '),
    rolesClaim,
    roles: need('ROLES', mapping(oneOf(...OIDC_ROLES))),
    groupsClaim: get('GROUPS_CLAIM', String) ?? (groups && rolesClaim),
    groups,
    sessionMs: get('SESSION', duration('1m', '7d')) ?? durationMs('8h'),
  };
}
