export { DeliveryHandlersModule } from './delivery.module';
