import { Module } from '@nestjs/common';
import { TimersModule } from '#timers';
import { ExecutorDirectory } from './executor-directory';
import { GroupAdministration } from './group-administration';
import { Groups } from './groups';

const providers = [ExecutorDirectory, GroupAdministration, Groups];

@Module({ imports: [TimersModule], providers, exports: providers })
export class GroupsModule {}
