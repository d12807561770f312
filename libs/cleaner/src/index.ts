export { Cleaner } from './cleaner';
export { CleanerModule, CleanerScheduleModule } from './cleaner.module';
export { type Cutoffs, type Purge, purgeWhere } from './purges';
