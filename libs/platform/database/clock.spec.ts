import { Settings } from '#platform/settings';
import { createDatabase } from '../../../test/support/database';
import { eventually } from '../../../test/support/wait';
import { Clock } from './clock';
import { Database } from './database';
import { prepareDatabase } from './prepare-database';

it('gives no time to store after a suspend, until it has asked the database again', async () => {
  const { url } = await prepareDatabase(new Settings({ DATABASE_URL: await createDatabase() }));
  const database = new Database(url, 'test');
  const clock = new Clock(database);
  await clock.onModuleInit();

  // The monotonic clock misses an hour that the host's date and the database have seen.
  const monotonic = performance.now.bind(performance);
  vi.spyOn(performance, 'now').mockImplementation(() => monotonic() - 3_600_000);
  expect(() => clock.checkedNow()).toThrow('jumped');

  const now = await eventually(() => clock.checkedNow());
  expect(Math.abs(now - Date.now())).toBeLessThan(60_000);
  clock.onApplicationShutdown();
  await database.onApplicationShutdown();
});
