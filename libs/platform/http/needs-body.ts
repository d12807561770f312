import { UseInterceptors } from '@nestjs/common';
import type { FastifyRequest } from 'fastify';
import { InputError } from './input-error';

/** For a route where `{}` clears everything. An empty body is more likely a file that was not written. */
export function NeedsBody(): MethodDecorator {
  return UseInterceptors({
    intercept(context, next) {
      const { body } = context.switchToHttp().getRequest<FastifyRequest<{ Body?: Buffer }>>();
      if (!body?.length) throw new InputError('body', 'is empty; to clear everything, send {}');
      return next.handle();
    },
  });
}
