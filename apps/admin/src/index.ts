export { AdminModule } from './admin.module';
export { startAdmin } from './start-admin';
