import { ChoiceField, InputError, JsonField, readInput } from '#api';
import { stringifyJson } from '#json';
import { type Headers, HeadersField, UrlField } from '../http/http-fields';
import { assertUnmasked } from './http-secrets';

export const HTTP_HANDLER = 'httpJobHandler';

const METHODS = ['POST', 'PUT', 'PATCH', 'DELETE', 'GET', 'HEAD'];

class HttpPayload {
  @UrlField({ required: true })
  url!: string;

  @ChoiceField(METHODS)
  method?: string;

  @HeadersField()
  headers?: Headers;

  @JsonField()
  body?: unknown;
}

export interface HttpCall {
  url: URL;
  method: string;
  headers: Headers;
  body?: string;
}

export function readHttpPayload(payload: unknown): HttpCall {
  const { url, method = 'POST', headers = {}, body } = readInput(HttpPayload, payload ?? {});
  assertUnmasked({ url, headers });

  const call = { url: new URL(url), method, headers };
  if (body === undefined || body === null || body === '') return call;
  if (method === 'GET' || method === 'HEAD') {
    throw new InputError('body', `cannot be sent with ${method}`);
  }
  const isText = typeof body === 'string';
  const type =
    headers['content-type'] ?? (isText ? 'text/plain; charset=utf-8' : 'application/json');
  if (!isText && !/json/i.test(type)) {
    throw new InputError('body', 'must be text, since the Content-Type is not JSON');
  }
  return {
    ...call,
    headers: { ...headers, 'content-type': type },
    body: isText ? body : stringifyJson(body),
  };
}
