import { Module } from '@nestjs/common';
import { MaintenanceModule } from '#engine';
import { DeliveryModule } from '#features/delivery';
import { AlertCourier } from './alerts/alert-courier';
import { AlertErasure } from './alerts/alert-erasure';
import { Alerts } from './alerts/alerts';
import { FailureWatch } from './alerts/failure-watch';
import { HolidayWatch } from './alerts/holiday-watch';
import { NoWorkerWatch } from './alerts/no-worker-watch';
import { Health } from './health';
import { HealthController } from './health.controller';
import { Metrics } from './metrics/metrics';
import { MetricsController } from './metrics/metrics.controller';
import { Overview } from './overview/overview';
import { OverviewController } from './overview/overview.controller';
import { Workers } from './overview/workers';
import { RollUp } from './roll-up/roll-up';

/** For admins: the overview, health, metrics and alerts. */
@Module({
  imports: [DeliveryModule, MaintenanceModule],
  controllers: [OverviewController, HealthController, MetricsController],
  providers: [
    AlertCourier,
    AlertErasure,
    Alerts,
    FailureWatch,
    Health,
    HolidayWatch,
    Metrics,
    NoWorkerWatch,
    Overview,
    RollUp,
    Workers,
  ],
})
export class InsightsModule {}
