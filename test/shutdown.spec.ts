import { once } from 'node:events';
import { connect } from 'node:net';
import { text } from 'node:stream/consumers';
import { API_KEY, useCluster } from './support';

const cluster = useCluster();
const BODY = '{"handler":"work"}';
const HEAD = `POST /api/v1/jobs HTTP/1.1\r\nHost: tminus\r\nAuthorization: Bearer ${API_KEY}\r\nContent-Length: ${BODY.length}\r\n\r\n`;

/** An admin, with a connection for each text that has sent just that. */
async function adminWith(grace: string, ...sent: string[]) {
  const api = await cluster.host('admin', { TMINUS_SHUTDOWN_GRACE: grace });
  const sockets = sent.map(() => connect(Number(new URL(api.url).port), '127.0.0.1'));
  await Promise.all(sockets.map((socket) => once(socket, 'connect')));
  for (const [index, socket] of sockets.entries()) socket.write(sent[index]);
  // By this answer the admin has read what came before it.
  await api.get('/session');
  return sockets;
}

it('closes a connection that has sent nothing, and lets a request finish', async () => {
  const [silent, busy] = await adminWith('1h', '', HEAD);
  const stopped = cluster.stopHosted();

  expect(await text(silent)).toBe('');
  busy.write(BODY);

  expect(await text(busy)).toMatch(/^HTTP\/1.1 201 /);
  await stopped;
});

it('cuts off the requests that are still arriving after the grace period', async () => {
  const sockets = await adminWith('0s', 'GET / HTTP/1.1\r\n', `${HEAD}{`);

  await cluster.stopHosted();

  expect(await Promise.all(sockets.map((socket) => text(socket)))).toEqual(['', '']);
});
