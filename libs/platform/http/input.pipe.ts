import { type ArgumentMetadata, Injectable, type PipeTransform, type Type } from '@nestjs/common';
import { isStorable, parseExact } from '#platform/json';
import { describeError } from '#platform/runtime';
import { InputError } from './input-error';
import { isInputClass, readInput } from './read-input';

export const MAX_BODY_BYTES = 16 * 1024 * 1024;

const utf8 = new TextDecoder('utf-8', { fatal: true });

/**
 * Reads a body or a query into the input class that the route names. Bodies arrive here as bytes,
 * so nothing is parsed for a caller whom the guard turns away.
 */
@Injectable()
export class InputPipe implements PipeTransform {
  transform(value: unknown, { type, metatype, data }: ArgumentMetadata): unknown {
    if (type === 'param' && data) return readParam(data, value as string);
    if (!metatype || !isInputClass(metatype)) return value;
    if (type !== 'body') return readQuery(metatype as Type<object>, value);
    return readInput(metatype as Type<object>, parseBody(value as Buffer | undefined));
  }
}

export function readParam(name: string, value: string): string {
  if (isStorable(value)) return value;
  throw new InputError(name, 'must not contain U+0000');
}

export function parseJsonBody(body: Buffer | string): unknown {
  try {
    return parseExact(typeof body === 'string' ? body : utf8.decode(body));
  } catch (error) {
    const reason = error instanceof RangeError ? 'it is nested too deeply' : describeError(error);
    throw new InputError('body', {
      code: 'notJson',
      reason,
      message: `cannot be read as JSON: ${reason}`,
    });
  }
}

function parseBody(bytes: Buffer | undefined): object {
  const body = bytes?.length ? parseJsonBody(bytes) : {};
  if (typeof body === 'object' && body !== null && !Array.isArray(body)) return body;
  throw new InputError('body', 'must be a JSON object');
}

/** `?state=&handler=x` filters by handler alone. */
export function readQuery<T extends object>(type: Type<T>, query: unknown): T {
  const given = Object.entries(query as object).filter(([, value]) => value !== '');
  return readInput(type, Object.fromEntries(given));
}
