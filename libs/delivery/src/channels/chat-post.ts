import { DeliveryError } from '../delivery-error';
import type { HttpAnswer } from '../http/guarded-http';
import { assertSuccess } from '../http/http-status';
import { quote } from '../secrecy';
import type { ChatChannel } from './channel';
import { CHAT_SERVICES } from './chat-services';

export interface ChatPost {
  url: URL;
  body: string;
  isCut: boolean;
}

/** The request that posts `text`, or as much of it as the service takes. */
export function chatPost(channel: ChatChannel, text: string, now: number): ChatPost {
  const service = CHAT_SERVICES[channel.type];
  const signing = { secret: channel.secret, now };
  const url = new URL(channel.url);
  service.signUrl?.(url, signing);

  const jsonOf = (part: string): string => JSON.stringify(service.body(part, signing));
  const sent = shorten(text, (part) => service.fits(part, jsonOf(part)));
  return { url, body: jsonOf(sent), isCut: sent !== text };
}

/** `text` if it fits, or else its longest start that does with an ellipsis, by bisection. */
function shorten(text: string, fits: (text: string) => boolean): string {
  if (fits(text)) return text;
  const start = (length: number): string =>
    `${text.slice(0, length).replace(/[\ud800-\udbff]$/, '')}…`;
  let [longestFit, shortestMisfit] = [0, text.length];
  while (shortestMisfit - longestFit > 1) {
    const middle = (longestFit + shortestMisfit) >> 1;
    if (fits(start(middle))) longestFit = middle;
    else shortestMisfit = middle;
  }
  return start(longestFit);
}

/** Throws unless the service says that it took the message. */
export function assertPosted(
  { type }: ChatChannel,
  answer: HttpAnswer,
  { now, hidden }: { now: number; hidden: readonly (string | undefined)[] },
): void {
  const { verdict } = CHAT_SERVICES[type];
  const fields = fieldsOf(answer.text);
  const code = verdict && fields[verdict.codeField];
  const text = quote(answer.text, hidden);

  // Feishu sends some codes with a 400. Any other failing status speaks for itself.
  if (verdict && typeof code === 'number' && code !== 0 && [200, 400].includes(answer.status)) {
    const message = quote(String(fields[verdict.messageField]), hidden);
    throw new DeliveryError(`Error ${code}: ${message}`, verdict.prospects(code, message));
  }
  assertSuccess({ ...answer, text }, now);
  if (verdict && code !== 0) throw new DeliveryError(`The answer is not one of ${type}'s: ${text}`);
}

function fieldsOf(text: string): Record<string, unknown> {
  try {
    return { ...(JSON.parse(text) as object) };
  } catch {
    return {};
  }
}
