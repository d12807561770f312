import type { HandlerName } from '#sdk/client';
import type { HandlerFor, Handlers } from '#sdk/worker';

/** As in a file of handlers. */
export type TestHandler<Name extends HandlerName = HandlerName> = HandlerFor<Name>;

export interface TestTminusOptions {
  /** By name. What a file of handlers exports can be given as it is. */
  handlers?: Handlers;
  /** Where the clock stands at first; the real time by default. */
  now?: Date | string | number;
  /** Settings by their names, such as `TMINUS_TIME_ZONE`. Only `TMINUS_SECRET_KEY` is taken from the environment. */
  settings?: Record<string, string | number | undefined>;
  /**
   * A PostgreSQL server on which to make the throwaway database; `TMINUS_TEST_POSTGRES_URL` by
   * default. With neither, a private server is started.
   */
  postgresUrl?: string | undefined;
}
