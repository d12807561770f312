import { Module } from '@nestjs/common';
import { RunsModule } from '#runs';
import { TimersModule } from '#timers';
import { Claims } from './claims';
import { ConsumerPresence } from './consumer-presence';
import { ConsumerTimeouts } from './consumer-timeouts';
import { OpenPolls } from './open-polls';
import { Reports } from './reports';

@Module({
  imports: [RunsModule, TimersModule],
  providers: [Claims, ConsumerPresence, ConsumerTimeouts, OpenPolls, Reports],
  exports: [Claims, Reports],
})
export class ConsumersModule {}
