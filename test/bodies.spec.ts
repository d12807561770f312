import { once } from 'node:events';
import { request } from 'node:http';
import { json } from 'node:stream/consumers';
import { useEngine } from './support/engine';

const engine = useEngine();
const MIB = 2 ** 20;

/** Without a Content-Length, the parts go as chunks. The request is ended only if `ends`. */
async function post(parts: string[], { headers = {}, ends = true } = {}) {
  const { url, key } = engine.api;
  const call = request(`${url}/api/v1/jobs`, {
    method: 'POST',
    headers: { authorization: `Bearer ${key}`, ...headers },
  });
  call.flushHeaders();
  for (const part of parts) call.write(part);
  if (ends) call.end();
  const [response] = await once(call, 'response');
  const body = await json(response);
  call.destroy();
  return { status: response.statusCode, body };
}

it('reads a body that comes in chunks, small or large', async () => {
  for (const note of ['small', 'large '.repeat(20_000)]) {
    const answer = await post(['{"handler":"ok","payload":', JSON.stringify({ note }), '}']);
    expect(answer).toMatchObject({ status: 201, body: { payload: { note } } });
  }
});

it.each([
  ['that it declares, before any of it is sent', [], { 'content-length': 16 * MIB + 1 }],
  ['once its chunks have passed the limit', [' '.repeat(16 * MIB), ' '], {}],
])('refuses a body of over 16 MiB %s', async (_name, parts, headers) => {
  expect(await post(parts, { headers, ends: false })).toMatchObject({
    status: 413,
    body: { code: 'tooLarge', detail: 'body: is larger than the limit of 16 MiB' },
  });
});

it.each([
  ['/calendars/office', { holidays: ['2027-12-24'] }],
  ['/limits/ok', { concurrency: 2 }],
])('leaves %s as it is when an empty file is put there', async (path, body) => {
  await engine.api.put(path, body);

  const refusal = await engine.api.send('PUT', path, '');

  expect(refusal).toMatchObject({ status: 400, body: { field: 'body' } });
  expect(await engine.api.get(path)).toMatchObject(body);
});
