import {
  type CallHandler,
  type ExecutionContext,
  Injectable,
  type NestInterceptor,
} from '@nestjs/common';
import { Reflector } from '@nestjs/core';
import type { FastifyReply } from 'fastify';
import { from, lastValueFrom, type Observable } from 'rxjs';
import type { Caller, CallerRequest } from '#api';
import { Database } from '#database';
import { isRead, permissionFor } from '../http/access.guard';
import { AuditTrail } from './audit-trail';
import { routeChanges } from './route-changes';

/** Marks a route that calls `AuditTrail` itself, because its answer does not say what it changed. */
export const AuditsItself = Reflector.createDecorator<undefined, true>({ transform: () => true });

/** Records each write that needs `operate` or `administer`, in one transaction with the write. */
@Injectable()
export class AuditInterceptor implements NestInterceptor {
  constructor(
    private readonly reflector: Reflector,
    private readonly database: Database,
    private readonly audit: AuditTrail,
  ) {}

  intercept(context: ExecutionContext, next: CallHandler<unknown>): Observable<unknown> {
    const request = context.switchToHttp().getRequest<CallerRequest>();
    if (isRead(request) || !this.applies(context)) return next.handle();
    const reply = context.switchToHttp().getResponse<FastifyReply>();
    return from(
      this.database.transaction(async () => {
        const answer = await lastValueFrom(next.handle());
        await this.audit.record(request.caller as Caller, ...routeChanges(answer, reply));
        return answer;
      }),
    );
  }

  private applies(context: ExecutionContext): boolean {
    if (this.reflector.get<boolean | undefined>(AuditsItself, context.getHandler())) return false;
    const permission = permissionFor(this.reflector, context);
    return permission === 'operate' || permission === 'administer';
  }
}
