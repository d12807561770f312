import { createHmac } from 'node:crypto';
import { unescape } from 'node:querystring';
import { Injectable } from '@nestjs/common';
import { currentTrace } from '#features/tracing';
import { Clock } from '#platform/database';
import { withoutHttpSpans } from '#platform/tracing';
import type { HttpRequest } from '../http/exchange';
import { assertSuccess } from '../http/http-status';
import { OutboundHttp } from '../http/http.module';
import { quote, secretsInHeaders } from '../secrecy';
import { SigningSecrets } from './signing-secrets';

export interface WebhookCall extends HttpRequest {
  id: string;
  /** The name of the group whose secrets sign the call. */
  group: string;
  /** Signs in place of the group's secrets. */
  secret?: string;
  /** What must be masked in the answer, besides the header values. */
  hidden: readonly (string | undefined)[];
}

export interface WebhookResult {
  status: number;
  /** The start of the answer. */
  body: string;
}

/** Makes calls that are signed as the Standard Webhooks specification says. */
@Injectable()
export class WebhookSender {
  constructor(
    private readonly http: OutboundHttp,
    private readonly secrets: SigningSecrets,
    private readonly clock: Clock,
  ) {}

  async send(call: WebhookCall): Promise<WebhookResult> {
    const given = { ...basicAuthorization(call.url), ...call.headers };
    const headers = { ...currentTrace(), ...given, ...(await this.signatureHeaders(call)) };
    const response = await withoutHttpSpans(() => this.http.request({ ...call, headers }));
    const text = quote(response.text, [...call.hidden, ...secretsInHeaders(given)]);
    assertSuccess({ ...response, text }, this.clock.realNow());
    return { status: response.status, body: text };
  }

  private async signatureHeaders(call: WebhookCall): Promise<Record<string, string>> {
    const secrets = call.secret
      ? [{ secret: call.secret }]
      : await this.secrets.forSigning(call.group);
    const timestamp = String(Math.floor(this.clock.realNow() / 1000));
    const signed = `${call.id}.${timestamp}.${call.body ?? ''}`;
    return {
      'webhook-id': call.id,
      'webhook-timestamp': timestamp,
      'webhook-signature': secrets.map(({ secret }) => sign(signed, secret)).join(' '),
    };
  }
}

function sign(text: string, secret: string): string {
  const key = Buffer.from(secret.replace(/^whsec_/, ''), 'base64');
  return `v1,${createHmac('sha256', key).update(text).digest('base64')}`;
}

function basicAuthorization({ username, password }: URL): Record<string, string> {
  if (!username && !password) return {};
  const credentials = Buffer.from(unescape(`${username}:${password}`));
  return { authorization: `Basic ${credentials.toString('base64')}` };
}
