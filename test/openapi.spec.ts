import { execFile } from 'node:child_process';
import { mkdtempSync, rmSync, symlinkSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join, resolve } from 'node:path';
import { promisify } from 'node:util';
import { useEngine } from './support/engine';
import { useHttpReceiver } from './support/http-receiver';
import { OpenApi } from './support/openapi';

const engine = useEngine({
  settings: {
    TMINUS_HTTP_ALLOW: '127.0.0.1',
    TMINUS_XXL_ACCESS_TOKEN: 'a-token-for-the-examples',
    TMINUS_TIME_ZONE: 'UTC',
  },
});
const receiver = useHttpReceiver();
const openApi = new OpenApi();
const { paths, components } = openApi.document;
const operations = Object.entries(paths).flatMap(([path, item]) =>
  Object.entries(item).map(([method, operation]) => ({
    ...operation,
    path,
    method: method.toUpperCase(),
    title: `${method} ${path}`,
  })),
);

describe('the document', () => {
  it('describes the refusals of every operation as problems', () => {
    const refusals = operations.flatMap(({ responses, security }) =>
      (security ? [500] : [401, 403, 500, 503]).map((status) => responses[status]?.content),
    );
    const schema = { $ref: '#/components/schemas/ProblemView' };

    expect(operations.length).toBeGreaterThan(72);
    expect(refusals).toEqual(refusals.map(() => ({ 'application/problem+json': { schema } })));
  });

  it('gives every parameter one plain type, and every name in a path a parameter', () => {
    for (const { title, path, parameters } of operations) {
      const untyped = parameters.filter(
        ({ schema }) => schema.allOf || !/^(string|integer|boolean|array)$/.test(schema.type),
      );
      const inPath = parameters.filter((one) => one.in === 'path').map(({ name }) => `{${name}}`);
      expect([title, untyped, inPath]).toEqual([title, [], path.match(/{\w+}/g) ?? []]);
    }
  });

  it.each([
    ['JobInput', 'payload', [[1], 'text', 1.5, false, null, {}], []],
    ['JobView', 'payload', [[1], 'text', null], []],
    ['JobInput', 'timeout', ['30s', null], [30]],
    ['JobChanges', 'misfire', ['skip', null], ['never']],
    ['JobView', 'schedule', [{ at: 1815724560 }, { at: '2027-07-16T07:56Z' }, null], ['soon']],
    ['AttemptView', 'outcome', ['lost', null], ['']],
  ])('lets %s.%s be %j', (name, field, right, wrong) => {
    const schema = components.schemas[name].properties[field];
    const fits = (value) => openApi.faultOfValue(schema, value) === undefined;

    expect([...right, ...wrong].filter(fits)).toEqual(right);
  });

  it('has examples that fit it, and that the server accepts', async () => {
    const refused = {};
    for (const { title, method, path, requestBody } of operations) {
      for (const [type, { schema, example }] of Object.entries(requestBody?.content ?? {})) {
        expect([title, openApi.faultOfValue(schema, example)]).toEqual([title, undefined]);
        const text = typeof example === 'string' ? example : JSON.stringify(example);
        const { status, body } = await engine.api.send(
          method,
          path
            .replace('/api/v1', '')
            .replace(/{job}|{id}/, '999')
            .replace(/{\w+}/, 'example'),
          text
            .replace('https://example.com', receiver.url(''))
            .replace('"wait":"30s"', '"wait":"0s"'),
          { 'content-type': type },
        );
        // No example can know an id, a lease's token or a password.
        const namesNothing = status === 404 && /{(job|id)}/.test(path);
        if (status >= 300 && !namesNothing && !path.includes('/session')) refused[title] = body;
      }
    }

    expect(refused).toEqual({});
  });
});

it.each([
  [200, { now: 1 }, '/now must be string'],
  [200, { now: 'today' }, 'date-time'],
  [200, {}, "property 'now'"],
  [200, { now: '2027-03-01T00:00:00.000Z', more: 1 }, '"more"'],
  [201, {}, 'has a status that is not described'],
  [403, {}, 'is application/json'],
])('finds the fault of the answer %d %j', (status, body, fault) => {
  const answer = { method: 'GET', path: '/api/v1/test-clock', contentType: 'application/json' };

  expect(openApi.faultOfAnswer({ ...answer, status, text: JSON.stringify(body) })).toContain(fault);
});

/** It is compiled strictly, so it also shows that the generated types are right. */
const PROGRAM = `
  import * as api from './api';

  export async function drive(baseUrl: string, key: string) {
    Object.assign(api.defaults, { baseUrl, headers: { authorization: 'Bearer ' + key } });
    const job = { handler: 'generated', key: 'a/b', payload: ['x', 1], schedule: { delay: '1h' } };
    const created = await api.jobsControllerCreate(job);
    await api.jobControllerChange('key:a/b', { misfire: null, retry: null, priority: 3 });
    const listed = await api.jobsControllerList({ handler: 'generated', $from: '2027-03-01T00:00Z' });
    await api.jobControllerTrigger('key:a/b', { payload: 'now' });
    const claim = await api.consumersControllerClaim({ handlers: ['generated'] });
    const refusal = await api.jobsControllerCreate({ ...job, schedule: { delay: 'soon' } });
    if (listed.status !== 200 || claim.status !== 200 || refusal.status !== 400) throw new Error();

    const { id, token, payload } = claim.data.items[0];
    const done = await api.consumersControllerComplete(id, { token, result: [true] });
    const jobs = listed.data.items.map(({ payload, priority }) => ({ payload, priority }));
    return [created.status, jobs, payload, done.data, refusal.data.field];
  }`;

it('makes a client that compiles, and that runs a job', async () => {
  const cwd = mkdtempSync(join(tmpdir(), 'tminus-generated-'));
  const run = (command: string, ...args: string[]) =>
    promisify(execFile)(resolve('node_modules/.bin', command), args, { cwd }).catch((error) => {
      throw new Error(error.stdout + error.stderr);
    });
  try {
    symlinkSync(resolve('node_modules'), join(cwd, 'node_modules'));
    writeFileSync(join(cwd, 'program.ts'), PROGRAM);
    await run('oazapfts', process.env.TEST_OPENAPI_FILE, 'api.ts');
    await run('tsc', '--strict', '--skipLibCheck', '--module', 'nodenext', 'program.ts');

    expect(
      await (await import(join(cwd, 'program.js'))).drive(engine.api.url, engine.api.key),
    ).toEqual([
      201,
      [{ payload: ['x', 1], priority: 3 }],
      'now',
      { id: expect.any(String), state: 'succeeded' },
      'schedule.delay',
    ]);
  } finally {
    rmSync(cwd, { recursive: true });
  }
});
