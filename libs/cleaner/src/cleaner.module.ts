import { Module } from '@nestjs/common';
import { JobsModule } from '#jobs';
import { RunsModule } from '#runs';
import { Cleaner } from './cleaner';
import { CleanerSchedule } from './cleaner-schedule';

/** For workers: the handler. */
@Module({ providers: [Cleaner], exports: [Cleaner] })
export class CleanerModule {}

/** For admins: the nightly job. */
@Module({ imports: [JobsModule, RunsModule], providers: [CleanerSchedule] })
export class CleanerScheduleModule {}
