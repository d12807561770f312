import type { RateLimit } from '#engine';
import type { Headers } from '../http/http-fields';
import type { Message } from '../messages/message';

export const SECURITIES = ['starttls', 'tls', 'none'] as const;

/** They hold across all workers. */
export interface ChannelLimits {
  connections?: number;
  rate?: Pick<RateLimit, 'count' | 'per'>;
}

export interface EmailChannel extends ChannelLimits {
  type: 'email';
  host: string;
  port: number;
  security: (typeof SECURITIES)[number];
  user?: string;
  password?: string;
  from: string;
  to?: string[];
}

export interface ChatChannel extends ChannelLimits {
  type: 'slack' | 'dingtalk' | 'wecom' | 'feishu';
  url: string;
  secret?: string;
}

export interface WebhookChannel extends ChannelLimits {
  type: 'webhook';
  url: string;
  secret?: string;
  headers?: Headers;
}

export type ChannelSettings = EmailChannel | ChatChannel | WebhookChannel;

/** A channel with its secrets. It never leaves this library. */
export type NamedChannel = ChannelSettings & { name: string };

/** One attempt to get one message through one channel. */
export interface Delivery {
  /** The same on every attempt. */
  id: string;
  /** The name of the group that sends it. */
  group: string;
  /** The recipients whom earlier attempts have reached. */
  reached: readonly string[];
  /** Asked just before each sending, since an erasure may have taken somebody out of the message. */
  latest?: () => Promise<Message>;
  signal: AbortSignal;
  log: (line: string) => void;
}
