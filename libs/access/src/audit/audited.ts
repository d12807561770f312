import {
  type CallHandler,
  type ExecutionContext,
  Injectable,
  type NestInterceptor,
  type Type,
  UseInterceptors,
} from '@nestjs/common';
import { MetadataScanner, Reflector } from '@nestjs/core';
import type { FastifyReply } from 'fastify';
import { from, lastValueFrom, type Observable } from 'rxjs';
import { Allow, type Caller, type CallerRequest } from '#api';
import { Database } from '#database';
import { isRead } from '../http/access.guard';
import { AuditTrail } from './audit-trail';
import { routeChanges } from './route-changes';

/** Marks a route that calls `AuditTrail` itself, because its answer does not say what it changed. */
export const AuditsItself = Reflector.createDecorator<undefined, true>({ transform: () => true });

@Injectable()
class AuditInterceptor implements NestInterceptor {
  constructor(
    private readonly database: Database,
    private readonly audit: AuditTrail,
  ) {}

  intercept(context: ExecutionContext, next: CallHandler<unknown>): Observable<unknown> {
    const request = context.switchToHttp().getRequest<CallerRequest>();
    if (isRead(request)) return next.handle();
    const reply = context.switchToHttp().getResponse<FastifyReply>();
    return from(
      this.database.transaction(async () => {
        const answer = await lastValueFrom(next.handle());
        await this.audit.record(request.caller as Caller, ...routeChanges(answer, reply));
        return answer;
      }),
    );
  }
}

/**
 * Makes a controller record each write that needs `operate` or `administer`, in one transaction with
 * the write. A global interceptor would be simpler, but every route would pay for it, and merely
 * passing through interceptors adds nearly half to the cost of creating a job.
 */
export function audited(controller: Type): Type {
  const reflector = new Reflector();
  const prototype = controller.prototype as object;
  for (const name of new MetadataScanner().getAllMethodNames(prototype)) {
    const method = Object.getOwnPropertyDescriptor(prototype, name) as PropertyDescriptor;
    const route = method.value as () => unknown;
    const permission = reflector.getAllAndOverride(Allow, [route, controller]);
    const isChange = permission === 'operate' || permission === 'administer';
    if (isChange && !reflector.get<true | undefined>(AuditsItself, route)) {
      UseInterceptors(AuditInterceptor)(prototype, name, method);
    }
  }
  return controller;
}
