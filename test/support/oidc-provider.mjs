// A real OpenID provider, for behind a proxy. At its login page you type the claims that you want.
import { generateKeyPairSync } from 'node:crypto';
import { createServer } from 'node:http';
import { text } from 'node:stream/consumers';
import Provider from 'oidc-provider';

const { port, issuer, client } = JSON.parse(process.argv[2]);
// Exporting the key afterwards can deadlock Node 20, if a garbage collection falls into the export.
const { privateKey } = generateKeyPairSync('rsa', {
  modulusLength: 2048,
  privateKeyEncoding: { format: 'jwk' },
});
const accounts = new Map();

const provider = new Provider(issuer, {
  clients: [client],
  jwks: { keys: [privateKey] },
  cookies: { keys: ['a key for tests'] },
  claims: { profile: ['preferred_username', 'groups'], email: ['email', 'email_verified'] },
  pkce: { required: () => true },
  findAccount: (_context, accountId) => ({ accountId, claims: () => accounts.get(accountId) }),
  // The built-in pages load fonts from the internet.
  features: { devInteractions: { enabled: false } },
  renderError: (context, problem) => void (context.body = problem),
});
provider.proxy = true;

async function interact(request, response) {
  if (request.method === 'GET') {
    response.setHeader('content-type', 'text/html');
    return response.end('<form method="post"><input name="claims"></form>');
  }
  const claims = JSON.parse(new URLSearchParams(await text(request)).get('claims'));
  if (!claims) return provider.interactionFinished(request, response, { error: 'access_denied' });
  accounts.set(claims.sub, claims);
  const grant = new provider.Grant({ accountId: claims.sub, clientId: client.client_id });
  grant.addOIDCScope('openid profile email');
  const result = { login: { accountId: claims.sub }, consent: { grantId: await grant.save() } };
  return provider.interactionFinished(request, response, result);
}

const serve = provider.callback();
createServer((request, response) =>
  (request.url.startsWith('/interaction/') ? interact : serve)(request, response),
).listen(port, '127.0.0.1', () => console.log('The provider is listening'));
