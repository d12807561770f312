import { Injectable } from '@nestjs/common';
import { underField } from '#api';

/** What the admin knows about the payloads of one handler. */
export interface PayloadRule {
  /** Throws an `InputError`, with a field relative to the payload, for one that cannot work. */
  check?(payload: unknown): void | Promise<void>;
  /** The payload as answers and searches may see it. */
  redact?(payload: unknown): unknown;
  /** Undoes `redact` from the payload that this one replaces, or throws an `InputError`. */
  restore?(payload: unknown, readStored: () => Promise<unknown>): Promise<unknown>;
}

@Injectable()
export class PayloadRules {
  private readonly rules = new Map<string, PayloadRule>();

  register(handler: string, rule: PayloadRule): void {
    this.rules.set(handler, rule);
  }

  check(handler: string, payload: unknown): void | Promise<void> {
    return this.rules.get(handler)?.check?.(payload);
  }

  redact(handler: string, payload: unknown): unknown {
    const rule = this.rules.get(handler);
    return rule?.redact ? rule.redact(payload) : payload;
  }

  /** `readStored` is called only if something is masked, and gives undefined for a new job. */
  async restore(
    handler: string,
    payload: unknown,
    readStored: () => Promise<unknown>,
  ): Promise<unknown> {
    const rule = this.rules.get(handler);
    try {
      return rule?.restore ? await rule.restore(payload, readStored) : payload;
    } catch (error) {
      throw underField('payload', error);
    }
  }
}
