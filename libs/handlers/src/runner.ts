import {
  Injectable,
  Logger,
  type OnApplicationBootstrap,
  type OnModuleDestroy,
} from '@nestjs/common';
import { type ClaimedRun, Leases, RunLogWriter } from '#runs';
import { describeError, Routine, withDeadline } from '#runtime';
import { Settings } from '#settings';
import { WakeUps } from '#timers';
import { Attempt } from './attempt';
import type { Handler } from './handler';
import { HandlerRegistry } from './handler-registry';
import { Lane } from './lane';
import { OpenAttempts } from './open-attempts';
import { Probation } from './probation';
import { ResultWriter } from './result-writer';
import { WorkerPresence } from './worker-presence';

const LAST_WRITE_MS = 5000;

/** Makes this process a worker: it claims the due runs of its handlers, and runs them. */
@Injectable()
export class Runner implements OnApplicationBootstrap, OnModuleDestroy {
  private readonly logger = new Logger(Runner.name);
  private readonly lanes = new Map<string, { handler: Handler; lane: Lane }>();
  /** The safety net under the timers: Redis may be away, or a wake-up lost with its process. */
  private readonly sweep = new Routine('Sweep', () =>
    this.wakeLanes((served) => this.leases.dueLanes(served)),
  );
  private readonly review = new Routine('Probation', () =>
    this.wakeLanes((served) => this.probation.review(served)),
  );
  private readonly renewal = new Routine('LeaseRenewal', () => this.attempts.renewLeases());
  private isStopping = false;

  constructor(
    private readonly registry: HandlerRegistry,
    private readonly presence: WorkerPresence,
    private readonly probation: Probation,
    private readonly attempts: OpenAttempts,
    private readonly results: ResultWriter,
    private readonly leases: Leases,
    private readonly logs: RunLogWriter,
    private readonly wakeUps: WakeUps,
    private readonly settings: Settings,
  ) {}

  async onApplicationBootstrap(): Promise<void> {
    for (const handler of this.registry.all) {
      const lane: Lane = new Lane(this.settings.concurrency, {
        claim: (limit) =>
          this.probation.claim({ lane: handler.name, limit, worker: this.presence.name }),
        begin: (run) => this.begin(run, handler, lane),
      });
      this.lanes.set(handler.name, { handler, lane });
    }
    await this.presence.join();
    this.wakeUps.subscribe({
      serves: (name) => this.serves(name),
      wake: (name, passOn) => this.lanes.get(name)?.lane.wake(passOn),
    });
    this.renewal.every(this.settings.leaseMs / 3);
    this.review.every(this.probation.shortTermMs);
    if (this.settings.sweepIntervalMs > 0) this.sweep.every(this.settings.sweepIntervalMs);
    void this.sweep.tick();
    this.logger.log(`Worker ${this.presence.name} serves ${[...this.lanes.keys()].join(', ')}`);
  }

  /** Stops claiming, lets running attempts finish within the grace period, and hands back the rest. */
  async onModuleDestroy(): Promise<void> {
    this.isStopping = true;
    void this.sweep.stop();
    void this.review.stop();
    const closed = Promise.all([...this.lanes.values()].map(({ lane }) => lane.close()));
    const finished = closed.then(() => this.attempts.whenEmpty());
    await withDeadline(finished, this.settings.shutdownGraceMs, 'Finishing').catch(() => undefined);

    const handedBack = closed.then(async () => {
      this.attempts.handBackAll();
      await finished;
      await this.presence.leave();
    });
    await withDeadline(handedBack, LAST_WRITE_MS, 'Writing the last results').catch(
      (error: unknown) =>
        this.logger.warn(
          `${describeError(error)}; open runs are taken over when their leases expire`,
        ),
    );
    this.results.close();
    void this.renewal.stop();
  }

  private serves(name: string): boolean {
    const handler = this.lanes.get(name)?.handler;
    if (!handler || this.isStopping) return false;
    return !(handler.isBuiltIn && this.presence.isTakenByUser(name));
  }

  private async wakeLanes(choose: (served: string[]) => Promise<string[]>): Promise<void> {
    const served = [...this.lanes.keys()].filter((name) => this.serves(name));
    for (const name of await choose(served)) this.lanes.get(name)?.lane.wake();
  }

  private begin(run: ClaimedRun, handler: Handler, lane: Lane): void {
    const attempt = new Attempt(run, handler, this.logs.open(run.id, run.attempt), (end) => {
      lane.attemptEnded();
      this.results.add(end, () => {
        this.attempts.remove(attempt);
        lane.resultWritten();
        if (this.probation.holds(run)) {
          this.probation.release();
          void this.review.tick();
        }
      });
    });
    this.attempts.add(attempt);
    // A claim for a suspect takes nothing else, so other runs may still be due.
    if (this.probation.holds(run)) lane.wake();
    void attempt.start();
  }
}
