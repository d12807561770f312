import { STATUS_CODES } from 'node:http';
import {
  type ArgumentsHost,
  Catch,
  type ExceptionFilter,
  HttpException,
  Logger,
} from '@nestjs/common';
import type { FastifyReply } from 'fastify';
import { isDatabaseOutage, isLockTimeout } from '#platform/database';
import { storable } from '#platform/json';
import { describeError } from '#platform/runtime';
import { ScheduleError } from '#schedule';
import { InputError, RowErrors, type RowFault } from './input-error';
import { MAX_BODY_BYTES } from './input.pipe';
import { codeAndParams, Coded, coded, type ProblemCode } from './problems';

const LOCKED =
  'What this request needs is locked by another open transaction; try again when that has ended';

interface Problem {
  status: number;
  detail: string;
  code: ProblemCode;
  params: object;
  field?: string;
  errors?: RowFault[];
}

const CODE_BY_STATUS: Partial<Record<number, ProblemCode>> = {
  401: 'unauthorized',
  403: 'forbidden',
  404: 'notFound',
  409: 'conflict',
  410: 'notFound',
  502: 'unavailable',
  503: 'unavailable',
};

/** Responds to every error with an RFC 9457 problem document. */
@Catch()
export class ProblemFilter implements ExceptionFilter {
  private readonly logger = new Logger(ProblemFilter.name);

  catch(error: unknown, host: ArgumentsHost): void {
    this.send(error, host.switchToHttp().getResponse<FastifyReply>());
  }

  send(error: unknown, reply: FastifyReply): void {
    const { status, ...problem } = this.problemFor(error);
    if (status === 401) reply.header('www-authenticate', 'Bearer');
    if (status === 503) reply.header('retry-after', '1');
    const { retryAfterSeconds } = (error ?? {}) as { retryAfterSeconds?: number };
    if (retryAfterSeconds) reply.header('retry-after', retryAfterSeconds);
    const title = STATUS_CODES[status];
    void reply
      .status(status)
      .type('application/problem+json')
      .send(JSON.stringify({ type: 'about:blank', title, status, ...problem }));
  }

  problemFor(error: unknown): Problem {
    const problem = problemOf(error);
    if (problem) return problem;
    if (isLockTimeout(error)) return plainProblem(503, LOCKED);
    if (isDatabaseOutage(error)) {
      return plainProblem(503, 'The database is not available; try again shortly');
    }
    this.logger.error(error);
    return plainProblem(500, 'Something went wrong in tminus; its log has the cause');
  }
}

/** The problem for an error that refuses a request, as opposed to one that nobody expected. */
export function problemOf(error: unknown): Problem | undefined {
  if (error instanceof InputError || error instanceof ScheduleError) {
    return codedProblem(400, coded(error.cause, error.field));
  }
  if (error instanceof RowErrors) {
    const { message, faults: errors } = error;
    return { ...plainProblem(400, storable(message, 2000)), field: errors[0]?.field, errors };
  }
  const status = statusOf(error);
  if (status === 413) {
    const maxMiB = MAX_BODY_BYTES >> 20;
    const message = `body: is larger than the limit of ${maxMiB} MiB`;
    return codedProblem(status, coded({ code: 'tooLarge', maxMiB, message }));
  }
  if (status === undefined) return undefined;
  const response = error instanceof HttpException && error.getResponse();
  if (response instanceof Coded) return codedProblem(status, response);
  return plainProblem(status, describeError(error));
}

function codedProblem(status: number, { cause, field, message }: Coded): Problem {
  return { status, detail: storable(message, 2000), ...codeAndParams(cause), field };
}

function plainProblem(status: number, detail: string): Problem {
  const code = CODE_BY_STATUS[status] ?? (status < 500 ? 'invalid' : 'internal');
  return { status, detail, code, params: {} };
}

/** The status that Nest, Fastify or the reader of bodies has chosen for an error, if it refused the request. */
function statusOf(error: unknown): number | undefined {
  if (error instanceof HttpException) return error.getStatus();
  const { statusCode } = (error ?? {}) as { statusCode?: number };
  return statusCode !== undefined && statusCode < 500 ? statusCode : undefined;
}
