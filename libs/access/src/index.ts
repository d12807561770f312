export { AccessModule } from './access.module';
export { ApiKeys } from './api-keys';
