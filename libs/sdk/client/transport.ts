import { parseForHandler, requestText } from '#platform/json';
import { activeTrace } from '#platform/tracing';
import { type Problem, TminusConnectionError, TminusError } from './errors';
import { pause } from './pause';
import { type Incoming, type Outgoing, type Send, senderFor } from './send';
import type { PutOptions } from './types';

export interface ClientOptions {
  /** Where the admin is served, such as `http://127.0.0.1:8080`. */
  url: string | URL;
  /** Without one, a browser sends its session cookie. */
  apiKey?: string | undefined;
  /** Sent with every request. */
  headers?: Record<string, string>;
  /** How often a request is repeated after a lost connection, 429, 502, 503 or 504; 4 by default. */
  retries?: number;
  /** Of one try; 30 seconds by default. */
  timeoutMs?: number;
  /** Reads answers. By default, an integer that a `number` cannot hold becomes a `bigint`. */
  parseJson?: (text: string) => unknown;
  /** Makes the requests, in place of `node:http` in Node and the global `fetch` elsewhere. */
  fetch?: typeof fetch;
}

export type Method = 'GET' | 'POST' | 'PUT' | 'PATCH' | 'DELETE';

export interface Call extends PutOptions {
  query?: object;
  body?: unknown;
  /** In place of `body`, for what is sent as it is. */
  file?: Blob;
  /** False for a write that ignores `Idempotency-Key` and would take effect a second time. */
  repeatable?: boolean;
  /** How long the server may hold the request on purpose. It is added to the timeout. */
  heldMs?: number;
}

const PASSING_STATUSES = new Set([429, 502, 503, 504]);
/** `setTimeout` fires at once for anything longer. */
const LONGEST_TIMER_MS = 2 ** 31 - 1;
const FIRST_PAUSE_MS = 250;
const LONGEST_PAUSE_MS = 10_000;

/** Makes requests under `/api/v1`. Every try of one write carries the same `Idempotency-Key`. */
export class Transport {
  // Private at run time too, so that logging a client does not print its key.
  readonly #options: ClientOptions;
  readonly #base: URL;
  readonly #send: Send;

  constructor(options: ClientOptions) {
    this.#options = options;
    this.#base = apiBase(String(options.url));
    this.#send = senderFor(options.fetch);
    // The refusal from `Headers` would quote the key.
    if (/[^ -~]/.test(options.apiKey?.trim() ?? '')) {
      throw new TypeError('apiKey: must be printable ASCII characters only');
    }
  }

  async request<T>(method: Method, path: string, call: Call = {}): Promise<T> {
    const url = this.urlOf(path, call.query);
    const body = call.body === undefined ? call.file : requestText(call.body);
    const init = { method, body, headers: this.headersOf(method, call) };
    const retries = call.repeatable === false ? 0 : (this.#options.retries ?? 4);

    for (let tries = 0; ; tries++) {
      const backOffMs = Math.min(FIRST_PAUSE_MS * 2 ** tries, LONGEST_PAUSE_MS);
      let askedMs = 0;
      try {
        const response = await this.send(url, init, call);
        askedMs = Number(response.header('retry-after')) * 1000 || 0;
        return this.read(response) as T;
      } catch (error) {
        if (tries >= retries || !mayPass(error) || askedMs > LONGEST_PAUSE_MS) throw error;
      }
      await pause(Math.max(askedMs, backOffMs * (1 + Math.random() / 4)), call.signal);
    }
  }

  private urlOf(path: string, query: object = {}): URL {
    const url = new URL(`.${path}`, this.#base);
    for (const [name, given] of Object.entries(query) as [string, unknown][]) {
      for (const value of [given ?? []].flat() as (string | number | boolean | Date)[]) {
        url.searchParams.append(name, typeof value === 'object' ? value.toISOString() : `${value}`);
      }
    }
    return url;
  }

  private headersOf(method: Method, call: Call): Headers {
    const headers = new Headers(this.#options.headers);
    const apiKey = this.#options.apiKey?.trim();
    if (apiKey) headers.set('authorization', `Bearer ${apiKey}`);
    if (call.body !== undefined) headers.set('content-type', 'application/json');
    if (call.ifVersion !== undefined) headers.set('if-match', `"${call.ifVersion}"`);
    if (call.ifAbsent) headers.set('if-none-match', '*');
    if (method !== 'GET') {
      headers.set('idempotency-key', encodeURI(call.idempotencyKey ?? randomKey()));
      // An instrumented `fetch` adds its own `traceparent`, and two would make both invalid.
      for (const [name, value] of Object.entries(activeTrace() ?? {}))
        headers.set(`tminus-${name}`, value);
    }
    return headers;
  }

  private async send(url: URL, init: Omit<Outgoing, 'signal'>, call: Call): Promise<Incoming> {
    const { timeoutMs = 30_000 } = this.#options;
    // The timer of `AbortSignal.timeout` cannot be cleared, and a busy client would pile them up.
    const controller = new AbortController();
    const timeout = controller.signal;
    const timer = setTimeout(
      () =>
        controller.abort(
          new DOMException('The operation was aborted due to timeout', 'TimeoutError'),
        ),
      Math.min(timeoutMs + (call.heldMs ?? 0), LONGEST_TIMER_MS),
    );
    const signal = call.signal ? AbortSignal.any([call.signal, timeout]) : timeout;
    try {
      return await this.#send(url, { ...init, signal });
    } catch (error) {
      call.signal?.throwIfAborted();
      throw new TminusConnectionError(url.origin, timeout.aborted ? timeout.reason : error);
    } finally {
      clearTimeout(timer);
    }
  }

  private read({ status, statusText, header, text }: Incoming): unknown {
    const ok = status >= 200 && status < 300;
    const type = header('content-type') ?? '';
    if (ok && text === '') return undefined;
    if (ok && type.includes('json')) return (this.#options.parseJson ?? parseForHandler)(text);
    if (type.includes('problem+json')) throw new TminusError(JSON.parse(text) as Problem);
    const detail = `${this.#base.href} answered ${status}, and not as tminus does`;
    throw new TminusError({ status, title: statusText, detail });
  }
}

/** Where the API is, given the admin's address. */
export function apiBase(address: string): URL {
  const base = URL.canParse(address) ? new URL(address) : undefined;
  if (!base || !/^https?:$/.test(base.protocol) || base.username || base.password) {
    throw new TypeError('url: must start with http:// or https://, and hold no user or password');
  }
  base.pathname = base.pathname.replace(/(\/api\/v1)?\/*$/, '/api/v1/');
  return base;
}

function mayPass(error: unknown): boolean {
  if (error instanceof TminusError) return PASSING_STATUSES.has(error.status);
  return error instanceof TminusConnectionError;
}

/** `randomUUID` is the faster, but is missing from pages that are not served over HTTPS. */
function randomKey(): string {
  return (
    (crypto as Partial<typeof crypto>).randomUUID?.() ??
    crypto.getRandomValues(new Uint32Array(4)).join('-')
  );
}
