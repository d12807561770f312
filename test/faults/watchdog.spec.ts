import { Logger } from '@nestjs/common';
import { Client } from 'pg';
import { Database, Notifications, prepareDatabase } from '#platform/database';
import { Settings } from '#platform/settings';
import { Watchdog } from '../../libs/platform/database/watchdog';
import { createDatabase } from '../support/database';
import { Proxy } from './support/proxy';

let proxy: Proxy;
let database: Database;
let notifications: Notifications;

beforeAll(async () => {
  Logger.overrideLogger(false);
  const url = new URL(await createDatabase());
  await prepareDatabase(new Settings({ DATABASE_URL: url.href }));
  proxy = await Proxy.to({ path: `${url.searchParams.get('host')}/.s.PGSQL.5432` });
  database = new Database(`postgresql://tminus@127.0.0.1:${proxy.port}${url.pathname}`, '');
  notifications = new Notifications(database);
  await notifications.onModuleInit();
});

afterAll(async () => {
  proxy.close();
  notifications.onApplicationShutdown();
  await database.onApplicationShutdown();
});

it('drops the connections that went silent, and spares one made after the database came back', async () => {
  await database.query('SELECT');
  const setInterval = vi.spyOn(globalThis, 'setInterval').mockReturnValueOnce(undefined);
  new Watchdog(database, notifications).onModuleInit();
  const [tick] = setInterval.mock.lastCall;

  proxy.silence();
  const unanswered = database.query('SELECT');
  tick();
  proxy.heal();
  const later = new Client(database.connectionConfig).on('error', () => {});
  await later.connect();
  for (let second = 0; second < 3; second++) tick();

  await expect(unanswered).rejects.toThrow('Connection terminated');
  expect((await later.query('SELECT 1 AS one')).rows).toEqual([{ one: 1 }]);
});
