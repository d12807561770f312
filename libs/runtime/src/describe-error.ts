import { inspect, types } from 'node:util';

/** A message for anything that can be thrown. */
export function describeError(error: unknown): string {
  if (typeof error === 'string') return error;
  if (!types.isNativeError(error) && !(error instanceof Error)) return inspect(error);
  // A connection that fails on every address of a host reports them with no message of its own.
  if (error instanceof AggregateError && !error.message) return describeError(error.errors[0]);
  return error.message || error.name;
}
