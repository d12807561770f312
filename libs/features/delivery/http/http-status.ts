import { STATUS_CODES } from 'node:http';
import { DateTime } from 'luxon';
import { DeliveryError } from '../delivery-error';
import type { HttpResponse } from './exchange';

const LONGEST_RETRY_AFTER_MS = 24 * 60 * 60 * 1000;
/** Besides those that say "later", a receiver gives 401, 403 or 404 while it is being deployed. */
const TEMPORARY_STATUSES = new Set([401, 403, 404, 408, 425, 429]);

/** A Retry-After header gives either seconds or a date. */
function retryAfterMs(header: string, now: number): number {
  const ms = /^\d+(\.\d+)?$/.test(header)
    ? Number(header) * 1000
    : DateTime.fromHTTP(header).toMillis() - now;
  return ms > 0 ? Math.min(ms, LONGEST_RETRY_AFTER_MS) : 0;
}

export function describeStatus({ status, text }: HttpResponse): string {
  const said = status < 400 ? 'redirects are not followed' : text;
  const summary = `HTTP ${status} ${STATUS_CODES[status] ?? ''}`.trim();
  return said ? `${summary}: ${said}` : summary;
}

/** Throws unless the status is 2xx. The response's text must have had its secrets masked. */
export function assertSuccess(response: HttpResponse, now: number): void {
  const { status, headers } = response;
  if (status >= 200 && status < 300) return;
  throw new DeliveryError(describeStatus(response), {
    final: status < 500 && !TEMPORARY_STATUSES.has(status),
    retryAfterMs: retryAfterMs(String(headers['retry-after']), now),
  });
}
