export { Claims } from './claims';
export {
  ClaimedRunsView,
  ClaimedRunView,
  ClaimInput,
  CompleteInput,
  FailInput,
  LeaseInput,
  LeaseView,
  ReportedRunView,
} from './consumer.dto';
export { ConsumersModule } from './consumers.module';
export { Reports } from './reports';
