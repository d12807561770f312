import { setTimeout as sleep } from 'node:timers/promises';
import { Injectable } from '@nestjs/common';
import { readInput } from '#api';
import { Database, DatabaseClock } from '#database';
import { DEFAULT_GROUP } from '#groups';
import { BuiltInHandler, FinalError, type RunContext } from '#handlers';
import { durationMs } from '#schedule';
import { Settings } from '#settings';
import { CLEANER, CleanerPayload } from './cleaner-payload.dto';
import { type Purge, purgeJobs, purgeRuns, purgeWhere } from './purges';

/** Purges what is complete. It rests after each batch, so that due runs stay on time. */
@Injectable()
export class Cleaner {
  private readonly purges: [name: string, purge: Purge][] = [
    // Runs go first, so that a job that was kept for its failed run goes the same night.
    ['runs', purgeRuns],
    ['jobs', purgeJobs],
    ['idempotencyKeys', purgeWhere('idempotent_requests', 'id', 'expires_at < now()')],
    ['workers', purgeWhere('workers', 'name', "alive_until < now() - interval '1 day'")],
  ];

  constructor(
    private readonly database: Database,
    private readonly clock: DatabaseClock,
    private readonly settings: Settings,
  ) {}

  /** Adds a feature's own rows to the nightly purge. It goes first, while old runs can still be read. */
  register(name: string, purge: Purge): void {
    this.purges.unshift([name, purge]);
  }

  @BuiltInHandler(CLEANER, { timeout: '12h' })
  async clear(payload: unknown, run: RunContext): Promise<Record<string, number>> {
    const { olderThan } = readInput(CleanerPayload, payload ?? {});
    if (olderThan !== undefined) await this.assertInDefaultGroup(run);
    const { jobRetentionMs, runRetentionMs } = this.settings;
    const now = this.clock.now();
    const cutoffs = {
      jobs: now - (olderThan === undefined ? jobRetentionMs : durationMs(olderThan)),
      runs: now - runRetentionMs,
    };

    const purged: Record<string, number> = {};
    for (const [name, purge] of this.purges) {
      let total = 0;
      let began = performance.now();
      for await (const count of purge(this.database.firing, cutoffs)) {
        total += count;
        await sleep(performance.now() - began, undefined, { signal: run.signal });
        began = performance.now();
      }
      purged[name] = total;
      run.log(`Purged ${name}: ${total}`);
    }
    return purged;
  }

  /** A purge reaches every group, so those who are limited to one must not choose what goes. */
  private async assertInDefaultGroup({ id }: RunContext): Promise<void> {
    const where = { id: BigInt(id), groupId: DEFAULT_GROUP.id };
    if ((await this.database.prisma.run.count({ where })) > 0) return;
    throw new FinalError(`olderThan: works only in the group ${DEFAULT_GROUP.name}`);
  }
}
