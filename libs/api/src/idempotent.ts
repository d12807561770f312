import { createHash } from 'node:crypto';
import {
  applyDecorators,
  type CallHandler,
  type ExecutionContext,
  Injectable,
  type NestInterceptor,
  UnprocessableEntityException,
  UseInterceptors,
} from '@nestjs/common';
import { ApiHeader } from '@nestjs/swagger';
import type { FastifyReply } from 'fastify';
import { from, lastValueFrom, type Observable } from 'rxjs';
import { Database } from '#database';
import { parseExact, stringifyJson } from '#json';
import type { CallerRequest } from './caller';
import { InputError } from './input-error';

const MAX_KEY_LENGTH = 255;

/** A concurrent request with the same key waits here until the first one commits or rolls back. */
const RESERVE = `
  INSERT INTO tminus.idempotent_requests AS request (id, fingerprint, expires_at)
  VALUES ($1, $2, statement_timestamp() + interval '24 hours')
  ON CONFLICT (id) DO UPDATE
    SET fingerprint = excluded.fingerprint, expires_at = excluded.expires_at
    WHERE request.expires_at < statement_timestamp()
  RETURNING id`;

function digest(subject: readonly unknown[], body?: Buffer): string {
  return createHash('sha256')
    .update(JSON.stringify(subject))
    .update(body ?? '')
    .digest('base64url');
}

@Injectable()
class IdempotencyInterceptor implements NestInterceptor {
  constructor(private readonly database: Database) {}

  intercept(context: ExecutionContext, next: CallHandler<unknown>): Observable<unknown> {
    const request = context.switchToHttp().getRequest<CallerRequest>();
    const key = request.headers['idempotency-key'];
    if (!key) return next.handle();
    if (key.length > MAX_KEY_LENGTH) {
      throw new InputError('Idempotency-Key', `must have at most ${MAX_KEY_LENGTH} characters`);
    }
    const id = digest([request.caller?.id, key]);
    const fingerprint = digest([request.method, request.url], request.body as Buffer | undefined);
    const reply = context.switchToHttp().getResponse<FastifyReply>();

    return from(
      this.database.transaction(async () => {
        const reserved = await this.database.query(RESERVE, [id, fingerprint]);
        if (reserved.length === 0) return this.replay(id, fingerprint, reply);
        const answer = await lastValueFrom(next.handle());
        await this.database.prisma.idempotentRequest.update({
          where: { id },
          data: { status: reply.statusCode, answer: stringifyJson(answer) },
          select: { id: true },
        });
        return answer;
      }),
    );
  }

  private async replay(id: string, fingerprint: string, reply: FastifyReply): Promise<unknown> {
    const first = await this.database.prisma.idempotentRequest.findUniqueOrThrow({ where: { id } });
    if (first.fingerprint !== fingerprint) {
      throw new UnprocessableEntityException('Idempotency-Key: was used for a different request');
    }
    reply.status(first.status ?? 200).header('idempotent-replayed', 'true');
    return parseExact(first.answer ?? 'null');
  }
}

/**
 * Lets a caller repeat the request safely. With an `Idempotency-Key` the route runs in one
 * transaction with the record of its answer, so the answer must hold no secret.
 */
export function Idempotent(): MethodDecorator {
  return applyDecorators(
    UseInterceptors(IdempotencyInterceptor),
    ApiHeader({
      name: 'Idempotency-Key',
      required: false,
      description: 'For 24 hours, repeating the request with this key gives the first answer.',
    }),
  );
}
