import { Injectable } from '@nestjs/common';
import { parseExact } from '#platform/json';
import { describeError } from '#platform/runtime';
import { UnreadableSecret } from '#platform/secrets';
import { assertAllowed, hasLists } from '../groups/allow-lists';
import { GroupDirectory, type KnownGroup } from '../groups/group-directory';
import { isNightlyCleaner } from '../groups/restricted-handlers';
import { PayloadRules } from '../jobs/payload-rules';
import { PayloadSecrets } from '../jobs/payload-secrets';
import { CLEANER } from '../maintenance/cleaner-payload.dto';
import type { RetryPolicy } from '../runs/policy';
import type { Claimed, ClaimedRun } from '../sql/claim-due-runs';
import type { AttemptEnd } from '../sql/finish-attempts';
import { endOf } from './ending';

/** Outlasts the restarts that bring a new key to every process. */
const RETRY_FOR_KEY: RetryPolicy = { attempts: 15, delay: '2s', maxDelay: '10m' };

/** What happens between a claim and its taker, in this process or another. */
@Injectable()
export class RunStarts {
  private readonly unlisted = new Set<string>();

  constructor(
    private readonly groups: GroupDirectory,
    private readonly rules: PayloadRules,
    private readonly secrets: PayloadSecrets,
  ) {}

  /** For a handler that only does a feature's own work, which no group's list should have to name. */
  allowEverywhere(handler: string): void {
    this.unlisted.add(handler);
  }

  /** Gives the runs that may start, with their secrets decrypted, and the ends of the others. */
  async prepare(claimed: Claimed['runs']): Promise<{ runs: ClaimedRun[]; refused: AttemptEnd[] }> {
    const runs: ClaimedRun[] = [];
    const refused: AttemptEnd[] = [];
    const groups = await this.groups.require(claimed.map(({ groupId }) => groupId));
    for (const run of claimed) {
      try {
        const group = groups.get(run.groupId) as KnownGroup;
        if (hasLists(group)) this.checkLists(run, group);
        runs.push({ ...run, group: group.name, payload: this.secrets.decrypted(run) });
      } catch (error) {
        const final = !(error instanceof UnreadableSecret && error.mayPass);
        refused.push(
          endOf(run, { outcome: 'failed', error: describeError(error), final }, RETRY_FOR_KEY),
        );
      }
    }
    return { runs, refused };
  }

  private checkLists({ handler, key, payload }: Claimed['runs'][number], group: KnownGroup): void {
    if (this.unlisted.has(handler) || (handler === CLEANER && isNightlyCleaner({ group, key })))
      return;
    assertAllowed(group, { handler, payload: parseExact(payload) }, this.rules);
  }
}
