/** How each chat service wants a message, and how it says that it did not take one. */
import { createHmac } from 'node:crypto';
import type { Prospects } from '../delivery-error';
import type { ChatChannel } from './channel';

export interface Signing {
  secret: string | undefined;
  now: number;
}

export interface ChatService {
  /** The JSON that posts `text` as plain text, in which nothing is markup or a mention. */
  body(text: string, signing: Signing): object;
  signUrl?(url: URL, signing: Signing): void;
  fits(text: string, json: string): boolean;
  /** For a service that reports failure inside an HTTP 200. */
  verdict?: {
    codeField: string;
    messageField: string;
    prospects(code: number, message: string): Prospects;
  };
}

const MINUTE_MS = 60_000;
const BUSY = -1;

function hmac(key: string, text: string): string {
  return createHmac('sha256', key).update(text).digest('base64');
}

function escapeForSlack(text: string): string {
  return text.replaceAll('&', '&amp;').replaceAll('<', '&lt;').replaceAll('>', '&gt;');
}

const slack: ChatService = {
  body: (text) => ({ text: escapeForSlack(text), mrkdwn: false }),
  fits: (text) => escapeForSlack(text).length <= 40_000,
};

const dingtalk: ChatService = {
  body: (content) => ({ msgtype: 'text', text: { content } }),
  signUrl(url, { secret, now }) {
    if (!secret) return;
    const timestamp = String(Math.floor(now));
    url.searchParams.set('timestamp', timestamp);
    url.searchParams.set('sign', hmac(secret, `${timestamp}\n${secret}`));
  },
  fits: (_text, json) => Buffer.byteLength(json) <= 20_000,
  verdict: {
    codeField: 'errcode',
    messageField: 'errmsg',
    // A robot that sends more than 20 messages in a minute is shut out for ten.
    prospects: (code) =>
      code === 410100 || code === 130101
        ? { retryAfterMs: 10 * MINUTE_MS }
        : { final: code !== BUSY },
  },
};

/** WeCom reads `<@userid>` as a mention even in text, and has no escape: a zero-width space parts it. */
function escapeForWeCom(text: string): string {
  return text.replaceAll('<@', '<\u200b@');
}

const wecom: ChatService = {
  body: (text) => ({ msgtype: 'text', text: { content: escapeForWeCom(text) } }),
  fits: (text) => Buffer.byteLength(escapeForWeCom(text)) <= 2048,
  verdict: {
    codeField: 'errcode',
    messageField: 'errmsg',
    // 45009 is more than 20 messages in a minute, and 45033 too many at once.
    prospects: (code) =>
      code === 45009 ? { retryAfterMs: MINUTE_MS } : { final: code !== BUSY && code !== 45033 },
  },
};

const feishu: ChatService = {
  // A `text` message would read `<at>` tags. The text node of a `post` reads nothing.
  body(text, { secret, now }) {
    const timestamp = String(Math.floor(now / 1000));
    return {
      ...(secret && { timestamp, sign: hmac(`${timestamp}\n${secret}`, '') }),
      msg_type: 'post',
      content: { post: { zh_cn: { content: [[{ tag: 'text', text }]] } } },
    };
  },
  fits: (_text, json) => Buffer.byteLength(json) <= 20_000,
  verdict: {
    codeField: 'code',
    messageField: 'msg',
    // Both are rate limits, but 9499 also stands for a malformed request.
    prospects: (code, message) => ({
      final: code !== 11232 && !(code === 9499 && /too many/i.test(message)),
    }),
  },
};

export const CHAT_SERVICES: Record<ChatChannel['type'], ChatService> = {
  slack,
  dingtalk,
  wecom,
  feishu,
};
