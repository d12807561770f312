import {
  type BeforeApplicationShutdown,
  Injectable,
  type OnApplicationBootstrap,
} from '@nestjs/common';
import { CANCEL_TOPIC, Leases } from '#engine';
import { Database, Notifications } from '#platform/database';
import { Contact, Routine } from '#platform/runtime';
import { Settings } from '#platform/settings';
import { FAILURE, SUCCESS } from '../protocol/envelope';
import { IS_GIVEN, mayHandBack } from './dispatches';
import { ExecutorClient } from './executor-client';
import { ExecutorDirectory } from './executor-directory';
import { Killer } from './killer';
import { Settlement } from './settlement';

const PROBES_PER_TIMEOUT = 6;
const BATCH_SIZE = 200;

const CURRENT_LEASES = `
  SELECT DISTINCT run_id::text AS id, lease_token AS token
  FROM tminus.xxl_dispatches WHERE lease_token IS NOT NULL`;

/**
 * An executor runs one job's runs in order. So once a later one has succeeded there, its being busy
 * with the job says nothing about this one. A run that it never acknowledged may not have arrived, so
 * losing that one uses up no retry.
 */
const TAKE_DUE_PROBES = `
  WITH due AS (
    UPDATE tminus.xxl_dispatches dispatch SET probed_at = tminus.real_now()
    WHERE id = ANY (ARRAY(
      SELECT id FROM tminus.xxl_dispatches
      WHERE lease_token IS NOT NULL AND outcome IS NULL
        AND probed_at < tminus.real_now() - $1::float8 * interval '1 ms'
      ORDER BY probed_at LIMIT ${BATCH_SIZE} FOR NO KEY UPDATE SKIP LOCKED
    ))
    RETURNING id, address, job_number,
      vouched_at < tminus.real_now() - $2::float8 * interval '1 ms' AS is_overdue,
      triggered_at < tminus.real_now() - interval '1 day' AS is_day_old,
      EXISTS (
        SELECT FROM tminus.xxl_dispatches later
        WHERE later.job_number = dispatch.job_number AND later.id > dispatch.id
          AND later.address = dispatch.address AND later.outcome = 'succeeded'
          AND later.triggered_at > dispatch.triggered_at + $1::float8 * interval '1 ms'
      ) AS is_overtaken,
      trigger_code = 0 AND ${mayHandBack('dispatch.run_id', 'earlier.trigger_code = 0')} AS may_resend
  )
  SELECT address, job_number AS "jobId", json_agg(
    json_build_object('id', id::text, 'isOverdue', is_overdue, 'isOvertaken', is_overtaken,
      'isDayOld', is_day_old, 'mayResend', may_resend)
  ) AS dispatches
  FROM due GROUP BY address, job_number`;

const VOUCH = `
  UPDATE tminus.xxl_dispatches dispatch SET vouched_at = tminus.real_now() WHERE ${IS_GIVEN}`;

interface Probe {
  address: string;
  jobId: number;
  dispatches: {
    id: string;
    isOverdue: boolean;
    isOvertaken: boolean;
    isDayOld: boolean;
    mayResend: boolean;
  }[];
}

/**
 * Looks after the runs that executors have, whichever admin sent them: it keeps their leases, passes
 * on cancellations, and fails those that an executor has lost by dying or restarting.
 */
@Injectable()
export class Watchdog implements OnApplicationBootstrap, BeforeApplicationShutdown {
  private readonly renewal = new Routine('ExecutorLeases', () => this.renewLeases());
  private readonly patrol = new Routine(Watchdog.name, () => this.patrolOnce());
  /** A patrol can take long, so it is this that notices when the process was frozen. */
  private readonly pulse = new Routine('WatchdogPulse', () =>
    Promise.resolve(this.timeInContact()),
  );
  private readonly contact = new Contact();

  constructor(
    private readonly database: Database,
    private readonly notifications: Notifications,
    private readonly directory: ExecutorDirectory,
    private readonly leases: Leases,
    private readonly client: ExecutorClient,
    private readonly killer: Killer,
    private readonly settlement: Settlement,
    private readonly settings: Settings,
  ) {}

  onApplicationBootstrap(): void {
    if (this.settings.xxlAccessToken === undefined) return;
    this.notifications.on(CANCEL_TOPIC, (runId) => this.cancel([runId as string]));
    this.renewal.every(this.settings.leaseMs / 3);
    this.patrol.every(this.probeIntervalMs / 2);
    this.pulse.every(this.probeIntervalMs / 2);
    void this.renewal.tick();
  }

  beforeApplicationShutdown(): void {
    void this.renewal.stop();
    void this.patrol.stop();
    void this.pulse.stop();
  }

  private get probeIntervalMs(): number {
    return this.settings.xxlExecutorTimeoutMs / PROBES_PER_TIMEOUT;
  }

  /** For how long this admin has been able to take results without a break. */
  private timeInContact(): number {
    return this.contact.note(this.settings.xxlExecutorTimeoutMs / 2);
  }

  private async renewLeases(): Promise<void> {
    const current = await this.database.firing.query<{ id: string; token: string }>(CURRENT_LEASES);
    if (current.length === 0) return;
    const held = await this.leases.renew(current);
    this.cancel(held.filter(({ cancelRequested }) => cancelRequested).map(({ id }) => id));
    // Whatever an admin left half done is finished here.
    await this.settlement.settle(current.map(({ id }) => id));
  }

  private cancel(runIds: readonly string[]): void {
    // If this fails, the next renewal finds the runs again.
    if (runIds.length > 0) this.killer.cancelRuns(runIds).catch(() => undefined);
  }

  private async patrolOnce(): Promise<void> {
    const values = [this.probeIntervalMs, this.settings.xxlExecutorTimeoutMs];
    try {
      await this.directory.forgetExpired();
      for (let due; (due = await this.database.query<Probe>(TAKE_DUE_PROBES, values)).length > 0;) {
        await Promise.all(due.map((probe) => this.probe(probe)));
        if (due.flatMap(({ dispatches }) => dispatches).length < BATCH_SIZE) break;
      }
    } catch (error) {
      this.contact.lose();
      throw error;
    }
  }

  private async probe({ address, jobId, dispatches }: Probe): Promise<void> {
    const { kind, code } = await this.client.call(address, 'idleBeat', { jobId });
    const mayBeBusy =
      kind === 'answered'
        ? code !== SUCCESS
        : kind !== 'unreachable' && (await this.directory.isRegistered(address));

    // A registration alone does not tell an executor that is busy from one that has restarted.
    const vouched = dispatches.filter(
      ({ isOvertaken, isDayOld }) =>
        mayBeBusy && !isOvertaken && (kind === 'answered' || !isDayOld),
    );
    if (vouched.length > 0) await this.database.query(VOUCH, [vouched.map(({ id }) => id)]);

    // After a start, an outage or a freeze, executors get a full timeout to deliver the results they kept.
    const mayGiveUp = this.timeInContact() > this.settings.xxlExecutorTimeoutMs;
    const lost = dispatches.filter(
      (each) => mayGiveUp && each.isOverdue && !vouched.includes(each),
    );
    const cause = kind === 'answered' ? 'no longer has it' : 'has stopped answering';
    const msg = `The run was lost: ${address} ${cause}, and sent no result`;
    await this.settlement.report(
      lost.map(({ id, mayResend }) => ({
        id,
        code: FAILURE,
        msg,
        outcome: mayResend ? 'handedBack' : 'failed',
      })),
    );
  }
}
