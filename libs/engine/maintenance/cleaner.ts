import { setTimeout as sleep } from 'node:timers/promises';
import { Injectable } from '@nestjs/common';
import { Clock, Database } from '#platform/database';
import { FinalError } from '#platform/handlers';
import { readInput } from '#platform/http';
import { Settings } from '#platform/settings';
import { durationMs } from '#schedule';
import { DEFAULT_GROUP } from '../groups/ensure-group';
import { findChildren } from '../sql/delete-jobs';
import type { HandlerContext } from '../worker/handler';
import { BuiltInHandler } from '../worker/job-handler.decorator';
import { CLEANER, CleanerPayload } from './cleaner-payload.dto';
import { purgeHistory } from './purge-history';
import { type Purge, purgeJobs, purgeWhere } from './purges';

/** Less work than this holds up nothing, and an advance of a test clock would wait out every rest. */
const SHORTEST_REST_MS = 10;

/** Purges what is complete. It rests for as long as it has worked, so that due runs stay on time. */
@Injectable()
export class Cleaner {
  private readonly purges: [name: string, purge: Purge][] = [
    // Runs go first, so that a job that was kept for its failed run goes the same night.
    ['runs', purgeHistory],
    ['jobs', purgeJobs],
    ['idempotencyKeys', purgeWhere('idempotent_requests', 'id', 'expires_at < tminus.now()')],
    [
      'erasureNotes',
      purgeWhere('erasure_notes', 'id', "created_at < tminus.now() - interval '30 days'"),
    ],
    [
      'workers',
      purgeWhere('workers', 'name', "alive_until < tminus.real_now() - interval '1 day'"),
    ],
  ];

  constructor(
    private readonly database: Database,
    private readonly clock: Clock,
    private readonly settings: Settings,
  ) {}

  /** Adds a feature's own rows to the nightly purge. It goes first, while old runs can still be read. */
  register(name: string, purge: Purge): void {
    this.purges.unshift([name, purge]);
  }

  @BuiltInHandler(CLEANER, { timeout: '12h' })
  async clear(payload: unknown, run: HandlerContext): Promise<Record<string, number>> {
    const { olderThan } = readInput(CleanerPayload, payload ?? {});
    // A purge reaches every group, so those who are limited to one must not choose what goes.
    if (olderThan !== undefined && run.group !== DEFAULT_GROUP.name) {
      throw new FinalError(`olderThan: works only in the group ${DEFAULT_GROUP.name}`);
    }
    const { jobRetentionMs, runRetentionMs } = this.settings;
    const now = this.clock.now();
    const cutoffs = {
      jobs: now - (olderThan === undefined ? jobRetentionMs : durationMs(olderThan)),
      runs: now - runRetentionMs,
      children: await findChildren(this.database.firing),
    };

    const purged: Record<string, number> = {};
    for (const [name, purge] of this.purges) {
      let total = 0;
      let began = performance.now();
      for await (const count of purge(this.database, cutoffs)) {
        total += count;
        run.signal.throwIfAborted();
        const workedMs = performance.now() - began;
        if (workedMs < SHORTEST_REST_MS) continue;
        await sleep(workedMs, undefined, { signal: run.signal });
        began = performance.now();
      }
      purged[name] = total;
      if (total > 0) run.log(`Purged ${name}: ${total}`);
    }
    return purged;
  }
}
