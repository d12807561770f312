import { Injectable } from '@nestjs/common';
import { Clock, Database, idsOf } from '#platform/database';
import { Contact, Duty } from '#platform/runtime';
import { Settings } from '#platform/settings';
import type { AttemptEnd } from '../sql/finish-attempts';
import { Bookmark } from '../timers/bookmark';
import { endOf, type HeldRun } from '../worker/ending';
import { Leases } from '../worker/leases';

const BATCH_SIZE = 1000;
const MAX_LOST_LEASES = 5;
/** A longer silence between two passes means that the database, or this process, was away. */
const LONGEST_GAP_MS = 5000;

const FIND_EXPIRED = `
  SELECT id::text, job_id::text AS "jobId", lease_token AS token, lost_leases AS "lostLeases", worker,
    policy, failures, tminus.to_ms(lease_expires_at) AS at
  FROM tminus.runs
  WHERE state = 'running' AND lease_expires_at >= tminus.from_ms($1::float8)
    AND lease_expires_at < tminus.real_now()
  ORDER BY lease_expires_at
  LIMIT ${BATCH_SIZE}`;

/** A shared lock, so that admins do not take each other's looks for locks. */
const FIND_UNLOCKED = `
  SELECT id::text FROM tminus.runs WHERE id = ANY ($1::bigint[]) FOR SHARE SKIP LOCKED`;

interface ExpiredLease extends HeldRun {
  lostLeases: number;
  worker: string;
  at: number;
}

/** Takes runs back from workers that have stopped renewing their leases. */
@Injectable()
export class Rescuer {
  private readonly contact = new Contact();
  /** When runs were last found locked. A lock stops renewals too, so they get the same grace. */
  private readonly locked = new Map<string, number>();
  private readonly bookmark: Bookmark;

  constructor(
    private readonly database: Database,
    private readonly leases: Leases,
    private readonly settings: Settings,
    clock: Clock,
  ) {
    this.bookmark = new Bookmark(clock);
  }

  /**
   * An outage stops healthy workers from renewing too. So after one, and after a start, they get a
   * full lease period in which to renew or to write their results.
   */
  @Duty(1000)
  async runOnce(): Promise<void> {
    const expired = await this.findExpired();
    const now = performance.now();
    const inContactMs = this.contact.note(LONGEST_GAP_MS, now);

    if (expired.length === 0 || inContactMs < this.settings.leaseMs) return;
    await this.noteLocks(expired, now);
    // A run whose job alone is locked, as a frequent cron's often is, is tried again at the next pass.
    await this.leases.tryFinish(expired.filter(({ id }) => !this.locked.has(id)).map(lose));
  }

  private async noteLocks(runs: readonly ExpiredLease[], now: number): Promise<void> {
    for (const [id, since] of this.locked) {
      if (now - since > this.settings.leaseMs) this.locked.delete(id);
    }
    const ids = runs.map(({ id }) => id);
    const unlocked = await idsOf(this.database.firing, { text: FIND_UNLOCKED, values: [ids] });
    for (const id of ids) if (!unlocked.includes(id)) this.locked.set(id, now);
  }

  private async findExpired(): Promise<ExpiredLease[]> {
    try {
      return await this.bookmark.look((since) =>
        this.database.firing.query<ExpiredLease>(FIND_EXPIRED, [since]),
      );
    } catch (error) {
      this.contact.lose();
      throw error;
    }
  }
}

function lose(run: ExpiredLease): AttemptEnd {
  const final = run.lostLeases + 1 >= MAX_LOST_LEASES;
  const silence = `The worker ${run.worker} stopped renewing its lease`;
  const error = final
    ? `${silence}; after ${MAX_LOST_LEASES} lost leases the run is given up`
    : silence;
  return endOf(run, { outcome: 'lost', error, final });
}
