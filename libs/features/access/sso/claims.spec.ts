import { Settings } from '#platform/settings';
import { describeClaim, groupsOf, nameOf, roleOf } from './claims';

const settings = (more = {}) =>
  new Settings({
    TMINUS_OIDC_ISSUER: 'https://id.example.com',
    TMINUS_OIDC_CLIENT_ID: 'tminus',
    TMINUS_OIDC_REDIRECT_URL: 'https://jobs.example.com/sso/callback',
    TMINUS_OIDC_ROLES: 'All Staff = Viewer, leads=admin, ada@example.com=operator,',
    ...more,
  }).oidc;
const claims = (more) => ({ iss: 'https://id.example.com', sub: '7', ...more });

it.each([
  ['groups', {}, undefined],
  ['groups', { groups: ['admin', 'lead', { leads: true }] }, undefined],
  ['groups', { groups: 'All Staff' }, 'viewer'],
  ['groups', { groups: ['All Staff', 'leads'] }, 'admin'],
  ['realm_access.roles', { realm_access: { roles: ['leads'] } }, 'admin'],
  ['realm_access.roles', { realm_access: null }, undefined],
  ['https://example.com/roles', { 'https://example.com/roles': ['leads'] }, 'admin'],
  ['email', { email: 'ada@example.com', email_verified: true }, 'operator'],
  ['email', { email: 'ada@example.com' }, undefined],
])('reads the claim %s of %j as the role %s', (claim, given, role) => {
  expect(roleOf(claims(given), settings({ TMINUS_OIDC_ROLES_CLAIM: claim }))).toBe(role);
});

it.each([
  [{}, null],
  [{ TMINUS_OIDC_GROUPS: 'a=shop, a=billing, c=*' }, ['shop', 'billing']],
  [{ TMINUS_OIDC_GROUPS: 'a=shop,\na=billing' }, ['shop', 'billing']],
  [{ TMINUS_OIDC_GROUPS: 'a=shop, a=billing;' }, ['shop', 'billing']],
  [{ TMINUS_OIDC_GROUPS: 'cn=b,dc=example=shop;' }, ['shop']],
  [{ TMINUS_OIDC_GROUPS: 'a=*' }, null],
  [{ TMINUS_OIDC_GROUPS_CLAIM: 'tenant' }, ['*']],
  [{ TMINUS_OIDC_GROUPS_CLAIM: 'absent' }, []],
])('with %j gives the groups %j', (more, groups) => {
  const given = claims({ groups: ['a', 'cn=b,dc=example'], tenant: '*' });

  expect(groupsOf(given, settings(more))).toEqual(groups);
});

it.each(['', '/', '/.well-known/openid-configuration'])(
  'reads an issuer that ends in "%s"',
  (end) => {
    const issuer = 'https://id.example.com/realms/staff';

    expect(settings({ TMINUS_OIDC_ISSUER: issuer + end }).issuer).toBe(issuer);
  },
);

it.each([
  ['groups', { groups: ['staff', 42] }, 'holds ["staff",42]'],
  ['realm_access', { realm_access: { roles: ['leads'] } }, 'holds {"roles":["leads"]}'],
  ['groups', { roles: ['leads'] }, 'is not among those sent (iss, sub, roles)'],
  ['email', { email: 'a@b.example' }, 'holds "a@b.example", but email_verified is not true'],
])('tells the log that the claim %s of %j %s', (claim, given, text) => {
  expect(describeClaim(claims(given), claim)).toBe(text);
});

it('takes the first name that a user may have', () => {
  expect(nameOf(claims({ preferred_username: 'Ada L', email: 'A@b.example' }))).toBe('a@b.example');
  expect(nameOf(claims({ sub: 'auth0|7' }))).toBe('user');
});

it.each([
  ['TMINUS_OIDC_ISSUER', 'http://id.example.com', 'must be a URL that starts with https://'],
  ['TMINUS_OIDC_ISSUER', '', 'is needed'],
  ['TMINUS_OIDC_ROLES', '', 'is needed'],
  ['TMINUS_OIDC_ROLES', ',', "has no claim's value"],
  ['TMINUS_OIDC_ROLES', 'leads', '"leads" is not'],
  ['TMINUS_OIDC_ROLES', 'leads=root', '"root" is not one of admin, operator, viewer'],
  ['TMINUS_OIDC_REDIRECT_URL', 'https://a.example', 'must be https://a.example/sso/callback'],
])('refuses %s=%s', (name, value, cause) => {
  expect(() => settings({ [name]: value })).toThrow(`${name}: ${cause}`);
});
