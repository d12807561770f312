import { Injectable } from '@nestjs/common';
import { BuiltInHandler, type RunContext } from '#handlers';
import { stringifyJson } from '#json';

@Injectable()
export class MessageHandler {
  @BuiltInHandler('msgJobHandler')
  send(payload: unknown, run: RunContext): { deliveredTo: 'log' } {
    const { text = payload } = (payload ?? {}) as { text?: unknown };
    run.log(typeof text === 'string' ? text : stringifyJson(text));
    return { deliveredTo: 'log' };
  }
}
