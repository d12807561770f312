export { failureOf, MAX_RESULT_BYTES, overrunMs, resultText } from './endings';
export { FinalError, RetryAfterError } from './errors';
export { MAX_LINE_LENGTH, MAX_LOG_CHARACTERS, MAX_LOG_LINES } from './log-limits';
export { assertSchema, callWithSchema, type PayloadSchema } from './payload-schema';
