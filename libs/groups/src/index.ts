export { DEFAULT_GROUP, ensureGroup, findGroup, type GroupRef, laneOf } from './ensure-group';
export { readAddress } from './address';
export { type Executor, ExecutorDirectory } from './executor-directory';
export { appNameOf, GroupAdministration } from './group-administration';
export { ExecutorView, GroupInput, GroupName, GroupView, groupView } from './group.dto';
export { Groups } from './groups';
export { GroupsModule } from './groups.module';
export { namedGroup } from './named-group';
export { EXECUTORS_TOPIC } from './topics';
