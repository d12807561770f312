import { type DynamicModule, Module } from '@nestjs/common';
import { StartupError } from '#runtime';
import { Settings } from '#settings';
import { Database } from './database';
import { DatabaseClock } from './database-clock';
import { migrate } from './migrate';
import { Notifications } from './notifications';
import { Watchdog } from './watchdog';

async function openDatabase({ databaseUrl }: Settings): Promise<Database> {
  if (databaseUrl === undefined) throw new StartupError('DATABASE_URL is not set');
  return new Database(databaseUrl, await migrate(databaseUrl));
}

/** The root of every tminus process: its settings and its migrated database, for all modules. */
@Module({})
export class DatabaseModule {
  static forRoot(settings: Settings): DynamicModule {
    return {
      module: DatabaseModule,
      global: true,
      providers: [
        { provide: Settings, useValue: settings },
        { provide: Database, useFactory: openDatabase, inject: [Settings] },
        DatabaseClock,
        Notifications,
        Watchdog,
      ],
      exports: [Settings, Database, DatabaseClock, Notifications],
    };
  }
}
