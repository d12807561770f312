import type { Dispatcher } from 'undici';
import { version } from '#platform/runtime';

export interface HttpRequest {
  url: URL;
  /** POST by default. */
  method?: string;
  /** With names in lower case. */
  headers?: Readonly<Record<string, string>>;
  body?: string;
  /** The only bound on the wait for an answer. */
  signal: AbortSignal;
  /** How much of the answer's body is read; 64 KiB by default. */
  maxBytes?: number;
  /** How long it is read for; 10 seconds by default. */
  bodyTimeoutMs?: number;
}

export interface HttpResponse {
  status: number;
  headers: Record<string, string | string[] | undefined>;
  /** Only the start of a body that was too long or too slow, or that broke off. */
  body: Buffer;
  text: string;
}

const MAX_BYTES = 64 * 1024;
const BODY_TIMEOUT_MS = 10_000;

/** Makes one request. undici's `request` would make a stream of each body, at twice the cost. */
export function exchange(dispatcher: Dispatcher, request: HttpRequest): Promise<HttpResponse> {
  const { url, method = 'POST', body, signal } = request;
  const headers = { 'user-agent': `tminus/${version}`, ...request.headers };
  return new Promise((resolve, reject) => {
    signal.throwIfAborted();
    dispatcher.dispatch(
      { origin: url.origin, path: url.pathname + url.search, method, headers, body },
      new ResponseReader(request, resolve, reject),
    );
  });
}

class ResponseReader implements Dispatcher.DispatchHandler {
  private readonly chunks: Buffer[] = [];
  private readonly maxBytes: number;
  private bytes = 0;
  private head: Pick<HttpResponse, 'status' | 'headers'> | undefined;
  private controller: Dispatcher.DispatchController | undefined;
  private timer: NodeJS.Timeout | undefined;

  constructor(
    private readonly request: HttpRequest,
    private readonly resolve: (response: HttpResponse) => void,
    private readonly reject: (error: Error) => void,
  ) {
    this.maxBytes = request.maxBytes ?? MAX_BYTES;
    request.signal.addEventListener('abort', this.breakOff);
  }

  onRequestStart(controller: Dispatcher.DispatchController): void {
    this.controller = controller;
    if (this.request.signal.aborted) this.breakOff();
  }

  onResponseStart(_controller: unknown, status: number, headers: HttpResponse['headers']): void {
    if (status < 200) return;
    this.head = { status, headers };
    this.timer = setTimeout(this.breakOff, this.request.bodyTimeoutMs ?? BODY_TIMEOUT_MS);
  }

  onResponseData(_controller: unknown, chunk: Buffer): void {
    this.chunks.push(chunk);
    this.bytes += chunk.length;
    if (this.bytes > this.maxBytes) this.breakOff();
  }

  onResponseEnd(): void {
    this.end();
  }

  onResponseError(_controller: unknown, error: Error): void {
    this.end(error);
  }

  private readonly breakOff = (): void => {
    const error = new Error('The request was broken off');
    this.controller?.abort(error);
    this.end(error);
  };

  /** Once the status has arrived there is an answer: a call must not be made again for its body. */
  private end(error?: Error): void {
    clearTimeout(this.timer);
    this.request.signal.removeEventListener('abort', this.breakOff);
    if (!this.head) return this.reject(error as Error);
    const body = Buffer.concat(this.chunks, Math.min(this.bytes, this.maxBytes));
    this.resolve({
      status: this.head.status,
      headers: this.head.headers,
      body,
      text: body.toString(),
    });
  }
}
