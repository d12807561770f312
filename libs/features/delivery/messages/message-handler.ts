import { Injectable } from '@nestjs/common';
import { BuiltInHandler, type HandlerOptions } from '#engine';
import type { ReminderContext, RunContext } from '#features/reminders';
import { Database, type Receipt } from '#platform/database';
import { FinalError } from '#platform/handlers';
import { describeError } from '#platform/runtime';
import { Settings } from '#platform/settings';
import { ChannelSender } from '../channels/channel-sender';
import { Channels } from '../channels/channels';
import { DeliveryError, type Prospects } from '../delivery-error';
import { deliveryId, PATIENT_RETRY, readStored } from '../delivery-run';
import { afterErasure } from './after-erasure';
import { compose } from './compose';
import { Invitations } from './invitations';
import { type Message, wholeText } from './message';
import { MESSAGE_HANDLER, type MessagePayload, readMessagePayload } from './message-payload';

export const MESSAGE_OPTIONS: HandlerOptions = { retry: PATIENT_RETRY, timeout: '5m' };

export interface MessageResult {
  deliveredTo: string[] | 'log';
}

@Injectable()
export class MessageHandler {
  constructor(
    private readonly channels: Channels,
    private readonly sender: ChannelSender,
    private readonly invitations: Invitations,
    private readonly database: Database,
    private readonly settings: Settings,
  ) {}

  @BuiltInHandler(MESSAGE_HANDLER, MESSAGE_OPTIONS)
  async send(given: unknown, run: ReminderContext): Promise<MessageResult> {
    const payload = readStored(readMessagePayload, given);
    const message = await this.messageOf(payload, run);
    if (payload.channels.length === 0) {
      run.log(wholeText(message.wordsFor()));
      return { deliveredTo: 'log' };
    }

    const receipts = await this.receiptsOf(run);
    const outcomes = await Promise.all(
      payload.channels.map((name) => this.sendTo(name, message, run, receipts.get(name))),
    );
    const failures = outcomes.filter((failure) => failure !== undefined);
    if (failures.length === 0) return { deliveredTo: payload.channels };
    throw new DeliveryError(failures.map((failure) => failure.message).join('; '), {
      final: failures.every(({ final }) => final),
      retryAfterMs: Math.max(...failures.map(({ retryAfterMs }) => retryAfterMs)),
    });
  }

  /** A payload that was stored unchecked goes out without what cannot be used, and the log says so. */
  private async messageOf(payload: MessagePayload, run: ReminderContext): Promise<Message> {
    const faults = new Set<string>();
    const { message, options } = compose(payload, run, {
      defaultZone: this.settings.timeZone,
      onFault: ({ field, reason }) => {
        if (!faults.has(field)) run.log(`Ignored in payload.${field}: ${reason}`);
        faults.add(field);
      },
    });
    const wordsFor: Message['wordsFor'] = (recipient) =>
      readStored(() => message.wordsFor(recipient), payload);
    const invitation =
      run.event && options.invitation
        ? await this.invitations.issue(run, run.event, options.invitation)
        : undefined;
    return { ...message, wordsFor, invitation };
  }

  private async latest(message: Message, run: ReminderContext): Promise<Message> {
    const rest = await afterErasure(this.database, run);
    return rest ? this.messageOf(readStored(readMessagePayload, rest.payload), rest.run) : message;
  }

  /** Gives the failure, if there is one, so that no channel holds up another. */
  private async sendTo(
    name: string,
    message: Message,
    run: ReminderContext,
    receipt: Receipt | undefined,
  ): Promise<DeliveryError | undefined> {
    if (receipt?.isComplete) {
      run.log(`${name}: sent by an earlier attempt`);
      return undefined;
    }
    const reached = receipt?.reached ?? [];
    try {
      const channel = await this.channels.find(name);
      if (!channel) throw new DeliveryError('there is no channel of this name', { final: true });
      await this.sender.send(channel, message, {
        id: deliveryId(this.database.installationId, run.id, name),
        group: run.group,
        reached,
        latest: () => this.latest(message, run),
        signal: run.signal,
        log: (line) => run.log(`${name}: ${line}`),
      });
      await this.keepReceipt(run, name, { isComplete: true, reached: [] });
      run.log(`${name}: sent`);
      return undefined;
    } catch (error) {
      const prospects: Prospects =
        error instanceof DeliveryError ? error : { final: error instanceof FinalError };
      if (prospects.reached?.length) {
        const progress = { isComplete: false, reached: [...reached, ...prospects.reached] };
        await this.keepReceipt(run, name, progress);
      }
      return new DeliveryError(`${name}: ${describeError(error)}`, prospects);
    }
  }

  private async receiptsOf({ id, attempt }: RunContext): Promise<Map<string, Receipt>> {
    if (attempt === 1) return new Map();
    const receipts = await this.database.prisma.receipt.findMany({ where: { runId: BigInt(id) } });
    return new Map(receipts.map((receipt) => [receipt.channel, receipt]));
  }

  /** The message has gone, so failing to note that must not be what sends it again. */
  private async keepReceipt(
    run: RunContext,
    channel: string,
    progress: Pick<Receipt, 'isComplete' | 'reached'>,
  ): Promise<void> {
    const key = { runId: BigInt(run.id), channel };
    await this.database.prisma.receipt
      .upsert({ where: { runId_channel: key }, create: { ...key, ...progress }, update: progress })
      .catch((error: unknown) => run.log(`${channel}: no receipt kept: ${describeError(error)}`));
  }
}
