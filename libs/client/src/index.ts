// This library also runs in browsers. From the server's libraries it may import types only.
export type { Page } from '#api';
export { addressIn } from './address';
export { TminusClient } from './client';
export { type Problem, TminusConnectionError, TminusError } from './errors';
export type * from './resources/articles';
export type * from './resources/channels';
export type * from './resources/access';
export type * from './resources/events';
export type * from './resources/job-matches';
export type * from './resources/consumers';
export type * from './resources/jobs';
export type * from './resources/limits';
export type * from './resources/overview';
export type * from './resources/runs';
export type * from './resources/schedules';
export type * from './resources/webhook-secret';
export type { Call, ClientOptions, Method } from './transport';
export type { CallOptions, Input, Query, WriteOptions } from './types';
