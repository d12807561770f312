import { Injectable } from '@nestjs/common';
import { Database } from '#platform/database';
import { isWithin, type Scope } from '#platform/http';
import { Batcher } from '#platform/runtime';
import type { Consumer } from './consumer';
import { CONSUMERS_ATTEMPTS, type ConsumersAttempt, ConsumerTimeouts } from './consumer-timeouts';
import { readToken } from './token';

const FIND = `${CONSUMERS_ATTEMPTS} AND id = ANY ($1::bigint[])`;
const FIND_BY_CONSUMER = `${CONSUMERS_ATTEMPTS} AND worker = $1`;

export interface HeldAttempt extends ConsumersAttempt {
  groupId: number;
  attempt: number;
  worker: string;
  cancelRequested: boolean;
}

/** What every report begins with. */
export interface Report {
  id: string;
  token: string;
  scope: Scope;
}

/** Finds the attempts that reports are about. Those that arrive together share a statement. */
@Injectable()
export class HeldAttempts {
  private readonly lookups = new Batcher((ids: string[]) => this.findAll(ids), { maxSize: 500 });

  constructor(
    private readonly database: Database,
    private readonly timeouts: ConsumerTimeouts,
  ) {}

  /** Gives undefined unless the token holds the run's lease. An attempt past its timeout is ended. */
  async find({ id, token, scope }: Report, hasStopped = false): Promise<HeldAttempt | undefined> {
    const lease = readToken(token, id)?.lease;
    const attempt = lease === undefined ? undefined : (await this.lookups.add(id)).get(id);
    if (!attempt || attempt.token !== lease || !isWithin(scope, attempt.groupId)) return undefined;
    return (await this.timeouts.endIfOverdue(attempt, hasStopped)) ? undefined : attempt;
  }

  async allOf({ name, scope }: Consumer): Promise<HeldAttempt[]> {
    const found = await this.database.firing.query<HeldAttempt>(FIND_BY_CONSUMER, [name]);
    return found.filter(({ groupId }) => isWithin(scope, groupId));
  }

  private async findAll(ids: string[]): Promise<Map<string, HeldAttempt>> {
    const found = await this.database.firing.query<HeldAttempt>(FIND, [ids]);
    return new Map(found.map((attempt) => [attempt.id, attempt]));
  }
}
