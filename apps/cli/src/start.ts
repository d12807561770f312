import { type DynamicModule, type INestApplicationContext, Module } from '@nestjs/common';
import { NestFactory } from '@nestjs/core';
import { EngineModule, type Handler } from '#engine';
import { DatabaseModule } from '#platform/database';
import type { Settings } from '#platform/settings';
import { WorkerModule } from '../../worker/src';

export type Role = 'up' | 'admin' | 'worker';

export interface Started {
  app: INestApplicationContext;
  /** What an admin tells the operator about how to begin. */
  welcome?: string;
}

@Module({})
class RootModule {}

export async function start(role: Role, settings: Settings, handlers: Handler[]): Promise<Started> {
  const root = (...imports: NonNullable<DynamicModule['imports']>): DynamicModule => ({
    module: RootModule,
    imports: [DatabaseModule.forRoot(settings), EngineModule, ...imports],
  });
  if (role === 'worker') {
    const worker = root(WorkerModule.with(handlers));
    return { app: await NestFactory.createApplicationContext(worker, { abortOnError: false }) };
  }
  const { AdminModule, startAdmin } = await import('../../admin/src/index.js');
  const modules = role === 'up' ? [AdminModule, WorkerModule.with(handlers, role)] : [AdminModule];
  return startAdmin(root(...modules), settings);
}
