export { Attempt } from './attempt';
export { FinalError, RetryAfterError } from './errors';
export type { Handler, HandlerOptions, RunContext, RunEvent } from './handler';
export { loadHandlerFile } from './handler-file';
export { HandlerRegistry } from './handler-registry';
export { HandlersModule } from './handlers.module';
export { Lane } from './lane';
export { BuiltInHandler, JobHandler } from './job-handler.decorator';
