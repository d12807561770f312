// Each start is recorded in a file, as evidence apart from tminus's own.
const { appendFileSync, existsSync } = require('node:fs');
const { setTimeout: sleep } = require('node:timers/promises');
const { inspect } = require('node:util');

function record(file, event, run, payload) {
  const { id, jobId, key, group, attempt, dueAt } = run;
  const at = Date.now() - Number(process.env.TEST_CLOCK_SKEW_MS ?? 0);
  const entry = { event, id, jobId, key, group, attempt, dueAt: dueAt.getTime(), at };
  const line = { ...entry, pid: process.pid, payload: inspect(payload, { depth: null }) };
  appendFileSync(file, `${JSON.stringify(line)}\n`);
}

/** Does what its payload says, and returns the payload. */
async function work(file, payload, run) {
  const note = (event) => record(file, event, run, event === 'start' ? payload : undefined);
  note('start');
  const {
    log = [],
    sleepMs,
    gate,
    hang,
    failUntil = 0,
    final,
    throws,
    crash,
    blockUntil,
    deafMs,
  } = payload ?? {};
  for (const line of log) run.log(line);
  if (crash) setTimeout(() => process.kill(process.pid, 'SIGKILL'), 100);
  if (hang || crash) await new Promise(() => {});
  while (blockUntil && !existsSync(blockUntil)) {
    Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, 20);
  }
  if (deafMs) await sleep(deafMs).then(() => note('end'));
  if (sleepMs) {
    run.signal.addEventListener('abort', () => note(run.signal.reason.name));
    await sleep(sleepMs, undefined, { signal: run.signal });
  }
  while (gate && !existsSync(gate)) await sleep(20, undefined, { signal: run.signal });
  if (gate) note('end');
  if (throws !== undefined) throw throws;
  if (run.attempt <= failUntil) throw Object.assign(new Error(`Failure ${run.attempt}`), { final });
  return payload;
}

exports.handlersRecordingIn = (file) => {
  const handler = (payload, run) => work(file, payload, run);
  return { work: handler, other: handler };
};
