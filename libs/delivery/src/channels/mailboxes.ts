import { isEmail } from 'class-validator';
import parseAddresses, { type MailboxAddress } from 'nodemailer/lib/addressparser';
import { InputError } from '#api';
import { MAX_RECIPIENTS } from '../messages/message-payload';
import type { EmailChannel } from './channel';

/** Each text is an address, `Name <address>`, or several of those with commas or semicolons. */
export function readMailboxes(field: string, texts: readonly string[]): MailboxAddress[] {
  const mailboxes = texts.flatMap((text) => {
    const found = parseAddresses(text.replace(/[，；]/g, ','), { flatten: true });
    if (found.length > 0 && found.every(isWhole) && !/[\r\n]/.test(text)) return found;
    throw new InputError(field, `${JSON.stringify(text)} is not an email address`);
  });
  if (mailboxes.length <= MAX_RECIPIENTS) return mailboxes;
  throw new InputError(field, `must have at most ${MAX_RECIPIENTS} addresses`);
}

/** Of two addresses with only a space between them, the parser takes one for the other's name. */
function isWhole({ name, address }: MailboxAddress): boolean {
  return isEmail(address, { require_tld: false }) && (!name.includes('@') || name === address);
}

export function recipientsOf(channel: EmailChannel, to: readonly string[] = []): MailboxAddress[] {
  const recipients = readMailboxes('to', to.length > 0 ? to : (channel.to ?? []));
  if (recipients.length > 0) return recipients;
  throw new InputError('to', 'is required, since the email channel has no recipients of its own');
}
