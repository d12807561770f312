import { stringifyJson } from './json';

/** The user's own data, which is written as `JSON.stringify` would write it. */
const OWN_DATA = new Set(['payload', 'result']);

/** The JSON of a request. An invalid `Date` goes as words, which are refused; null would mean no time. */
export function requestText(body: unknown): string {
  const text = stringifyJson(body);
  return text.includes('null') ? stringifyJson(withDatesAsText(body)) : text;
}

function withDatesAsText(value: unknown): unknown {
  if (value instanceof Date) return Number.isNaN(value.getTime()) ? String(value) : value;
  if (Array.isArray(value)) return value.map(withDatesAsText);
  if (typeof value !== 'object' || value === null || 'toJSON' in value) return value;
  return Object.fromEntries(
    Object.entries(value).map(([key, inner]) => [
      key,
      OWN_DATA.has(key) ? inner : withDatesAsText(inner),
    ]),
  );
}
