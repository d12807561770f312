export { withDeadline } from './deadline';
export { describeError } from './describe-error';
export { createLogger } from './logger';
export { Routine } from './routine';
export { StartupError } from './startup-error';
export { packageRoot, version } from './package';
