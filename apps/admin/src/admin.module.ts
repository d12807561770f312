import { Module } from '@nestjs/common';
import { ScheduleModule } from '@nestjs/schedule';
import { AccessModule } from '#access';
import { CleanerScheduleModule } from '#cleaner';
import { JobsModule } from '#jobs';
import { OverviewModule } from '#overview';
import { RunsModule } from '#runs';
import { TimersModule } from '#timers';
import { HealthController } from './controllers/health.controller';
import { JobController } from './controllers/job.controller';
import { JobMatchesController } from './controllers/job-matches.controller';
import { JobsController } from './controllers/jobs.controller';
import { OverviewController } from './controllers/overview.controller';
import { RunsController } from './controllers/runs.controller';
import { SchedulesController } from './controllers/schedules.controller';
import { Housekeeping } from './housekeeping';

@Module({
  imports: [
    ScheduleModule.forRoot(),
    AccessModule,
    CleanerScheduleModule,
    JobsModule,
    OverviewModule,
    RunsModule,
    TimersModule,
  ],
  controllers: [
    JobsController,
    JobController,
    JobMatchesController,
    SchedulesController,
    RunsController,
    OverviewController,
    HealthController,
  ],
  providers: [Housekeeping],
})
export class AdminModule {}
