import { Logger } from '@nestjs/common';
import type { ClaimedRun } from '#runs';
import { describeError } from '#runtime';

/** Ended attempts whose results may wait to be written, per slot. They are what a crash repeats. */
const UNWRITTEN_PER_SLOT = 4;

export interface LaneWork {
  claim(limit: number): Promise<ClaimedRun[]>;
  begin(run: ClaimedRun): void;
}

/** The slots of one handler in one worker. It claims while runs may be due and slots are free. */
export class Lane {
  private readonly logger = new Logger(Lane.name);
  private running = 0;
  private leased = 0;
  private mayHaveDueRuns = false;
  private passOn: (() => void) | undefined;
  private claiming: Promise<void> | undefined;
  private isClosed = false;

  constructor(
    private readonly slots: number,
    private readonly work: LaneWork,
  ) {}

  wake(passOn?: () => void): void {
    this.mayHaveDueRuns = true;
    this.passOn = passOn ?? this.passOn;
    this.fill();
  }

  attemptEnded(): void {
    this.running--;
    this.fill();
  }

  resultWritten(): void {
    this.leased--;
    this.fill();
  }

  /** Resolves once the runs of a claim that is under way have begun. */
  async close(): Promise<void> {
    this.isClosed = true;
    await this.claiming;
    this.askForHelp();
  }

  private get freeSlots(): number {
    if (this.isClosed) return 0;
    return Math.min(this.slots - this.running, this.slots * (1 + UNWRITTEN_PER_SLOT) - this.leased);
  }

  private fill(): void {
    if (this.mayHaveDueRuns) this.claiming ??= this.claimWhilePossible();
  }

  private async claimWhilePossible(): Promise<void> {
    try {
      // Slots that come free in this turn of the event loop are filled by one claim.
      await new Promise(setImmediate);
      while (this.mayHaveDueRuns && this.freeSlots > 0) {
        await this.claimOnce(this.freeSlots);
        await new Promise(setImmediate);
      }
      if (this.mayHaveDueRuns) this.askForHelp();
    } catch (error) {
      // The sweep wakes the lane again, and reports an outage that lasts.
      this.logger.debug(`A claim failed: ${describeError(error)}`);
    }
    this.passOn = undefined;
    this.claiming = undefined;
  }

  private async claimOnce(limit: number): Promise<void> {
    this.mayHaveDueRuns = false;
    const runs = await this.work.claim(limit);
    if (runs.length === limit) {
      this.mayHaveDueRuns = true;
      this.askForHelp();
    }
    this.running += runs.length;
    this.leased += runs.length;
    for (const run of runs) this.work.begin(run);
  }

  private askForHelp(): void {
    this.passOn?.();
    this.passOn = undefined;
  }
}
