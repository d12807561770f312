// This library also runs in browsers. From the server's libraries it may import types only.
export type { Page, ProblemCode, Problems, RecordKind, RecordName } from '#platform/http';
export { addressIn } from './address';
export { TminusClient } from './client';
export { isProblem, type Problem, TminusConnectionError, TminusError } from './errors';
export type { HandlerName, PayloadOf, Payloads, ReceivedPayload } from './payloads';
export type * from './resources/access';
export type * from './resources/articles';
export type * from './resources/calendars';
export type * from './resources/cancellations';
export type * from './resources/channels';
export type * from './resources/consumers';
export type * from './resources/erasures';
export type * from './resources/events';
export type * from './resources/feeds';
export type * from './resources/groups';
export type * from './resources/imports';
export type * from './resources/job-matches';
export type * from './resources/jobs';
export type * from './resources/limits';
export type * from './resources/overview';
export type * from './resources/overrides';
export type * from './resources/pauses';
export type * from './resources/run-matches';
export type * from './resources/runs';
export type * from './resources/schedule-files';
export type * from './resources/schedules';
export type * from './resources/search';
export type * from './resources/test-clock';
export type * from './resources/upcoming';
export type * from './resources/webhook-secret';
export type * from './resources/xxl-import';
export type * from './resources/xxl-jobs';
export { apiBase, type Call, type ClientOptions, type Method } from './transport';
export type {
  CallOptions,
  ChangeOptions,
  CreateOptions,
  Input,
  PutOptions,
  Query,
  WriteOptions,
} from './types';
