import { isLosslessNumber } from 'lossless-json';
import { storable } from '#json';

const MAX_LENGTH = 4000;

function collectValues(value: unknown, into: string[]): string[] {
  if (typeof value === 'string') into.push(value);
  else if (typeof value === 'number' || typeof value === 'bigint' || isLosslessNumber(value)) {
    into.push(value.toString());
  } else if (typeof value === 'object' && value !== null) {
    for (const item of Object.values(value)) collectValues(item, into);
  }
  return into;
}

/** The form in which both stored text and a search term are compared. */
export function foldForSearch(text: string): string {
  return storable(text.normalize('NFKC').toLowerCase(), MAX_LENGTH);
}

/** Every text and number in `sources`, one to a line. */
export function searchText(...sources: unknown[]): string {
  return foldForSearch(collectValues(sources, []).join('\n').slice(0, MAX_LENGTH));
}

/**
 * A 128-bit Bloom filter of the runs of three characters in `text`, as two of SQL's `bigint`. A text
 * can hold a term only if it has all of the term's bits, which is far quicker to check. Unlike a
 * trigram index it costs a write next to nothing. It tells less the longer the text, and little
 * past 200 characters.
 */
export function searchBits(text: string): [low: string, high: string] {
  const bits = Buffer.allocUnsafe(16).fill(0);
  for (let at = 2; at < text.length; at++) {
    const run =
      (text.charCodeAt(at - 2) * 961 + text.charCodeAt(at - 1)) * 31 + text.charCodeAt(at);
    const bit = Math.imul(run, 0x9e3779b1) >>> 25;
    bits[bit >> 3] = (bits[bit >> 3] as number) | (1 << (bit & 7));
  }
  return [String(bits.readBigInt64LE(0)), String(bits.readBigInt64LE(8))];
}
