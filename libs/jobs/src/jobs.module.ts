import { Module } from '@nestjs/common';
import { GroupsModule } from '#groups';
import { RunsModule } from '#runs';
import { TimersModule } from '#timers';
import { ChildJobs } from './child-jobs';
import { JobCatalogue } from './job-catalogue';
import { JobRequests } from './job-requests';
import { JobViews } from './job-views';
import { Jobs } from './jobs';
import { Planner } from './recurrence/planner';

const providers = [ChildJobs, JobCatalogue, JobRequests, JobViews, Jobs, Planner];

@Module({ imports: [GroupsModule, RunsModule, TimersModule], providers, exports: providers })
export class JobsModule {}
