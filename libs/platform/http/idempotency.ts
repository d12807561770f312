import { createHash } from 'node:crypto';
import {
  GoneException,
  Injectable,
  ServiceUnavailableException,
  UnprocessableEntityException,
} from '@nestjs/common';
import type { FastifyReply } from 'fastify';
import { Database, isLockTimeout } from '#platform/database';
import { parseExact, stringifyJson } from '#platform/json';
import type { CallerRequest } from './caller';
import { isId } from './fields';
import { InputError } from './input-error';
import { coded } from './problems';

const MAX_KEY_LENGTH = 255;
/** How long a repeat waits for a first request that is still under way. */
const LONGEST_WAIT_MS = 14_000;

/** Hashes of the caller with its key, and of the request. */
export interface RequestKey {
  id: string;
  fingerprint: string;
}

class KeyInUse extends ServiceUnavailableException {
  constructor() {
    super('Idempotency-Key: the first request with this key is still under way');
  }
}

/** A concurrent request with the same key waits here until the first one commits or rolls back. */
const RESERVE = `
  INSERT INTO tminus.idempotent_requests AS request (id, fingerprint, expires_at)
  VALUES ($1, $2, tminus.now() + interval '24 hours')
  ON CONFLICT (id) DO UPDATE
    SET fingerprint = excluded.fingerprint, expires_at = excluded.expires_at
    WHERE request.expires_at < tminus.now()
  RETURNING id`;

const REMEMBER = `
  UPDATE tminus.idempotent_requests
  SET status = $2::integer, answer = $3::text, job_ids = $4::bigint[], run_id = NULL WHERE id = $1`;

/** The response to a bulk request is a megabyte or more, so the text that is stored is also sent. */
const responseTexts = new WeakMap<object, string>();

export function serializeResponse(body: unknown): string {
  return responseTexts.get(body as object) ?? stringifyJson(body);
}

function digest(subject: readonly unknown[], body?: Buffer): string {
  return createHash('sha256')
    .update(JSON.stringify(subject))
    .update(body ?? '')
    .digest('base64url');
}

function keyOf(request: CallerRequest): RequestKey | undefined {
  const key = request.headers['idempotency-key'];
  if (!key) return undefined;
  if (key.length > MAX_KEY_LENGTH) {
    throw new InputError('Idempotency-Key', `must have at most ${MAX_KEY_LENGTH} characters`);
  }
  return {
    id: digest([request.caller?.id, key]),
    fingerprint: digest([request.method, request.url], request.body as Buffer | undefined),
  };
}

/** A payload is shown by a job, by a run, which names its job, or by a list of either. */
function jobsShownIn(response: unknown): string[] {
  const { items, payload, id, jobId = id } = (response ?? {}) as Record<string, unknown>;
  if (Array.isArray(items)) return items.flatMap(jobsShownIn);
  return payload !== undefined && typeof jobId === 'string' && isId(jobId) ? [jobId] : [];
}

/** Keeps the responses to requests that have an `Idempotency-Key`. */
@Injectable()
export class Idempotency {
  constructor(private readonly database: Database) {}

  /**
   * Responds with `work`, unless this request repeats an earlier one. With a key, `work` runs in one
   * transaction with the record of its response, which must hold no secret.
   *
   * `createWithReceipt` may spare that transaction, by storing a job and the record in one statement.
   * It gives undefined if it has stored nothing.
   */
  async once<Body>(
    reply: FastifyReply,
    work: () => Promise<Body>,
    createWithReceipt?: (key: RequestKey) => Promise<Body | undefined>,
  ): Promise<Body> {
    const key = keyOf(reply.request);
    if (!key) return work();
    const created = await createWithReceipt?.(key);
    if (created) return created;

    for (const deadline = performance.now() + LONGEST_WAIT_MS; ;) {
      try {
        return await this.database.transaction(async () =>
          (await this.reserve(key))
            ? this.remember(key, await work(), reply)
            : ((await this.replay(key, reply)) as Body),
        );
      } catch (error) {
        if (!(error instanceof KeyInUse) || performance.now() > deadline) throw error;
      }
    }
  }

  private async reserve({ id, fingerprint }: RequestKey): Promise<boolean> {
    try {
      return (await this.database.query(RESERVE, [id, fingerprint])).length > 0;
    } catch (error) {
      throw isLockTimeout(error) ? new KeyInUse() : error;
    }
  }

  private async remember<Body>({ id }: RequestKey, body: Body, reply: FastifyReply): Promise<Body> {
    const answer = stringifyJson(body);
    if (body instanceof Object) responseTexts.set(body, answer);
    await this.database.query(REMEMBER, [id, reply.statusCode, answer, jobsShownIn(body)]);
    return body;
  }

  private async replay({ id, fingerprint }: RequestKey, reply: FastifyReply): Promise<unknown> {
    const first = await this.database.prisma.idempotentRequest.findUniqueOrThrow({ where: { id } });
    if (first.fingerprint !== fingerprint) {
      // A caller whose first response was lost learns here what that request made.
      const { version } = (JSON.parse(first.answer ?? '{}') ?? {}) as { version?: number };
      const jobId = first.jobIds[0]?.toString();
      const message = 'Idempotency-Key: was used for a different request';
      throw new UnprocessableEntityException(coded({ code: 'keyReused', jobId, version, message }));
    }
    if (first.answer === null) {
      throw new GoneException(
        'Idempotency-Key: the request was carried out, and its data has since been erased',
      );
    }
    reply.status(first.status ?? 201).header('idempotent-replayed', 'true');
    const body = parseExact(first.answer);
    if (first.status !== null) return body;
    // A receipt was written before its job and run had their ids.
    return {
      ...(body as object),
      id: String(first.jobIds[0]),
      runId: first.runId?.toString() ?? null,
    };
  }
}
