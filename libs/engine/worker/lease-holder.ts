import { Injectable, Logger } from '@nestjs/common';
import { Notifications } from '#platform/database';
import { describeError, Routine, withDeadline } from '#platform/runtime';
import { Settings } from '#platform/settings';
import type { ClaimedRun } from '../sql/claim-due-runs';
import type { Line } from '../sql/find-due-lines';
import type { AttemptEnd } from '../sql/finish-attempts';
import type { Lease } from '../sql/renew-leases';
import { CANCEL_TOPIC } from '../sql/request-cancel';
import { Backlog } from '../timers/backlog';
import { WakeUps } from '../timers/wake-ups';
import { Leases } from './leases';
import { PoisonRuns } from './poison-runs';
import { QueueWorker } from './queue-worker';
import { Slots } from './slots';

const LAST_WRITE_MS = 5000;

export type Interruption = 'cancelled' | 'handedBack' | 'lost';

export interface OpenAttempt {
  /** Never rejects. Gives undefined if the attempt goes on elsewhere, where its lease is kept too. */
  readonly ended: Promise<AttemptEnd | undefined>;
  interrupt?(reason: Interruption): void;
}

/** What a holder of leases is for. */
export interface Work {
  /** Its attempts are recorded under this name. */
  readonly name: string;
  /** Those that it serves at the moment. */
  queues(): readonly string[];
  /** False leaves a line to others. */
  accepts?(line: Line): boolean;
  /** Asked just before each claim. */
  mayClaim?(queue: string): Promise<boolean>;
  slotsPerTarget?(queue: string): number | undefined;
  begin(run: ClaimedRun, queue: string): OpenAttempt;
}

/** Makes the holders of this process, each with what it needs of the engine. */
@Injectable()
export class LeaseHolders {
  /** Called when a holder has recorded the last of its attempts. */
  onIdle: (() => void) | undefined;

  constructor(
    readonly leases: Leases,
    readonly wakeUps: WakeUps,
    readonly backlog: Backlog,
    readonly notifications: Notifications,
    readonly settings: Settings,
  ) {}

  start(work: Work): LeaseHolder {
    return new LeaseHolder(work, this);
  }
}

/** Claims runs when they come due, keeps their leases while the work is done, and records how it ended. */
export class LeaseHolder {
  private readonly workers = new Map<string, QueueWorker>();
  private readonly open = new Map<ClaimedRun, OpenAttempt>();
  /** A flood has thousands of these, so they must not keep their runs and attempts in memory. */
  private readonly unwritten = new Set<Lease>();
  private readonly poison: PoisonRuns;
  private readonly review = new Routine(PoisonRuns.name, () => this.claimPoisonRun());
  private readonly renewal = new Routine('LeaseRenewal', () => this.renewLeases());
  private isStopping = false;

  constructor(
    private readonly work: Work,
    private readonly engine: LeaseHolders,
  ) {
    const { leases, wakeUps, notifications, settings } = engine;
    this.poison = new PoisonRuns(leases, settings);
    // The notice may be about an earlier attempt of the run, so the lease decides.
    notifications.on(CANCEL_TOPIC, (runId) => {
      for (const { id } of this.open.keys()) if (id === runId) void this.renewal.tickAfresh();
    });
    wakeUps.subscribe({
      queues: () => this.queues(),
      wake: (queue, passOn) => this.workerOf(queue).wake(passOn),
    });
    this.renewal.every(settings.leaseMs / 3);
    this.review.every(this.poison.shortTermMs);
  }

  /** For a queue that it has only now begun to serve. */
  wake(queue: string): void {
    if (this.isStopping) return;
    this.engine.backlog.note(queue, 0);
    this.workerOf(queue).wake();
  }

  /** Stops claiming, lets attempts finish within the grace period, and hands back the rest. */
  async stop(andThen?: () => Promise<void>): Promise<void> {
    this.isStopping = true;
    const workers = (): QueueWorker[] => [...this.workers.values()];
    const closed = Promise.all([this.review.stop(), ...workers().map((worker) => worker.close())]);
    const finished = closed.then(() => Promise.all(workers().map((worker) => worker.whenIdle())));
    const { shutdownGraceMs } = this.engine.settings;
    const logger = new Logger(LeaseHolder.name);
    if (this.open.size > 0) {
      logger.log(`Stopping. Open attempts have ${shutdownGraceMs / 1000} s to finish`);
    }
    await withDeadline(finished, shutdownGraceMs, 'Finishing').catch(() => undefined);

    const handedBack = closed.then(async () => {
      for (const attempt of this.open.values()) attempt.interrupt?.('handedBack');
      await finished;
      await andThen?.();
    });
    await withDeadline(handedBack, LAST_WRITE_MS, 'Writing the last results').catch(
      (error: unknown) =>
        logger.warn(`${describeError(error)}; open runs are taken over when their leases expire`),
    );
    void this.renewal.stop();
  }

  private queues(): readonly string[] {
    return this.isStopping ? [] : this.work.queues();
  }

  private workerOf(queue: string): QueueWorker {
    return this.workers.get(queue) ?? this.addWorker(queue);
  }

  private addWorker(queue: string): QueueWorker {
    const { backlog, leases, settings } = this.engine;
    const slotsPerTarget = this.work.slotsPerTarget?.(queue);
    const slots = new Slots({ slots: settings.concurrency, slotsPerTarget });
    const letGo = (lease: Lease): void => {
      this.letGo(lease);
      worker.letGo();
    };
    const worker: QueueWorker = new QueueWorker(queue, backlog, slots, {
      accepts: (line) => this.accepts(line),
      claim: (lines) =>
        leases.claim({ queue, lines, worker: this.work.name }, this.work.mayClaim?.(queue)),
      attempt: (run) => {
        const attempt = this.work.begin(run, queue);
        this.open.set(run, attempt);
        return attempt.ended;
      },
      record: (run, end) => {
        this.open.delete(run);
        if (!end) return letGo(run);
        this.unwritten.add(end);
        leases.record(end, letGo);
      },
    });
    this.workers.set(queue, worker);
    return worker;
  }

  private accepts(line: Line): boolean {
    return this.queues().includes(line.queue) && (this.work.accepts?.(line) ?? true);
  }

  private async claimPoisonRun(): Promise<void> {
    for (const line of await this.poison.review(this.queues())) {
      const run = this.accepts(line) && (await this.poison.claim(line, this.work.name));
      if (run) this.workerOf(line.queue).add([run]);
    }
  }

  private letGo(lease: Lease): void {
    this.unwritten.delete(lease);
    if (this.open.size + this.unwritten.size === 0) this.engine.onIdle?.();
    if (this.poison.holds(lease)) {
      this.poison.release();
      void this.review.tick();
    }
  }

  private async renewLeases(): Promise<void> {
    const open = [...this.open];
    const held = [...this.open.keys(), ...this.unwritten];
    if (held.length === 0) return;
    const renewed = await this.engine.leases.renew(held);
    const leases = new Map(renewed.map((lease) => [`${lease.id} ${lease.token}`, lease]));
    for (const [run, attempt] of open) {
      const lease = leases.get(`${run.id} ${run.token}`);
      if (!lease || lease.cancelRequested) attempt.interrupt?.(lease ? 'cancelled' : 'lost');
    }
  }
}
