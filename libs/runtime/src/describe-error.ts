import { inspect, types } from 'node:util';

/**
 * A message for anything that can be thrown. It looks no deeper than it must, since the other
 * properties of an error often hold a request, with its credentials.
 */
export function describeError(error: unknown): string {
  if (typeof error === 'string') return error;
  // A connection that fails on every address of a host reports them with no message of its own.
  if (error instanceof AggregateError && !error.message) return describeError(error.errors[0]);
  const { message, name } = (error ?? {}) as Record<string, unknown>;
  const isError = types.isNativeError(error) || error instanceof Error;
  const said = message || (isError ? name : error);
  return typeof said === 'string' ? said : inspect(said, { depth: 0 });
}
