export { DEFAULT_GROUP, ensureGroup, findGroup, type GroupRef, laneOf } from './ensure-group';
export { Groups } from './groups';
export { GroupsModule } from './groups.module';
