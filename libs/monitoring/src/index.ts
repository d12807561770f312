export { Health, HealthView } from './health';
export { Metrics, METRICS_CONTENT_TYPE } from './metrics/metrics';
export { MonitoringModule } from './monitoring.module';
