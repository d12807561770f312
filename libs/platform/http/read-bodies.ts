import { ServiceUnavailableException } from '@nestjs/common';
import type { FastifyInstance, FastifyReply, FastifyRequest } from 'fastify';
import getRawBody from 'raw-body';
import { ByteBudget } from '#platform/runtime';
import { MAX_BODY_BYTES } from './input.pipe';

const METHODS_WITH_BODY = ['POST', 'PUT', 'PATCH', 'DELETE'];

/** A body up to this size never waits. */
const SMALL_BYTES = 64 * 1024;
const LONGEST_WAIT_MS = 20_000;

function declaredBytes({ headers }: FastifyRequest): number {
  const bytes = headers['transfer-encoding'] ? Infinity : Number(headers['content-length'] ?? 0);
  return Math.min(bytes, MAX_BODY_BYTES);
}

/** The share lasts until the response has gone out, or until the result is called. */
function waitForRoom(budget: ByteBudget, bytes: number, reply: FastifyReply): Promise<() => void> {
  return new Promise((resolve, reject) => {
    const timer = setTimeout(() => {
      giveBack();
      reject(
        new ServiceUnavailableException('Too many large requests are under way; try again shortly'),
      );
    }, LONGEST_WAIT_MS).unref();
    const giveBack = budget.take(bytes, () => {
      clearTimeout(timer);
      resolve(giveBack);
    });
    reply.raw.once('close', giveBack);
  });
}

async function receive({ raw, headers }: FastifyRequest, reply: FastifyReply): Promise<Buffer> {
  try {
    return await getRawBody(raw, { limit: MAX_BODY_BYTES, length: headers['content-length'] });
  } catch (error) {
    // The rest is thrown away, so that a client that is still sending gets to read the refusal.
    raw.resume();
    reply.header('connection', 'close');
    throw error;
  }
}

/**
 * Keeps each body as bytes, whatever its Content-Type, and makes large requests take turns. A body
 * costs its own size while it arrives, and about ten times that while it is worked on. Each stage has
 * a budget, so a slow upload does not hold up the work.
 */
export function readBodies(fastify: FastifyInstance): void {
  const arriving = new ByteBudget(2 * MAX_BODY_BYTES);
  const working = new ByteBudget(MAX_BODY_BYTES);

  // Fastify's own reader calls `AsyncResource.bind`, which keeps each request in memory until the
  // next full garbage collection. That slows single creates by a tenth or more.
  fastify.removeAllContentTypeParsers();
  for (const method of METHODS_WITH_BODY) {
    fastify.addHttpMethod(method, { hasBody: false, overrideExisting: true });
  }

  fastify.addHook('onRequest', async (request, reply) => {
    const bytes = declaredBytes(request);
    if (bytes === 0 || !METHODS_WITH_BODY.includes(request.method)) return;
    const giveBack = bytes > SMALL_BYTES ? await waitForRoom(arriving, bytes, reply) : undefined;
    const body = await receive(request, reply);
    request.body = body;
    if (body.length > SMALL_BYTES) await waitForRoom(working, body.length, reply);
    // A body that came in chunks may have turned out to be small.
    else giveBack?.();
  });
}
