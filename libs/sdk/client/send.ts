import type { IncomingMessage } from 'node:http';

export interface Outgoing {
  method: string;
  headers: Headers;
  body: string | Blob | undefined;
  signal: AbortSignal;
}

export interface Incoming {
  status: number;
  statusText: string;
  header: (name: string) => string | undefined;
  text: string;
}

/** Follows no redirect, which would turn a POST into a GET whose answer would pass for success. */
export type Send = (url: URL, request: Outgoing) => Promise<Incoming>;

/** In Node, `fetch` costs the caller twice the processor time that `node:http` does. */
export function senderFor(given: typeof fetch | undefined): Send {
  const isNode = typeof process === 'object' && typeof process.getBuiltinModule === 'function';
  if (isNode && !given) return sendByNode;
  return async (url, request) => {
    const response = await (given ?? fetch)(url, { ...request, redirect: 'manual' });
    const { status, statusText, headers } = response;
    const header = (name: string): string | undefined => headers.get(name) ?? undefined;
    return { status, statusText, header, text: await response.text() };
  };
}

async function sendByNode(
  url: URL,
  { method, headers, body, signal }: Outgoing,
): Promise<Incoming> {
  // An import would keep this file out of a browser's bundle.
  const { request } =
    url.protocol === 'https:'
      ? process.getBuiltinModule('node:https')
      : process.getBuiltinModule('node:http');
  const isFile = typeof body === 'object';
  const content = isFile ? Buffer.from(await body.arrayBuffer()) : body;
  const sent = {
    ...(isFile && body.type && { 'content-type': body.type }),
    ...(content !== undefined && { 'content-length': Buffer.byteLength(content) }),
    ...Object.fromEntries(headers),
  };
  return new Promise((resolve, reject) => {
    const read = (response: IncomingMessage): void => {
      const { statusCode: status = 0, statusMessage: statusText = '' } = response;
      const header = (name: string): string | undefined => response.headers[name]?.toString();
      const chunks: Buffer[] = [];
      response
        .on('data', (chunk: Buffer) => chunks.push(chunk))
        .on('end', () =>
          resolve({ status, statusText, header, text: Buffer.concat(chunks).toString() }),
        )
        .on('error', reject);
    };
    request(url, { method, headers: sent, signal }, read).on('error', reject).end(content);
  });
}
