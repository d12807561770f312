import { DeliveryError } from '../delivery-error';
import type { HttpResponse } from '../http/exchange';
import { assertSuccess, describeStatus } from '../http/http-status';
import { quote } from '../secrecy';
import type { ChatChannel } from './channel';
import { CHAT_SERVICES } from './chat-services';

export interface ChatPost {
  url: URL;
  body: string;
  isCut: boolean;
}

/** The request that posts `text`, or as much of it as the service takes. */
export function chatPost(
  channel: ChatChannel,
  text: string,
  { id, now }: { id: string; now: number },
): ChatPost {
  const service = CHAT_SERVICES[channel.type];
  const posting = { id, secret: channel.secret, now };
  const url = new URL(channel.url);
  service.signUrl?.(url, posting);

  const jsonOf = (part: string): string => JSON.stringify(service.body(part, posting));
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
  response: HttpResponse,
  { now, hidden }: { now: number; hidden: readonly (string | undefined)[] },
): void {
  const service = CHAT_SERVICES[type];
  const { verdict } = service;
  const body = response.text.trim();
  const json = fieldsOf(body);
  // DingTalk's documentation shows the code as a number in one place and as text in another.
  const code = verdict ? parseInt(String(json?.[verdict.codeField]), 10) : NaN;
  const text = quote(response.text, hidden);

  // Feishu sends some codes with a 400. Any other failing status speaks for itself.
  if (verdict && code && [200, 400].includes(response.status)) {
    const message = quote(String(json?.[verdict.messageField]), hidden);
    throw new DeliveryError(`Error ${code}: ${message}`, verdict.prospects(code, message));
  }
  if ([401, 403, 404].includes(response.status) && service.refuses?.(body)) {
    throw new DeliveryError(describeStatus({ ...response, text }), { final: true });
  }
  assertSuccess({ ...response, text }, now);
  if (code === 0 || service.confirms?.(body, json)) return;
  throw new DeliveryError(`The answer is not one of ${type}'s: ${text}`);
}

function fieldsOf(text: string): Record<string, unknown> | undefined {
  try {
    return { ...(JSON.parse(text) as object) };
  } catch {
    return undefined;
  }
}
