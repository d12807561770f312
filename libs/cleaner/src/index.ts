export { Cleaner } from './cleaner';
export { CLEANER } from './cleaner-payload.dto';
export { CleanerModule, CleanerScheduleModule } from './cleaner.module';
export { type Cutoffs, purgeWhere } from './purges';
