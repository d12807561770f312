import { randomInt } from 'node:crypto';
import { once } from 'node:events';
import { createServer } from 'node:net';

/** Ports are given in turn, so a new server never gets the address of one that a test has closed. */
let turn = randomInt(1000);

/**
 * A free port for a server that is stopped and started again. It lies below the range that the
 * system hands out and in a range of this test worker's own, so nothing takes it in between.
 */
export async function freePort(): Promise<number> {
  const first = 10_000 + (Number(process.env.VITEST_POOL_ID) % 8) * 1000;
  for (;;) {
    const port = first + (turn++ % 1000);
    const server = createServer().listen(port, '127.0.0.1');
    try {
      await once(server, 'listening');
      await once(server.close(), 'close');
      return port;
    } catch {
      continue;
    }
  }
}
