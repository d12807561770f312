import { createHash } from 'node:crypto';
import type { Policy } from '#engine';
import type { Caller, Scope } from '#platform/http';
import type { ConsumerInput } from './consumer.dto';

/** Marks the attempts whose timeouts the admins must watch, since no worker does. */
export const NAME_PREFIX = 'consumer:';

/** A consumer's rules for the jobs that set none, and whether a retry waits for it after a timeout. */
export type Defaults = Pick<Policy, 'retry' | 'timeout'> & Pick<ConsumerInput, 'overrun'>;

/** Whoever polls with one key, under one name, for one set of handlers, with the same defaults. */
export interface Consumer {
  name: string;
  handlers: string[];
  max: number;
  scope: Scope;
  defaults: Defaults;
}

export function consumerOf(input: ConsumerInput, caller: Caller): Consumer {
  const { handlers, max = 1, name, retry, timeout, overrun } = input;
  const defaults = { retry: retry && { ...retry }, timeout, overrun };
  const digest = createHash('sha256').update(JSON.stringify([caller.id, handlers, defaults]));
  return {
    name: `${NAME_PREFIX}${name ?? caller.name}-${digest.digest('hex').slice(0, 8)}`,
    handlers,
    max,
    scope: caller.scope,
    defaults,
  };
}
