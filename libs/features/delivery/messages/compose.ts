import type { RunContext, RunEvent } from '#features/reminders';
import { InputError, underField } from '#platform/http';
import { stringifyJson } from '#platform/json';
import { readZone } from '#schedule';
import { fillHtml, plainTextOf } from './html';
import { wordingOf, writeTime } from './locale';
import type { Message, Words } from './message';
import { type MessageOptions, OPTION_NAMES, readOption } from './message-options';
import type { MessagePayload } from './message-payload';
import { type OnFault, Placeholders } from './placeholders';

export type Occasion = Pick<RunContext, 'jobId' | 'key' | 'dueAt' | 'event'>;

export interface Composing {
  defaultZone?: string;
  /** Is told of what cannot be used. Unless it throws, the message does without that. */
  onFault: OnFault;
}

export interface Composed {
  message: Message;
  options: MessageOptions;
}

export function compose(payload: MessagePayload, run: Occasion, composing: Composing): Composed {
  const { to = [], extra } = payload;
  const { dueAt, event } = run;
  const { defaultZone = 'UTC', onFault } = composing;
  const options = optionsOf(extra, onFault);
  if (options.invitation && !event) {
    onFault(
      new InputError('invitation', { code: 'eventRequired', message: "needs a reminder's event" }),
    );
  }
  const ofEvent = event && eventValues(event, options, defaultZone);

  const wordsFor = (addressee = to.join(', ')): Words => {
    // A reminder's recipient may be a name, with the address in `to`.
    const named = event?.recipient && !to.includes(event.recipient) ? event.recipient : undefined;
    const recipient = named ?? (addressee || undefined);
    const known = { ...ofEvent, event: ofEvent, recipient: extra.recipient ?? recipient };
    const values = { known, payload: { ...extra, payload: extra } };
    return wordsOf(payload, run, options, (field) => new Placeholders(field, values, onFault));
  };
  const { shared, attachments } = options;
  return { message: { to, wordsFor, dueAt, event, extra, shared, attachments }, options };
}

function optionsOf(extra: Record<string, unknown>, onFault: OnFault): MessageOptions {
  const options: MessageOptions = {};
  for (const name of OPTION_NAMES.filter((one) => one in extra)) {
    try {
      Object.assign(options, readOption(name, extra[name]));
    } catch (error) {
      const fault = underField('', error);
      if (!(fault instanceof InputError)) throw error;
      onFault(fault);
    }
  }
  return options;
}

function eventValues(event: RunEvent, options: MessageOptions, defaultZone: string): object {
  const zone = readZone(options.timeZone ?? event.timeZone ?? defaultZone);
  const times = writeTime(Date.parse(event.startTime), zone, options.locale);
  return { key: event.key, title: event.title ?? event.key, ...times };
}

function wordsOf(
  payload: MessagePayload,
  { jobId, key, dueAt, event }: Occasion,
  options: MessageOptions,
  placeholdersIn: (field: string) => Placeholders,
): Words {
  const filled = (field: string, template = ''): string | undefined =>
    template.trim() ? placeholdersIn(field).fill(template) : undefined;
  const subject = filled('subject', payload.subject) ?? null;
  const html = options.html?.trim() ? fillHtml(options.html, placeholdersIn('html')) : undefined;
  const text = filled('text', payload.text) ?? (html && plainTextOf(html));
  if (text) return { subject, text, html };

  const wording = wordingOf(options.locale);
  if (event) {
    const template =
      dueAt.getTime() > Date.parse(event.startTime) ? wording.started : wording.starts;
    return { subject, text: placeholdersIn('text').fill(template), html };
  }
  const own = Object.entries(payload.extra).filter(([name]) => !(name in options));
  // Beside a text or HTML, the fields are for its placeholders, and not all for the reader's eyes.
  const showsFields = text === undefined && own.length > 0;
  const fallback = showsFields ? stringifyJson(Object.fromEntries(own)) : wording.due(key ?? jobId);
  return { subject, text: subject ?? fallback, html };
}
