export {
  BulkEventsInput,
  BulkEventsOptions,
  KeyedEventInput,
  WrittenEventsView,
} from './bulk/bulk.dto';
export {
  EventChanges,
  EventInput,
  EventQuery,
  EventWriteOptions,
  ExceptionInput,
  OccurrenceQuery,
  ReminderInput,
} from './event-input.dto';
export { judgeForPerson } from './erasure/judge-for-person';
export type { EventRecord } from './event-record';
export { type EventRequest, isRefusal } from './event-planner';
export { EventQueries, noSuchEvent } from './event-queries';
export { eventStoreFor } from './event-store-for';
export { type EventResult, EventStore } from './event-store';
export {
  EventSummary,
  EventView,
  OccurrenceView,
  ReminderEffectView,
  ReminderView,
  WrittenEventView,
} from './event-view.dto';
export { Events } from './events';
export { changedInput } from './read-event';
export { effectOf, readSpecs } from './read-reminder';
export { OWNER_PREFIX, reminderKeyPrefix } from './reminder-jobs';
export { EventPurgeModule, EventsModule, RemindersModule } from './reminders.module';
export {
  eventIn,
  type ReminderContext,
  type RunContext,
  type RunEvent,
  RunEventModule,
} from './run-event';
export {
  type Handover,
  isOutdated,
  type PlaceInSeries,
  placesIn,
  type SentReminder,
} from './sent-reminders';
export { type EventAddress, findEvents } from './sql/find-events';
export { lockEvents } from './sql/lock-events';
