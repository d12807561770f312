export { Database } from './database';
export { DatabaseClock } from './database-clock';
export { DatabaseModule } from './database.module';
export { isDatabaseOutage, isDeadlock, isLockTimeout } from './errors';
export * from './generated/client';
export { allOf, newestMatches } from './newest-matches';
export { Notifications } from './notifications';
export { type PgClient, type PrismaRawClient, type Sql, sqlOverPg, sqlOverPrisma } from './sql';
