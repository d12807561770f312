import { Injectable } from '@nestjs/common';
import { Clock, Database, type Sql } from '#platform/database';
import { Duty } from '#platform/runtime';
import { endPendingRuns } from '../sql/end-pending-runs';
import { Bookmark } from '../timers/bookmark';

const BATCH_SIZE = 1000;

/** Locks the jobs, so that none of these runs gets a later expiry before it is marked. */
const FIND_EXPIRED = `
  SELECT run.id::text, tminus.to_ms(run.expires_at) AS at
  FROM tminus.runs run JOIN tminus.jobs job ON job.id = run.job_id
  WHERE run.state = 'pending' AND run.origin = 'once' AND job.expires_at <= tminus.now()
    AND run.expires_at BETWEEN tminus.from_ms($1::float8) AND tminus.now()
  ORDER BY run.expires_at
  LIMIT ${BATCH_SIZE}
  FOR NO KEY UPDATE OF job SKIP LOCKED`;

function findExpired(sql: Sql, since: number): Promise<{ id: string; at: number }[]> {
  return sql.query(FIND_EXPIRED, [since]);
}

/** Records one-shots that can no longer be claimed as missed. */
@Injectable()
export class Expiry {
  private readonly bookmark: Bookmark;

  constructor(
    private readonly database: Database,
    clock: Clock,
  ) {
    this.bookmark = new Bookmark(clock);
  }

  @Duty(1000)
  async runOnce(): Promise<void> {
    const { database, bookmark } = this;
    while ((await bookmark.look((since) => findExpired(database.firing, since))).length > 0) {
      await database.transaction(async () => {
        const expired = await findExpired(database, bookmark.since);
        await endPendingRuns(database, {
          ids: expired.map(({ id }) => id),
          state: 'missed',
          reason: 'It expired before it could run',
        });
      });
    }
  }
}
