import { createParamDecorator, type ExecutionContext } from '@nestjs/common';
import { Reflector } from '@nestjs/core';
import type { FastifyRequest } from 'fastify';
import type { Role } from '#database';

/** The ids of the groups that a caller may see and change, or null for all of them. */
export type Scope = readonly number[] | null;

export interface Caller {
  /** Never changes, and is never given to another caller. */
  id: string;
  name: string;
  role: Role;
  scope: Scope;
}

export type CallerRequest = FastifyRequest & { caller?: Caller };

export type Permission = 'anyone' | 'read' | 'operate' | 'claim' | 'administer';

/** Opens a route to the roles that have this permission. A route without it is closed to all. */
export const Allow = Reflector.createDecorator<Permission>();

export const CurrentCaller = createParamDecorator(
  (_data: unknown, context: ExecutionContext) =>
    context.switchToHttp().getRequest<CallerRequest>().caller,
);
