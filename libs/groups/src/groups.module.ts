import { Module } from '@nestjs/common';
import { Groups } from './groups';

@Module({ providers: [Groups], exports: [Groups] })
export class GroupsModule {}
