import { Injectable } from '@nestjs/common';
import { Clock } from '#platform/database';
import { stringifyJson } from '#platform/json';
import { OutboundHttp } from '../http/http.module';
import { type Message, wholeText } from '../messages/message';
import { secretsInUrl } from '../webhooks/http-secrets';
import { WebhookSender } from '../webhooks/webhook-sender';
import type { ChatChannel, Delivery, NamedChannel, WebhookChannel } from './channel';
import { assertPosted, chatPost } from './chat-post';
import { Mailer } from './mailer';

const HTTP_TIMEOUT_MS = 30_000;
const JSON_TYPE = { 'content-type': 'application/json; charset=utf-8' };
/** A part of a URL that is shorter is a word such as `hook`, not a token. */
const SHORTEST_TOKEN = 8;

/** Sends a message through a channel of any type. No error that it throws holds a secret. */
@Injectable()
export class ChannelSender {
  constructor(
    private readonly mailer: Mailer,
    private readonly webhooks: WebhookSender,
    private readonly http: OutboundHttp,
    private readonly clock: Clock,
  ) {}

  async send(channel: NamedChannel, message: Message, delivery: Delivery): Promise<void> {
    if (channel.type === 'email') return this.mailer.send(channel, message, delivery);

    const latest = (await delivery.latest?.()) ?? message;
    const timeout = new AbortController();
    const reason = `${HTTP_TIMEOUT_MS / 1000} seconds have passed`;
    const timer = setTimeout(() => timeout.abort(reason), HTTP_TIMEOUT_MS);
    const bounded = { ...delivery, signal: AbortSignal.any([delivery.signal, timeout.signal]) };
    try {
      if (channel.type === 'webhook') await this.callWebhook(channel, latest, bounded);
      else await this.postToChat(channel, latest, bounded);
    } finally {
      clearTimeout(timer);
    }
  }

  private async postToChat(
    channel: ChatChannel,
    message: Message,
    { id, signal, log }: Delivery,
  ): Promise<void> {
    const { url, body, isCut } = chatPost(channel, wholeText(message.wordsFor()), {
      id,
      now: this.clock.realNow(),
    });
    if (isCut) log(`the text is cut to the length that ${channel.type} takes`);
    const response = await this.http.request({ url, headers: JSON_TYPE, body, signal });
    const hidden = [channel.secret, ...partsOf(url)];
    assertPosted(channel, response, { now: this.clock.realNow(), hidden });
  }

  private async callWebhook(
    { secret, headers, ...channel }: WebhookChannel,
    { to, wordsFor, event, extra, dueAt }: Message,
    { id, group, signal }: Delivery,
  ): Promise<void> {
    const url = new URL(channel.url);
    const { subject, text, html = extra.html } = wordsFor();
    const data = { event, ...extra, to, subject, text, html };
    await this.webhooks.send({
      id,
      group,
      url,
      headers: { ...JSON_TYPE, ...headers },
      body: stringifyJson({ type: 'message', timestamp: dueAt.toISOString(), data }),
      secret,
      hidden: [secret, ...partsOf(url)],
      signal,
    });
  }
}

/** A channel's URL is its credential, and the token may be anywhere in it. */
function partsOf(url: URL): string[] {
  const pieces = [...url.pathname.split('/'), ...url.search.split(/[?&=]/)];
  const tokens = [...pieces, ...url.searchParams.values()].filter(
    (piece) => piece.length >= SHORTEST_TOKEN,
  );
  return [url.href, url.hostname, url.pathname, url.search, ...tokens, ...secretsInUrl(url)];
}
