import { Injectable } from '@nestjs/common';
import { InputError } from '#api';
import type { GroupRef } from '#groups';
import { type JobRecord, Jobs } from '#jobs';
import { objectIn, parseExact } from '#json';
import { PayloadRules } from '#runs';

/** Turns an `executorParam` into a payload. */
@Injectable()
export class Parameters {
  constructor(
    private readonly jobs: Jobs,
    private readonly rules: PayloadRules,
  ) {}

  /**
   * It stays text, except that a built-in handler gets the object that it spells out. Masks stand for
   * values that `stored` has.
   */
  async payloadOf(
    text: string,
    { group, handler }: { group: GroupRef; handler: string },
    stored?: JobRecord,
  ): Promise<unknown> {
    const isBuiltIn = group.destination === 'workers' && this.rules.nameOf(handler) === handler;
    const given = (isBuiltIn ? objectIn(text) : undefined) ?? text;
    const readStored = (): Promise<unknown> =>
      Promise.resolve(stored && parseExact(stored.payload));
    try {
      const payload = await this.rules.restore(handler, given, readStored);
      await this.jobs.checkPayload(group, handler, payload);
      return payload;
    } catch (error) {
      if (!(error instanceof InputError)) throw error;
      const field = error.field.replace(/^payload/, 'executorParam');
      throw new InputError(field === 'handler' ? 'executorHandler' : field, error.reason);
    }
  }
}
