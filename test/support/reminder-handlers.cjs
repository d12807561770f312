const { appendFileSync } = require('node:fs');
const { work } = require('./handlers.cjs');

/** Like `work`, and records the event that it was given as well. */
function remind(payload, run) {
  const entry = { event: 'remind', id: run.id, jobId: run.jobId, seen: run.event, payload };
  appendFileSync(process.env.TEST_RECORD_FILE, `${JSON.stringify(entry)}\n`);
  return work(payload, run);
}

module.exports = { remind };
