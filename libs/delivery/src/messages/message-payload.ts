import { isObject, isString } from 'class-validator';
import { isLosslessNumber } from 'lossless-json';
import { readInput, TextField, TextListField } from '#api';
import { objectIn, stringifyJson } from '#json';

export const MESSAGE_HANDLER = 'msgJobHandler';
export const MAX_RECIPIENTS = 100;

/** What the sender of a message may choose, apart from its channels. */
export class MessageFields {
  @TextListField({ max: 2000, maxItems: MAX_RECIPIENTS, description: 'One recipient, or a list.' })
  to?: string[];

  @TextField({ max: 2000 })
  subject?: string;

  @TextField({ max: 256 * 1024 })
  text?: string;
}

class AddressedMessage extends MessageFields {
  @TextListField({ max: 255, maxItems: 10 })
  channel!: string[];
}

export interface MessagePayload extends MessageFields {
  channels: string[];
  /** The fields that are the user's own. */
  extra: Record<string, unknown>;
}

function asText(value: unknown): string | undefined {
  if (value === undefined || value === null) return undefined;
  return isString(value) ? value : stringifyJson(value);
}

/** Any payload will do for the run log. Only one that names a channel is held to rules. */
export function readMessagePayload(payload: unknown): MessagePayload {
  // A job that has come from executors has its JSON in a string.
  const spelled = objectIn(payload);
  if (spelled && 'channel' in spelled) return readMessagePayload(spelled);
  if (!isObject<Record<string, unknown>>(payload) || isLosslessNumber(payload)) {
    return { channels: [], text: asText(payload), extra: {} };
  }
  const { channel = null, to, subject, text, ...extra } = payload;
  if (channel === null)
    return { channels: [], subject: asText(subject), text: asText(text), extra };

  const names = isString(channel) ? channel.split(/[,，]/) : channel;
  const read = readInput(AddressedMessage, { channel: names, to, subject, text });
  const channels = [...new Set(read.channel)];
  return { channels, to: read.to, subject: read.subject, text: read.text, extra };
}
