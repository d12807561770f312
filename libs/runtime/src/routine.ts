import { Logger } from '@nestjs/common';
import { describeError } from './describe-error';

/**
 * Background work that is done again and again. It never overlaps itself and never throws, and an
 * outage costs two log lines: one when it begins and one when it is over.
 */
export class Routine {
  private readonly logger: Logger;
  private current: Promise<void> | undefined;
  private timer: NodeJS.Timeout | undefined;
  private failure: string | undefined;
  private stopped = false;

  constructor(
    name: string,
    private readonly work: () => Promise<unknown>,
  ) {
    this.logger = new Logger(name);
  }

  /** Does the work now, unless it is under way. */
  tick(): Promise<void> {
    if (this.stopped) return Promise.resolve();
    return (this.current ??= this.workOnce().finally(() => (this.current = undefined)));
  }

  every(ms: number): void {
    this.timer = setInterval(() => void this.tick(), ms);
  }

  async stop(): Promise<void> {
    this.stopped = true;
    clearInterval(this.timer);
    await this.current;
  }

  private async workOnce(): Promise<void> {
    try {
      await this.work();
      if (this.failure !== undefined) this.logger.log('Working again');
      this.failure = undefined;
    } catch (error) {
      const failure = describeError(error);
      if (failure !== this.failure) this.logger.warn(`Failed, and will keep trying: ${failure}`);
      this.failure = failure;
    }
  }
}
