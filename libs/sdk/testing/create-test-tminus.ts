import { Clock, createThrowawayDatabase, startThrowawayPostgres } from '#platform/database';
import { type Advance, TminusClient } from '#sdk/client';
import type { TestTminusOptions } from './options';
import type * as Server from './start-tminus';

export interface TestTminus {
  readonly client: TminusClient;
  readonly url: string;
  readonly apiKey: string;
  /** For `TminusModule` and `jobsIn`. Your own tables may go there too. */
  readonly databaseUrl: string;
  /** The time on the test clock. */
  readonly now: () => Date;
  /** Takes a duration such as `24h`, or `{ to }`. Runs all that comes due, and gives the new time. */
  readonly advance: (step: string | Advance) => Promise<Date>;
  /** Stops tminus and removes its database. */
  readonly close: () => Promise<void>;
}

/** A whole tminus in this process, on a throwaway database whose clock moves only when told to. */
export async function createTestTminus(options: TestTminusOptions = {}): Promise<TestTminus> {
  const { postgresUrl = process.env.TMINUS_TEST_POSTGRES_URL } = options;
  const opening = postgresUrl ? createThrowawayDatabase(postgresUrl) : startThrowawayPostgres();
  // eslint-disable-next-line @typescript-eslint/no-require-imports -- it loads while PostgreSQL makes its files
  const { startTminus } = require('./start-tminus') as typeof Server;
  const { app, ...started } = await startTminus(await opening, options);
  const client = new TminusClient({ url: started.url, apiKey: started.apiKey });
  const clock = app.get(Clock);
  return {
    ...started,
    client,
    now: () => new Date(clock.now()),
    advance: async (step) => {
      const { now } = await client.testClock.advance(
        typeof step === 'object' ? step : { by: step },
      );
      return new Date(now);
    },
  };
}
