import { Module } from '@nestjs/common';
import { MessageHandler } from './message-handler';

@Module({ providers: [MessageHandler] })
export class DeliveryHandlersModule {}
