import {
  type CanActivate,
  type ExecutionContext,
  ForbiddenException,
  Injectable,
  UnauthorizedException,
} from '@nestjs/common';
import { Reflector } from '@nestjs/core';
import { Allow, type CallerRequest, type Permission } from '#api';
import type { Role } from '#database';
import { ApiKeys } from './api-keys';

const PERMISSIONS: Record<Role, readonly Permission[]> = {
  admin: ['read', 'operate', 'claim', 'administer'],
  operator: ['read', 'operate'],
  viewer: ['read'],
  worker: ['claim'],
};

/** Stands before every route. A route that declares no permission is closed. */
@Injectable()
export class AccessGuard implements CanActivate {
  constructor(
    private readonly reflector: Reflector,
    private readonly keys: ApiKeys,
  ) {}

  async canActivate(context: ExecutionContext): Promise<boolean> {
    const needed = this.reflector.getAllAndOverride<Permission | undefined>(Allow, [
      context.getHandler(),
      context.getClass(),
    ]);
    if (needed === 'anyone') return true;

    const request = context.switchToHttp().getRequest<CallerRequest>();
    const key = /^bearer +(.+)$/i.exec(request.headers.authorization ?? '')?.[1];
    if (!key) throw new UnauthorizedException('Authorization: send "Bearer" and an API key');
    request.caller = await this.keys.callerWith(key);
    if (!request.caller) throw new UnauthorizedException('Authorization: the API key is not valid');

    const { role } = request.caller;
    if (needed && PERMISSIONS[role].includes(needed)) return true;
    throw new ForbiddenException(`The role ${role} may not do this`);
  }
}
