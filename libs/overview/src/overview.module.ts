import { Module } from '@nestjs/common';
import { AccessModule } from '#access';
import { GroupsModule } from '#groups';
import { JobsModule } from '#jobs';
import { RunsModule } from '#runs';
import { TimersModule } from '#timers';
import { JobMatches } from './job-matches';
import { Overview } from './overview';
import { Tallier } from './tallier';
import { Workers } from './workers';

const services = [JobMatches, Overview, Workers];

@Module({
  imports: [AccessModule, GroupsModule, JobsModule, RunsModule, TimersModule],
  providers: [...services, Tallier],
  exports: services,
})
export class OverviewModule {}
