import { type DynamicModule, Module } from '@nestjs/common';
import { AccessPurgesModule } from '#access';
import { ArticlesModule } from '#articles';
import { CleanerModule } from '#cleaner';
import { DeliveryHandlersModule } from '#delivery';
import { type Handler, HandlersModule } from '#handlers';
import { EventPurgeModule } from '#reminders';

/** A worker with the built-in handlers. */
@Module({
  imports: [
    AccessPurgesModule,
    ArticlesModule,
    CleanerModule,
    DeliveryHandlersModule,
    EventPurgeModule,
  ],
})
export class WorkerModule {
  static with(usersHandlers: Handler[], seat?: string): DynamicModule {
    return { module: WorkerModule, imports: [HandlersModule.register(usersHandlers, seat)] };
  }
}
