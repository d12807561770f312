import { isLosslessNumber } from 'lossless-json';
import { parseExact } from './json';

/** The object that a value spells out, if it is text that is the JSON of one. */
export function objectIn(value: unknown): object | undefined {
  if (typeof value !== 'string') return undefined;
  try {
    const parsed: unknown = parseExact(value.trim());
    return typeof parsed === 'object' &&
      parsed !== null &&
      !Array.isArray(parsed) &&
      !isLosslessNumber(parsed)
      ? parsed
      : undefined;
  } catch {
    return undefined;
  }
}
