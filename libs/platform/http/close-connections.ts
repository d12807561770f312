import type { Socket } from 'node:net';
import type { FastifyInstance } from 'fastify';

const CHECK_MS = 100;

/**
 * A server that is closing waits for its connections, and no longer times any out. So each is closed
 * as soon as it has no request under way, and the rest after `graceMs`.
 */
export function closeConnectionsOnShutdown(fastify: FastifyInstance, graceMs: number): void {
  const { server } = fastify;
  const sockets = new Set<Socket>();
  server.on('connection', (socket: Socket) => {
    sockets.add(socket.once('close', () => sockets.delete(socket)));
  });

  fastify.addHook('preClose', (done) => {
    const deadline = performance.now() + graceMs;
    const closing = setInterval(() => {
      server.closeIdleConnections();
      const isOver = performance.now() > deadline;
      // Browsers open connections ahead of need, and Node does not count those as idle.
      for (const socket of sockets) if (isOver || socket.bytesRead === 0) socket.destroy();
    }, CHECK_MS).unref();
    server.once('close', () => clearInterval(closing));
    done();
  });
}
