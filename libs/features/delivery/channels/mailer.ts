import { Injectable, type OnApplicationShutdown } from '@nestjs/common';
import type { NodemailerError, Transporter } from 'nodemailer';
import { lazy } from '#platform/runtime';
import { DeliveryError } from '../delivery-error';
import { readStored } from '../delivery-run';
import type { Message } from '../messages/message';
import { quote } from '../secrecy';
import type { Delivery, EmailChannel } from './channel';
import { normalAddress } from './mailboxes';
import { audiencesOf, mailTo, stillNamed } from './mails';

const nodemailer = lazy(() => require('nodemailer') as typeof import('nodemailer'));

/** Sends email. Claims keep to a channel's `connections`, so a mail does not wait for its pool. */
@Injectable()
export class Mailer implements OnApplicationShutdown {
  private readonly pools = new Map<string, { settings: string; transport: Transporter }>();

  /** Sends a message's mails one after another, so that it takes only one connection. */
  async send(
    channel: EmailChannel & { name: string },
    message: Message,
    { id, reached, latest, signal }: Delivery,
  ): Promise<void> {
    const transport = this.transportFor(channel);
    const accepted: string[] = [];
    const errors: NodemailerError[] = [];
    for (const planned of readStored(() => audiencesOf(channel, message), message)) {
      if (planned.every(({ address }) => reached.includes(address))) continue;
      const current = latest
        ? await latest().catch((error: unknown) => void errors.push(error as Error))
        : message;
      if (!current) break;
      const audience = current === message ? planned : stillNamed(planned, channel, current);
      const to = audience.map(({ address }) => address).filter((one) => !reached.includes(one));
      if (to.length === 0) continue;
      const mail = mailTo(audience, channel, current, id);
      try {
        const { rejectedErrors = [] } = await transport.sendMail({
          ...mail,
          envelope: { from: mail.from.address, to },
          signal,
        });
        const refused = rejectedErrors.map(({ recipient = '' }) => normalAddress(recipient));
        accepted.push(...to.filter((address) => !refused.includes(normalAddress(address))));
        errors.push(...rejectedErrors);
      } catch (thrown) {
        const error = thrown as NodemailerError;
        const { rejectedErrors = [], code } = error;
        errors.push(...(rejectedErrors.length > 0 ? rejectedErrors : [error]));
        // Unless the server refused this mail or its recipients, the next would fare no better.
        if (rejectedErrors.length === 0 && code !== 'EMESSAGE') break;
      }
    }
    if (errors.length > 0) throw failure(channel, errors, accepted);
  }

  onApplicationShutdown(): void {
    for (const { transport } of this.pools.values()) transport.close();
  }

  private transportFor(channel: EmailChannel & { name: string }): Transporter {
    const { name, host, port, security, user, password, connections } = channel;
    const settings = JSON.stringify([host, port, security, user, password, connections]);
    const pool = this.pools.get(name);
    if (pool?.settings === settings) return pool.transport;

    // Closing the old pool would fail the mails in it. Its connections end once they are idle.
    const transport = nodemailer().createTransport({
      pool: true,
      maxConnections: connections,
      host,
      port,
      secure: security === 'tls',
      requireTLS: security === 'starttls',
      ignoreTLS: security === 'none',
      auth: user === undefined ? undefined : { user, pass: password },
      connectionTimeout: 10_000,
      greetingTimeout: 15_000,
      socketTimeout: 60_000,
      // A server counts idle connections too, and another worker may need them.
      idleTimeout: 2000,
    });
    this.pools.set(name, { settings, transport });
    return transport;
  }
}

function causeOf({ recipient, message }: NodemailerError): string {
  // OpenSSL's words for a greeting in plain text.
  if (message.includes('wrong version number')) {
    return 'The server does not begin with TLS on this port; try the security starttls';
  }
  if (/self-signed|unable to (verify|get local issuer)/.test(message)) {
    return "The server's certificate is not from a known authority; name a private one in NODE_EXTRA_CA_CERTS";
  }
  return recipient ? `${recipient}: ${message}` : message;
}

/**
 * SMTP's 5xx replies are permanent, except for "too many recipients": a 552 to a recipient (RFC 5321,
 * section 4.5.3.1.10), or the enhanced code 5.5.3. A 4xx or a lost connection may pass.
 */
function isPermanent({ recipient, responseCode = 0, response = '' }: NodemailerError): boolean {
  const isOneTooMany = recipient && (responseCode === 552 || /^\d+[ -]5\.5\.3 /.test(response));
  return responseCode >= 500 && !isOneTooMany;
}

function failure(
  { user, password = '' }: EmailChannel,
  errors: readonly NodemailerError[],
  reached: string[],
): DeliveryError {
  const causes = [...new Set(errors.map(causeOf))];
  const onTheWire = [password, `\0${user}\0${password}`].map((text) =>
    Buffer.from(text).toString('base64'),
  );
  return new DeliveryError(quote(causes.join('; '), user ? [password, ...onTheWire] : []), {
    final: errors.every(isPermanent),
    reached,
  });
}
