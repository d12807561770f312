import { Module } from '@nestjs/common';
import { TimerLoader } from './timer-loader';
import { TimerQueue } from './timer-queue';
import { Timers } from './timers';
import { WakeUps } from './wake-ups';

const providers = [TimerQueue, Timers, TimerLoader, WakeUps];

@Module({ providers, exports: providers })
export class TimersModule {}
