import { isInteger, LosslessNumber, parse, stringify } from 'lossless-json';

export type Json = null | boolean | number | bigint | string | Json[] | { [key: string]: Json };

/**
 * Parses JSON so that `stringifyJson` gives every number back as it was written. A number that
 * JavaScript would print otherwise (too many digits, `1.50`) becomes a `LosslessNumber`.
 */
export function parseExact(text: string): unknown {
  return parse(text, null, (digits) => {
    const value = Number(digits);
    return String(value) === digits ? value : new LosslessNumber(digits);
  });
}

/** Parses JSON into plain values. An integer that a `number` cannot hold becomes a `bigint`. */
export function parseForHandler(text: string): Json {
  return parse(text, null, (digits) => {
    const value = Number(digits);
    return isInteger(digits) && !Number.isSafeInteger(value) ? BigInt(digits) : value;
  }) as Json;
}

/** Like `JSON.stringify`, but writes a `bigint` or a `LosslessNumber` as its digits. */
export function stringifyJson(value: unknown): string {
  return stringify(value) ?? 'null';
}
