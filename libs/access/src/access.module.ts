import { Module } from '@nestjs/common';
import { APP_GUARD } from '@nestjs/core';
import { AccessGuard } from './access.guard';
import { ApiKeys } from './api-keys';

@Module({
  providers: [ApiKeys, { provide: APP_GUARD, useClass: AccessGuard }],
  exports: [ApiKeys],
})
export class AccessModule {}
