/** What a handler's return value or error means, to a worker with the database or without. */
import { stringifyJson } from '#platform/json';
import { describeError } from '#platform/runtime';

export const MAX_RESULT_BYTES = 256 * 1024;
const LONGEST_RETRY_AFTER_MS = 365 * 86_400_000;
const LONGEST_OVERRUN_MS = 5 * 60_000;

interface HandlerFailure {
  error: string;
  final: boolean;
  retryAfterMs: number;
}

export function failureOf(thrown: unknown): HandlerFailure {
  const { final, retryAfterMs } = (thrown ?? {}) as Record<string, unknown>;
  const asked = typeof retryAfterMs === 'number' && retryAfterMs > 0 ? retryAfterMs : 0;
  return {
    error: describeError(thrown),
    final: final === true,
    retryAfterMs: Math.min(asked, LONGEST_RETRY_AFTER_MS),
  };
}

/** The work is done, so a result that cannot be stored must not cause it to be done again. */
export function resultText(value: unknown, log: (message: string) => void): string | undefined {
  if (value === undefined) return undefined;
  try {
    const text = stringifyJson(value);
    if (Buffer.byteLength(text) <= MAX_RESULT_BYTES) return text;
    log('The result was not stored: it is larger than 256 KiB');
  } catch (error) {
    log(`The result was not stored: it cannot be written as JSON: ${describeError(error)}`);
  }
  return undefined;
}

/** How long a retry waits for a handler that goes on past its timeout. */
export function overrunMs(timeoutMs: number): number {
  return Math.min(timeoutMs * 10, LONGEST_OVERRUN_MS);
}
