import { Injectable } from '@nestjs/common';
import { Database, DatabaseClock } from '#database';
import { storable } from '#json';
import { settledUntil } from '../settled-until';
import { ALERT_GROUP, type Alert, alertOf, type Finding, runs, type Watch } from './watch';

const MAX_CAUSE_LENGTH = 150;

interface Trouble {
  group: string;
  handler: string;
  state: 'failed' | 'missed';
  count: number;
  /** Of the newest such run. */
  id: string;
  cause: string;
}

const FIND = `
  SELECT run_group.name AS "group", trouble.handler, trouble.state::text, trouble.count,
    newest.id::text, split_part(coalesce(newest.reason, newest.error, ''), E'\\n', 1) AS cause
  FROM (
    SELECT group_id, handler, state, count(*)::integer, max(id) AS id FROM tminus.runs
    WHERE state IN ('failed', 'missed')
      AND finished_at > tminus.from_ms($1::float8) AND finished_at <= tminus.from_ms($2::float8)
    GROUP BY 1, 2, 3
  ) trouble
  JOIN tminus.runs newest ON newest.id = trouble.id
  JOIN tminus.groups run_group ON run_group.id = trouble.group_id
  WHERE run_group.name <> $3
  ORDER BY trouble.count DESC, newest.id`;

/** Runs that failed for good or were missed. It remembers the instant up to which they are reported. */
@Injectable()
export class FailureWatch implements Watch<number> {
  readonly kind = 'failures';

  constructor(
    private readonly database: Database,
    private readonly clock: DatabaseClock,
  ) {}

  firstMemory(): number {
    return this.clock.now();
  }

  async look(from: number, isQuiet: boolean): Promise<Finding<number>> {
    if (isQuiet) return { memory: from };
    const to = Math.max(from, await settledUntil(this.database));
    const troubles = await this.database.query<Trouble>(FIND, [from, to, ALERT_GROUP]);
    return { memory: to, alert: troubles.length > 0 ? describe(troubles) : undefined };
  }
}

function describe(troubles: readonly Trouble[]): Alert {
  const totals = ['failed', 'missed'].flatMap((wanted) => {
    const matching = troubles.filter(({ state }) => state === wanted);
    const total = matching.reduce((sum, { count }) => sum + count, 0);
    return total > 0 ? `${runs(total)} ${wanted}` : [];
  });
  const lines = troubles.map(
    ({ group, handler, state, count, id, cause }) =>
      `${handler} in ${group}: ${runs(count)} ${state}. Run ${id}: ${storable(cause, MAX_CAUSE_LENGTH)}`,
  );
  return alertOf(totals.join(', '), lines);
}
