export { Cleaner } from './cleaner';
export { CleanerModule, CleanerScheduleModule } from './cleaner.module';
export { type Cutoffs, purgeWhere } from './purges';
