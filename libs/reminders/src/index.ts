export { EventCatalogue } from './event-catalogue';
export {
  EventChanges,
  EventInput,
  EventKey,
  EventLocator,
  EventQuery,
  EventWriteOptions,
  ReminderInput,
} from './event-input.dto';
export { EventSummary, EventView, ReminderView, WrittenEventView } from './event-view.dto';
export { Events } from './events';
export { EventPurgeModule, RemindersModule } from './reminders.module';
