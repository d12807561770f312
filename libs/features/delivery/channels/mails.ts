import { createHash } from 'node:crypto';
import type { SendMailOptions } from 'nodemailer';
import type { MailboxAddress } from 'nodemailer/lib/addressparser';
import { storable } from '#platform/json';
import { lazy, only } from '#platform/runtime';
import type { Message, Words } from '../messages/message';
import type { Attachment } from '../messages/message-options';
import { calendarFile } from './calendar-file';
import type { EmailChannel } from './channel';
import { normalAddress, readMailboxes, recipientsOf } from './mailboxes';

const mimeFuncs = lazy(
  () => require('nodemailer/lib/mime-funcs') as typeof import('nodemailer/lib/mime-funcs'),
);

const MAX_DERIVED_SUBJECT_LENGTH = 120;

/** Who gets each of a message's mails. An address that is named twice gets one. */
export function audiencesOf(channel: EmailChannel, { to, shared }: Message): MailboxAddress[][] {
  const named = recipientsOf(channel, to);
  const addresses = named.map(({ address }) => normalAddress(address));
  const recipients = named.filter(
    ({ address }, index) => addresses.indexOf(normalAddress(address)) === index,
  );
  return shared ? [recipients] : recipients.map((recipient) => [recipient]);
}

/** Those of an audience whom a later form of its message is still for. */
export function stillNamed(
  audience: readonly MailboxAddress[],
  channel: EmailChannel,
  { to }: Message,
): MailboxAddress[] {
  const named = new Set(recipientsOf(channel, to).map(({ address }) => normalAddress(address)));
  return audience.filter(({ address }) => named.has(normalAddress(address)));
}

/** The mail for one audience, which names nobody else. `id` is that of the delivery. */
export function mailTo(
  to: MailboxAddress[],
  channel: EmailChannel,
  { wordsFor, attachments = [], invitation }: Message,
  id: string,
): SendMailOptions & { from: MailboxAddress } {
  const from = only(readMailboxes('from', [channel.from]));
  const words = wordsFor(to.map(({ name, address }) => name || address).join(', '));
  const audience = createHash('sha256').update(to.map(({ address }) => address).join());
  return {
    from,
    to,
    subject: subjectOf(words),
    text: words.text,
    html: words.html,
    attachments: attachments.map((attachment) => ({
      filename: attachment.filename,
      content: Buffer.from(attachment.content, attachment.encoding),
      contentType: contentTypeOf(attachment),
    })),
    icalEvent: invitation && { method: 'REQUEST', content: calendarFile(invitation, from, to) },
    messageId: `<${id}.${audience.digest('hex').slice(0, 8)}@${from.address.split('@').at(-1)}>`,
    // Keeps out-of-office replies away (RFC 3834).
    headers: { 'Auto-Submitted': 'auto-generated' },
  };
}

/** A mail program takes text with no charset for ASCII, or for its own region's. */
function contentTypeOf({ filename, encoding, contentType }: Attachment): string {
  const type = contentType ?? mimeFuncs().detectMimeType(filename);
  const needsCharset = encoding !== 'base64' && /^text\//i.test(type) && !/charset=/i.test(type);
  return needsCharset ? `${type}; charset=utf-8` : type;
}

function subjectOf({ subject, text }: Words): string {
  const [firstLine = ''] = text.trim().split('\n', 1);
  return (subject ?? storable(firstLine, MAX_DERIVED_SUBJECT_LENGTH)).replace(/\s+/g, ' ').trim();
}
