import { type ArgumentsHost, Catch, type ExceptionFilter } from '@nestjs/common';
import type { FastifyReply } from 'fastify';
import { ProblemFilter } from '#api';
import { failure } from '../protocol/envelope';
import { CONTEXT_PATH } from '../protocol/vocabulary';
import { NotLoggedIn, SwitchedOff } from './guards';

/** Answers errors as xxl-job's clients expect: with HTTP 200 and code 500. */
@Catch()
export class EnvelopeFilter implements ExceptionFilter {
  private readonly problems = new ProblemFilter();

  catch(error: unknown, host: ArgumentsHost): void {
    const reply = host.switchToHttp().getResponse<FastifyReply>();
    if (error instanceof SwitchedOff) this.problems.send(error, reply);
    else if (error instanceof NotLoggedIn) void reply.redirect(`/${CONTEXT_PATH}/toLogin`, 302);
    else void reply.status(200).send(failure(this.problems.problemFor(error).detail));
  }
}
