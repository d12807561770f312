/** Fields of input classes that describe a request. Their refusals never quote a value. */
import { isObject, isString } from 'class-validator';
import { isLosslessNumber } from 'lossless-json';
import { type Cause, type Fault, Field, type FieldOptions, InputError } from '#platform/http';
import { isStorable } from '#platform/json';
import { MASK } from '../secrecy';

export type Headers = Record<string, string>;

const MAX_URL_LENGTH = 8000;
const MAX_HEADERS = 50;
const HEADER_NAME = /^[\w!#$%&'*+.^`|~-]{1,100}$/;
const HEADER_VALUE = /^[\t\x20-\x7e]{0,8000}$/;
const OWN_HEADER =
  /^(webhook-(id|timestamp|signature)|host|content-length|transfer-encoding|connection|keep-alive|upgrade|expect)$/;

function urlFault(value: unknown): Fault {
  if (value === MASK) return undefined;
  if (!isString(value) || !/^https?:\/\//i.test(value))
    return { code: 'notAUrl', message: 'must start with https:// or http://' };
  if (value.length > MAX_URL_LENGTH)
    return {
      code: 'tooLong',
      max: MAX_URL_LENGTH,
      message: `must have at most ${MAX_URL_LENGTH} characters`,
    };
  return isStorable(value) && URL.canParse(value)
    ? undefined
    : { code: 'notAUrl', message: 'is not a valid URL' };
}

/** An HTTP URL, or the mask that stands for one. */
export function UrlField(
  options: FieldOptions & { rewrite?: (url: string) => string } = {},
): PropertyDecorator {
  const { rewrite = (url) => url } = options;
  return Field(options, {
    schema: { type: String, maxLength: MAX_URL_LENGTH },
    coerce: (value) => (isString(value) ? rewrite(value.trim()) : value),
    fault: urlFault,
  });
}

function readHeaders(given: unknown, field: string): Headers {
  if (!isObject(given) || isLosslessNumber(given)) {
    throw new InputError(field, {
      code: 'wrongType',
      expected: 'object',
      message: 'must be an object of names and values',
    });
  }
  const entries: [string, unknown][] = Object.entries(given);
  if (entries.length > MAX_HEADERS)
    throw new InputError(field, {
      code: 'tooMany',
      max: MAX_HEADERS,
      message: `must be at most ${MAX_HEADERS}`,
    });

  const headers = new Map<string, string>();
  for (const [spelling, value] of entries) {
    const name = headerName(spelling);
    if (!HEADER_NAME.test(name))
      throw new InputError(field, {
        code: 'badHeader',
        message: 'has a name that HTTP does not allow',
      });
    const refuse = (cause: Cause): InputError => new InputError(`${field}.${spelling}`, cause);
    if (OWN_HEADER.test(name)) throw refuse({ code: 'badHeader', message: 'is set by tminus' });
    if (headers.has(name)) throw refuse({ code: 'badHeader', message: 'is given twice' });
    if (value === null) continue;
    if (typeof value === 'object' && !isLosslessNumber(value))
      throw refuse({ code: 'wrongType', expected: 'text', message: 'must be text' });
    const text = (value as { toString(): string }).toString().trim();
    if (!HEADER_VALUE.test(text))
      throw refuse({
        code: 'badHeader',
        message: 'must be one line of at most 8000 ASCII characters',
      });
    headers.set(name, text);
  }
  return Object.fromEntries(headers);
}

function headerName(spelling: string): string {
  return spelling.trim().toLowerCase();
}

/** Header names and values. The names are read in lower case. */
export function HeadersField(options: FieldOptions = {}): PropertyDecorator {
  return Field(options, {
    schema: { type: Object, additionalProperties: { type: 'string' } },
    coerce: readHeaders,
    fault: () => undefined,
  });
}

/** `given` with the stored value in place of each mask, where there is one. */
export function restoreHeaders(given: object, stored: object = {}): Record<string, unknown> {
  const known = new Map(
    Object.entries(stored).map(([name, value]: [string, unknown]) => [headerName(name), value]),
  );
  return Object.fromEntries(
    Object.entries(given).map(([name, value]: [string, unknown]) => {
      const isKnown = value === MASK && known.has(headerName(name));
      return [name, isKnown ? known.get(headerName(name)) : value];
    }),
  );
}
