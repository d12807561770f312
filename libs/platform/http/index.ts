export {
  Allow,
  type Caller,
  type CallerRequest,
  CurrentCaller,
  CurrentScope,
  isWithin,
  type Permission,
  type Scope,
} from './caller';
export { escapeHtml } from './escape-html';
export {
  BooleanField,
  ChoiceField,
  ChoiceListField,
  DurationField,
  Field,
  type FieldOptions,
  IdField,
  InstantField,
  IntegerField,
  isId,
  KeyField,
  NameField,
  NestedField,
  NestedListField,
  TextField,
  TextListField,
} from './fields';
export { heavyRead } from './heavy-read';
export { movedView, MovedView, QuietHoursDto } from './human-time.dto';
export { IdempotencyModule } from './idempotency.module';
export { Idempotency, type RequestKey, serializeResponse } from './idempotency';
export { ApiIdempotencyKey, Idempotent } from './idempotent';
export { InputError, RowErrors, type RowFault, underField } from './input-error';
export { InputPipe, MAX_BODY_BYTES, parseJsonBody, readParam } from './input.pipe';
export { JsonField } from './json-field';
export { GroupLocator, Keyed, type KeyedReference } from './keyed';
export { closeConnectionsOnShutdown } from './close-connections';
export { NeedsBody } from './needs-body';
export { readBodies } from './read-bodies';
export { createOpenApiDocument } from './openapi/document';
export { ApiTextBody } from './openapi/operations';
export { endEarly, endIdsEarly, type Page, pageOf, PageQuery } from './page';
export {
  alreadyExists,
  assertExpected,
  type Expected,
  IfMatch,
  IfNoneMatch,
  lockName,
  Precondition,
} from './preconditions';
export { ProblemFilter, problemOf } from './problem.filter';
export {
  type Cause,
  codeAndParams,
  coded,
  type ProblemCode,
  type Problems,
  type RecordKind,
  type RecordName,
  type RunObstacle,
} from './problems';
export { type Fault, fieldNamesOf, readInput, readNested } from './read-input';
export { Route } from './route';
export { readTimeRange, TimeRangeQuery } from './time-range';
export { isoTime, VersionField, ViewField } from './view';
