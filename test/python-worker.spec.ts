import { randomUUID } from 'node:crypto';
import { rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { delimiter, join, resolve } from 'node:path';
import { useCluster } from './support/cluster';
import { useEngine } from './support/engine';
import { Program } from './support/program';
import { eventually } from './support/wait';

const FOLDER = resolve('examples/python-worker');
/** The set-up script may have put Python in one of its own folders. */
const PATH = [process.env.PATH, resolve('.tools/bin'), '/opt/tminus-tools/bin'].join(delimiter);
const OWN_HANDLERS = `
import os, time, worker

def wait(payload, run):
    run.log("waiting")
    run.cancelled.wait()
    raise RuntimeError("stopped")

def refuse(payload, run):
    raise worker.FinalError("no such order")

def outlast(payload, run):
    run.log("waiting")
    while not run.cancelled.wait(0.02) and not os.path.exists(payload):
        pass
    return "finished"

def overrun(payload, run):
    if run.attempt == 1:
        run.cancelled.wait()
        print("told of the timeout", flush=True)
        while not os.path.exists(payload):
            time.sleep(0.02)
    return os.path.exists(payload)

worker.serve({"overrun": overrun, "wait": wait, "refuse": refuse, "outlast": outlast, "trace": lambda _, run: run.traceparent})
`;

const engine = useEngine();
const programs: Program[] = [];

afterAll(() => Promise.all(programs.map((program) => program.stop('SIGKILL'))));

/** With -S, no installed package can be imported. */
function python(args: string[], { url, key }: { url: string; key: string } = engine.api): Program {
  const env = { PATH, TMINUS_URL: url, TMINUS_API_KEY: key };
  programs.push(new Program('python3', ['-B', '-S', ...args], { cwd: FOLDER, env }));
  return programs.at(-1);
}

const create = (handler: string, payload?: unknown) =>
  engine.api.post('/jobs', { handler, payload });
const logged = (runId: string, line: string) =>
  eventually(async () => expect(await engine.api.logOf(runId)).toContain(line));

it('completes, logs and fails runs as it stands, and ends on a signal', async () => {
  const worker = python(['worker.py']);
  const good = await create('sendInvoice', { orderId: '订单 7' });
  const bad = await engine.api.post('/jobs', {
    handler: 'sendInvoice',
    payload: {},
    retry: { attempts: 1 },
  });

  expect(await engine.api.runIn('succeeded', good.runId)).toMatchObject({
    result: { sent: '订单 7' },
  });
  expect(await engine.api.logOf(good.runId)).toContain('Sending the invoice for order 订单 7');
  expect(await engine.api.runIn('failed', bad.runId)).toMatchObject({
    error: "KeyError: 'orderId'",
  });
  expect(await worker.stop()).toBe(0);
});

it('ends with the cause if its key is refused', async () => {
  const worker = python(['worker.py'], { url: engine.api.url, key: 'wrong' });

  expect(await worker.exited).toBe(1);
  expect(worker.output).toMatch(/^tminus answered 401: .*not valid/);
});

it('passes on a trace, a final failure and a cancellation, and finishes its run before it stops', async () => {
  const worker = python(['-c', OWN_HANDLERS]);
  const traceparent = '00-0af7651916cd43dd8448eb211c80319c-b7ad6b7169203331-01';
  const traced = await engine.api.send('POST', '/jobs', { handler: 'trace' }, { traceparent });
  expect(await engine.api.runIn('succeeded', traced.body.runId)).toMatchObject({
    result: traceparent,
  });

  const refused = await engine.api.runIn('failed', (await create('refuse')).runId);
  expect(refused.attempts).toHaveLength(1);

  const waiting = await create('wait');
  await logged(waiting.runId, 'waiting');
  await engine.api.post(`/runs/${waiting.runId}/cancel`);
  await engine.api.runIn('cancelled', waiting.runId);

  const gate = join(tmpdir(), `tminus-gate-${randomUUID()}`);
  const last = await create('outlast', gate);
  await logged(last.runId, 'waiting');
  const exited = worker.stop();
  await worker.waitFor(/Stopping after this run/);
  writeFileSync(gate, '');
  expect(await exited).toBe(0);
  rmSync(gate);
  expect(await engine.api.get(`/runs/${last.runId}`)).toMatchObject({ result: 'finished' });
});

describe('on the real time', () => {
  const cluster = useCluster();

  it('tells a handler of its timeout, and starts the retry only when it has returned', async () => {
    const api = await cluster.host('admin');
    const worker = python(['-c', OWN_HANDLERS], api);
    const { gate, release } = cluster.newGate();
    const retry = { attempts: 5, delay: '1ms' };
    const job = await api.post('/jobs', {
      handler: 'overrun',
      payload: gate,
      timeout: '2s',
      retry,
    });

    await worker.waitFor(/told of the timeout/);
    expect(await api.get(`/runs/${job.runId}`)).toMatchObject({ state: 'running', attempt: 1 });
    release();

    const { result, attempts } = await api.runIn('succeeded', job.runId);
    expect([attempts[0].outcome, result]).toEqual(['timedOut', true]);
  });
});
