import { Module } from '@nestjs/common';
import { DeliveryModule } from '#delivery';
import { GroupsModule } from '#groups';
import { JobsModule } from '#jobs';
import { OverviewModule } from '#overview';
import { RunsModule } from '#runs';
import { TimersModule } from '#timers';
import { AlertCourier } from './alerts/alert-courier';
import { Alerts } from './alerts/alerts';
import { FailureWatch } from './alerts/failure-watch';
import { NoWorkerWatch } from './alerts/no-worker-watch';
import { Health } from './health';
import { Metrics } from './metrics/metrics';
import { RunTotals } from './metrics/run-totals';

@Module({
  imports: [DeliveryModule, GroupsModule, JobsModule, OverviewModule, RunsModule, TimersModule],
  providers: [AlertCourier, Alerts, FailureWatch, Health, Metrics, NoWorkerWatch, RunTotals],
  exports: [Health, Metrics],
})
export class MonitoringModule {}
