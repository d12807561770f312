import { Injectable } from '@nestjs/common';
import { Database } from '#database';
import { Jobs } from './jobs';

const BATCH_SIZE = 100;

const OWING = "FROM tminus.runs WHERE state = 'succeeded' AND policy ? 'children' ORDER BY id";
const PEEK = `SELECT true ${OWING} LIMIT 1`;
const TAKE = `
  UPDATE tminus.runs run SET policy = run.policy - 'children'
  FROM (SELECT id, policy ${OWING} LIMIT ${BATCH_SIZE} FOR NO KEY UPDATE SKIP LOCKED) owing
  WHERE run.id = owing.id
  RETURNING owing.policy -> 'children' AS children`;

/**
 * Triggers the children of runs that have succeeded. A run's own list of children is the record of
 * what it owes, and goes in the transaction that pays, so each child is triggered exactly once.
 */
@Injectable()
export class ChildJobs {
  constructor(
    private readonly database: Database,
    private readonly jobs: Jobs,
  ) {}

  async runOnce(): Promise<void> {
    let mayHaveMore = true;
    while (mayHaveMore && (await this.database.firing.query(PEEK)).length > 0) {
      mayHaveMore = await this.triggerBatch();
    }
  }

  private triggerBatch(): Promise<boolean> {
    return this.jobs.write(async (writer) => {
      const parents = await this.database.query<{ children: string[] }>(TAKE);
      const ids = parents.flatMap(({ children }) => children);
      const jobs = new Map((await writer.lock({ ids })).map((job) => [job.id, job]));
      for (const id of ids) {
        const child = jobs.get(id);
        if (child) await writer.trigger(child);
      }
      return parents.length > 0;
    });
  }
}
