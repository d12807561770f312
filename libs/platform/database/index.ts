export { loadBackup } from './backup/load-backup';
export { readBackup } from './backup/read-backup';
export { writeBackup } from './backup/write-backup';
export { Clock } from './clock';
export { connect } from './connect';
export { DatabaseModule } from './database.module';
export { Database } from './database';
export {
  isDatabaseOutage,
  isDeadlock,
  isLockTimeout,
  isOutOfDisk,
  isPoolTimeout,
  isStatementTimeout,
  isUniqueViolation,
} from './errors';
export { allOf, idsOf, NEWEST_ROWS, newestMatches } from './newest-matches';
export { Notifications } from './notifications';
export { prepareDatabase } from './prepare-database';
export { PrivatePostgres } from './private-server/private-postgres';
export { startThrowawayPostgres } from './private-server/throwaway-postgres';
export { type PgClient, type PrismaRawClient, type Sql, sqlOverPg, sqlOverPrisma } from './sql';
export { TestClock } from './test-clock';
export { createThrowawayDatabase, type ThrowawayDatabase } from './throwaway-database';
export { TIMER_QUEUE, timerConnection } from './timer-schema';
export * from './generated/client';
export { transactionOrDryRun } from './dry-run';
