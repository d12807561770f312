import { setImmediate, setTimeout as sleep } from 'node:timers/promises';
import { Injectable } from '@nestjs/common';
import { type AttemptEnd, Leases, RunLogWriter } from '#runs';
import { Routine } from '#runtime';

const BATCH_SIZE = 500;
const RETRY_MS = 250;
const BLOCKED_RETRY_MS = 50;

interface Unwritten {
  end: AttemptEnd;
  onWritten: () => void;
}

/** Writes results in batches. It keeps them through an outage, so that the work is not done again. */
@Injectable()
export class ResultWriter {
  private readonly unwritten: Unwritten[] = [];
  private readonly routine = new Routine(ResultWriter.name, () => this.writeAll());
  private draining: Promise<void> | undefined;
  private isClosed = false;

  constructor(
    private readonly leases: Leases,
    private readonly logs: RunLogWriter,
  ) {}

  add(end: AttemptEnd, onWritten: () => void): void {
    this.unwritten.push({ end, onWritten });
    this.draining ??= this.drain();
  }

  /** Gives up on what is left; those runs are taken over when their leases expire. */
  close(): void {
    this.isClosed = true;
  }

  private async drain(): Promise<void> {
    // Handlers that end in this turn of the event loop share one statement.
    await setImmediate();
    await this.routine.tick();
    while (this.unwritten.length > 0 && !this.isClosed) {
      await sleep(RETRY_MS);
      await this.routine.tick();
    }
    this.draining = undefined;
  }

  private async writeAll(): Promise<void> {
    while (this.unwritten.length > 0) {
      const batch = this.unwritten.slice(0, BATCH_SIZE);
      // Whoever sees that a run has ended can read its whole log.
      await this.logs.flush();
      const { blocked } = await this.leases.tryFinish(batch.map(({ end }) => end));
      this.unwritten.splice(0, batch.length);
      for (const { end, onWritten } of batch) {
        if (!blocked.includes(end)) onWritten();
        else if (!this.isClosed) setTimeout(() => this.add(end, onWritten), BLOCKED_RETRY_MS);
      }
    }
  }
}
