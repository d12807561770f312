export { TminusClient } from '#client';
export { FinalError, RetryAfterError, type RunContext, type RunEvent } from '#handlers';
export { JobHandler, type JobHandlerOptions } from './job-handler.decorator';
export type { TminusAsyncOptions, TminusOptions } from './options';
export { TminusModule } from './tminus.module';
