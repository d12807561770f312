import type { DynamicModule } from '@nestjs/common';
import { NestFactory } from '@nestjs/core';
import { FastifyAdapter, type NestFastifyApplication } from '@nestjs/platform-fastify';
import type { FastifyError, FastifyReply, FastifyRequest } from 'fastify';
import { SECURITY_HEADERS } from '#features/access';
import { carryRequestTraces } from '#features/tracing';
import {
  closeConnectionsOnShutdown,
  InputPipe,
  ProblemFilter,
  readBodies,
  serializeResponse,
} from '#platform/http';
import { Clock, TestClock } from '#platform/database';
import type { Settings } from '#platform/settings';

/** A key of 255 characters, each of them percent-encoded from three bytes, with room to spare. */
const MAX_PATH_SEGMENT = 4000;
/** Even with no grace period, the long polls that a shutdown ends get their responses. */
const LAST_RESPONSES_MS = 1000;

/** The REST API of `root`, with nothing started yet. */
export async function createApi(
  root: DynamicModule,
  settings: Settings,
): Promise<NestFastifyApplication> {
  const app = await NestFactory.create<NestFastifyApplication>(root, createHttpAdapter(settings), {
    abortOnError: false,
    bodyParser: false,
  });
  setUpHttp(app, settings);
  return app;
}

function createHttpAdapter({ trustedProxies, basePath }: Settings): FastifyAdapter {
  const problems = new ProblemFilter();
  return new FastifyAdapter({
    // tminus has no Express-style middleware.
    skipMiddie: true,
    trustProxy: trustedProxies.length > 0 && trustedProxies,
    rewriteUrl: ({ url = '/' }) => withoutPrefix(url, basePath),
    requestTimeout: 60_000,
    routerOptions: { maxParamLength: MAX_PATH_SEGMENT, ignoreTrailingSlash: true },
    frameworkErrors: (error: FastifyError, _request: FastifyRequest, reply: FastifyReply) =>
      problems.send(error, reply),
  });
}

/** Some proxies take the prefix off and some leave it, so routes answer both with and without it. */
function withoutPrefix(url: string, prefix: string): string {
  if (!url.startsWith(prefix)) return url;
  const rest = url.slice(prefix.length);
  if (rest.startsWith('/')) return rest;
  return rest === '' || rest.startsWith('?') ? `/${rest}` : url;
}

function setUpHttp(app: NestFastifyApplication, { shutdownGraceMs }: Settings): void {
  const fastify = app.getHttpAdapter().getInstance();
  fastify.addHook('onRequest', (_request, reply, done) => {
    reply.headers(SECURITY_HEADERS);
    done();
  });
  readBodies(fastify);
  carryRequestTraces(fastify);
  const clock = app.get(Clock);
  if (clock instanceof TestClock) {
    fastify.addHook('onRequest', async ({ url }) => {
      // Health checks must answer without the database.
      if (!url.startsWith('/health/')) await clock.refresh();
    });
  }
  closeConnectionsOnShutdown(fastify, Math.max(shutdownGraceMs, LAST_RESPONSES_MS));
  fastify.setReplySerializer(serializeResponse);
  app.useGlobalPipes(new InputPipe());
  app.useGlobalFilters(new ProblemFilter());
}
