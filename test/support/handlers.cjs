// The handlers of test workers. Each start is recorded in a file, as evidence apart from tminus's own.
const { appendFileSync } = require('node:fs');
const { setTimeout: sleep } = require('node:timers/promises');
const { inspect } = require('node:util');

function note(event, run, payload) {
  const { id, jobId, key, attempt, dueAt } = run;
  const entry = { event, id, jobId, key, attempt, dueAt: dueAt.getTime(), at: Date.now() };
  const line = { ...entry, pid: process.pid, payload: inspect(payload, { depth: null }) };
  appendFileSync(process.env.TEST_RECORD_FILE, `${JSON.stringify(line)}\n`);
}

/** Does what its payload says, and returns the payload. */
async function work(payload, run) {
  note('start', run, payload);
  const { log = [], sleepMs, hang, failUntil = 0, final, throws } = payload ?? {};
  for (const line of log) run.log(line);
  if (hang) await new Promise(() => {});
  if (sleepMs) {
    run.signal.addEventListener('abort', () => note(run.signal.reason.name, run));
    await sleep(sleepMs, undefined, { signal: run.signal });
  }
  if (throws !== undefined) throw throws;
  if (run.attempt <= failUntil) throw Object.assign(new Error(`Failure ${run.attempt}`), { final });
  return payload;
}

module.exports = { work, other: work };
