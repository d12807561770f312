// A worker over HTTP in a process of its own, from the package that users install.
const { startWorker } = require('../../packages/tminus-client/dist/worker.js');
const { handlersRecordingIn } = require('./recording-handlers.cjs');

startWorker({ handlers: handlersRecordingIn(process.env.TEST_RECORD_FILE) }).then(() =>
  console.log('The worker has started'),
);
