import { unescape } from 'node:querystring';
import { gunzipSync } from 'node:zlib';
import { Injectable } from '@nestjs/common';
import { DeliveryError, type HttpResponse, OutboundHttp } from '#features/delivery';
import { joinFoldedCharacters } from '#platform/ics';

export const MAX_FEED_BYTES = 15 * 1024 * 1024;
const MAX_REDIRECTS = 5;
const TIMEOUT_MS = 30_000;
const TOO_LARGE = 'The calendar is larger than 15 MiB';
const REDIRECTS = [301, 302, 303, 307, 308];

/** Fetches calendars. Its errors are `DeliveryError`s that hold neither the address nor the body. */
@Injectable()
export class FeedFetcher {
  constructor(private readonly http: OutboundHttp) {}

  /** Throws an `InputError` if the address rules would refuse it. */
  check(address: string): Promise<void> {
    return this.http.check(new URL(address), 'url');
  }

  async fetch(address: string, cancelled: AbortSignal): Promise<string> {
    const signal = AbortSignal.any([cancelled, AbortSignal.timeout(TIMEOUT_MS)]);
    const first = new URL(address);
    let url = first;
    for (let redirects = 0; redirects <= MAX_REDIRECTS; redirects++) {
      const response = await this.http.request({
        url,
        method: 'GET',
        headers: { accept: 'text/calendar, */*', ...(url.origin === first.origin && login(first)) },
        signal,
        maxBytes: MAX_FEED_BYTES + 1,
        bodyTimeoutMs: TIMEOUT_MS,
      });
      if (!REDIRECTS.includes(response.status)) return textOf(response);
      url = redirected(url, response);
    }
    throw new DeliveryError(`The server redirected more than ${MAX_REDIRECTS} times`);
  }
}

function login({ username, password }: URL): { authorization?: string } {
  if (username === '' && password === '') return {};
  const credentials = Buffer.from(`${unescape(username)}:${unescape(password)}`);
  return { authorization: `Basic ${credentials.toString('base64')}` };
}

function redirected(from: URL, { headers: { location } }: HttpResponse): URL {
  const url = typeof location === 'string' ? URL.parse(location, from.href) : null;
  if (url && /^https?:$/.test(url.protocol)) return url;
  throw new DeliveryError('The server redirected to something that is not an HTTP address');
}

function textOf({ status, headers, body }: HttpResponse): string {
  if (status !== 200)
    throw new DeliveryError(`The server responded with status ${status}`, {
      code: `HTTP ${status}`,
    });
  if (body.length > MAX_FEED_BYTES) throw new DeliveryError(TOO_LARGE);
  if (body.length < Number(headers['content-length'])) {
    throw new DeliveryError('The calendar is cut off: the server did not send all of it');
  }
  // iCloud compresses its files whether or not it is asked to.
  const bytes = /gzip/i.test(String(headers['content-encoding'])) ? unzipped(body) : body;
  const charset = /charset="?([\w-]+)/i.exec(String(headers['content-type']))?.[1] ?? 'UTF-8';
  const whole = joinFoldedCharacters(bytes);
  try {
    // Not `fatal`, since one bad title must not hold up every other meeting. Without `stream`,
    // Node 20 reads windows-1252 as Latin-1.
    return new TextDecoder(charset).decode(whole, { stream: true });
  } catch {
    throw new DeliveryError(`The server names an unknown charset, ${charset}`);
  }
}

function unzipped(body: Buffer): Buffer {
  try {
    return gunzipSync(body, { maxOutputLength: MAX_FEED_BYTES });
  } catch (error) {
    if (error instanceof RangeError) throw new DeliveryError(TOO_LARGE);
    throw new DeliveryError('The calendar is cut off or damaged: its gzip cannot be unpacked');
  }
}
