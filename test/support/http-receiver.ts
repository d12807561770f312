import { once } from 'node:events';
import { createServer, type ServerResponse } from 'node:http';
import type { AddressInfo } from 'node:net';
import { text } from 'node:stream/consumers';
import { eventually } from './wait';

export interface ReceivedRequest {
  method: string;
  url: URL;
  headers: Record<string, string>;
  body: string;
  at: number;
}

/** An answer, or a function that deals with the response itself. A body that is not text is JSON. */
export type Reply =
  | { status?: number; headers?: Record<string, string>; body?: unknown }
  | ((response: ServerResponse, request: ReceivedRequest) => void);

/** A real HTTP server on loopback that keeps its requests. tminus needs it in TMINUS_HTTP_ALLOW. */
export class HttpReceiver {
  readonly requests: ReceivedRequest[] = [];
  port: number;
  private readonly replies = new Map<string, Reply[]>();
  private readonly server = createServer(async (incoming, response) => {
    const request = {
      method: incoming.method,
      url: new URL(this.url(incoming.url)),
      headers: incoming.headers as Record<string, string>,
      body: await text(incoming).catch(() => ''),
      at: Date.now(),
    };
    this.requests.push(request);

    const replies = this.replies.get(request.url.pathname) ?? [{}];
    const reply = replies.length > 1 ? replies.shift() : replies[0];
    if (typeof reply === 'function') return reply(response, request);
    const { status = 200, headers, body = 'ok' } = reply;
    response.writeHead(status, headers).end(typeof body === 'string' ? body : JSON.stringify(body));
  });

  async start(): Promise<this> {
    await once(this.server.listen(0, '127.0.0.1'), 'listening');
    this.port = (this.server.address() as AddressInfo).port;
    return this;
  }

  url(path: string): string {
    return `http://127.0.0.1:${this.port}${path}`;
  }

  /** Answers a path with these in turn, and with the last from then on. Gives the path's URL. */
  reply(path: string, ...replies: Reply[]): string {
    this.replies.set(path, replies);
    return this.url(path);
  }

  requestsTo(path: string): ReceivedRequest[] {
    return this.requests.filter(({ url }) => url.pathname === path);
  }

  /** Waits until the path has had at least `count` requests, and gives all that it has had. */
  async waitFor(path: string, count = 1): Promise<ReceivedRequest[]> {
    await eventually(() => expect(this.requestsTo(path).length).toBeGreaterThanOrEqual(count));
    return this.requestsTo(path);
  }

  async close(): Promise<void> {
    this.server.close().closeAllConnections();
    await once(this.server, 'close');
  }
}

export function useHttpReceiver(): HttpReceiver {
  const receiver = new HttpReceiver();
  beforeAll(() => receiver.start());
  afterAll(() => receiver.close());
  return receiver;
}
