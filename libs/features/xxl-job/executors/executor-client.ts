import { Injectable } from '@nestjs/common';
import { DeliveryError, type HttpResponse, InternalHttp } from '#features/delivery';
import { storable } from '#platform/json';
import { describeError } from '#platform/runtime';
import { Settings } from '#platform/settings';
import { FAILURE, TOKEN_HEADER } from '../protocol/envelope';

export type Operation = 'run' | 'beat' | 'idleBeat' | 'kill' | 'log';

export interface Reply {
  /**
   * `answered`: with an envelope. `rejected`: with something else. `unreachable`: the request never
   * arrived. `silent`: it may have arrived, but no answer came.
   */
  kind: 'answered' | 'rejected' | 'unreachable' | 'silent';
  code: number;
  msg: string | null;
  content?: unknown;
}

const MAX_MESSAGE_LENGTH = 15_000;
/** Longer than connecting may take, so that a host that is down is told from one that is slow. */
const LONG_TIMEOUT_MS = 15_000;
const TIMEOUT_MS = 5000;
/** A run's output comes in one answer. */
const MAX_RESPONSE_BYTES = 16 * 1024 * 1024;
const NEVER_SENT =
  /^(ECONNREFUSED|EHOSTUNREACH|ENETUNREACH|ENOTFOUND|EAI_AGAIN|UND_ERR_CONNECT_TIMEOUT)$/;

/** What an executor said, as text that can be stored. */
export function messageOf(value: unknown): string | null {
  if (value === undefined || value === null) return null;
  return storable(typeof value === 'string' ? value : JSON.stringify(value), MAX_MESSAGE_LENGTH);
}

function replyTo({ status, text }: HttpResponse): Reply {
  // A gateway that gave up may have passed the request on, and so may a server that broke off.
  const kind = [200, 502, 504].includes(status) ? 'silent' : 'rejected';
  const unreadable: Reply = { kind, code: FAILURE, msg: `HTTP ${status} without a result code` };
  try {
    const { code, msg, content, data } = JSON.parse(text) as Record<string, unknown>;
    if (typeof code !== 'number' || code !== (code | 0)) return unreadable;
    return { kind: 'answered', code, msg: messageOf(msg), content: content ?? data };
  } catch {
    return unreadable;
  }
}

/** Calls executors, with the access token. */
@Injectable()
export class ExecutorClient {
  constructor(
    private readonly http: InternalHttp,
    private readonly settings: Settings,
  ) {}

  /** Never throws: whatever goes wrong is a reply with the code of a failure. */
  call(address: string, operation: Operation, body: object): Promise<Reply> {
    return this.send(address, operation, body, operation === 'run' ? LONG_TIMEOUT_MS : TIMEOUT_MS);
  }

  /** Whether a request arrives. What comes back does not matter, since some executors lack /beat. */
  async canReach(address: string): Promise<boolean> {
    return (await this.send(address, 'beat', {}, LONG_TIMEOUT_MS)).kind !== 'unreachable';
  }

  private async send(
    address: string,
    operation: Operation,
    body: object,
    timeoutMs: number,
  ): Promise<Reply> {
    try {
      const response = await this.http.request({
        url: new URL(address.replace(/\/?$/, `/${operation}`)),
        headers: {
          'content-type': 'application/json;charset=UTF-8',
          [TOKEN_HEADER]: this.settings.xxlAccessToken ?? '',
        },
        body: JSON.stringify(body),
        signal: AbortSignal.timeout(timeoutMs),
        maxBytes: MAX_RESPONSE_BYTES,
      });
      return replyTo(response);
    } catch (error) {
      const wasNeverSent =
        error instanceof DeliveryError && (error.final || NEVER_SENT.test(error.code ?? ''));
      return {
        kind: wasNeverSent ? 'unreachable' : 'silent',
        code: FAILURE,
        msg: describeError(error),
      };
    }
  }
}
