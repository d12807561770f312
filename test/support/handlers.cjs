// The handlers of test workers that are processes of their own.
const { handlersRecordingIn } = require('./recording-handlers.cjs');

module.exports = handlersRecordingIn(process.env.TEST_RECORD_FILE);
