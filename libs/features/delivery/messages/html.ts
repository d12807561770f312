/** The HTML of a mail: values go in as text, and plain text comes out for readers that want it. */
import { Parser } from 'htmlparser2';
import { escapeHtml } from '#platform/http';
import { lazy } from '#platform/runtime';
import type { Encoder, Placeholders } from './placeholders';

const CODE_ELEMENT = /^(script|style)$/;
const CODE_ATTRIBUTE = /^(on.*|style|srcdoc)$/;
const URL_ATTRIBUTE = /^((xlink:)?href|src|srcset|(form)?action|background|poster|cite|data)$/;
const LINK = /^(https?:\/\/|mailto:|tel:)/i;
const MISPLACED = 'must be in text or in an attribute with quotes, and not in a style or a script';

/** A stretch of a template where a value can be kept from becoming markup. */
interface Span {
  start: number;
  end: number;
  kind: 'text' | 'attribute' | 'url';
}

/** A value is either a whole link, or one part of an address whose shape it cannot change. */
function escapeInUrl(url: string): Encoder {
  const start = url.search(/\S/);
  return (value, offset) => {
    const isLink = offset === start && LINK.test(value.trim());
    return escapeHtml(isLink ? value.trim() : encodeURIComponent(value.toWellFormed()));
  };
}

function spansOf(html: string): Span[] {
  const spans: Span[] = [];
  let isCode = false;
  const parser: Parser = new Parser(
    {
      onopentagname: (name) => (isCode ||= CODE_ELEMENT.test(name)),
      onclosetag: (name) => (isCode &&= !CODE_ELEMENT.test(name)),
      ontext(text) {
        const end = parser.endIndex + 1;
        if (!isCode) spans.push({ start: end - text.length, end, kind: 'text' });
      },
      onattribute(name, value, quote) {
        if (!quote || CODE_ATTRIBUTE.test(name)) return;
        const end = html.lastIndexOf(quote, parser.endIndex - 1);
        const kind = URL_ATTRIBUTE.test(name) ? 'url' : 'attribute';
        spans.push({ start: end - value.length, end, kind });
      },
    },
    { decodeEntities: false },
  );
  parser.end(html);
  return spans;
}

export function fillHtml(template: string, placeholders: Placeholders): string {
  let html = '';
  let done = 0;
  for (const { start, end, kind } of spansOf(template)) {
    const part = template.slice(start, end);
    html += placeholders.refuse(template.slice(done, start), MISPLACED);
    // A stray `<` would make a tag of the value that follows it.
    if (kind === 'text') html += placeholders.fill(part.replaceAll('<', '&lt;'), escapeHtml);
    else html += placeholders.fill(part, kind === 'url' ? escapeInUrl(part) : escapeHtml);
    done = end;
  }
  return html + placeholders.refuse(template.slice(done), MISPLACED);
}

const converter = lazy(() =>
  (require('html-to-text') as typeof import('html-to-text')).compile({
    wordwrap: false,
    limits: { maxDepth: 200 },
    selectors: [
      { selector: 'a', options: { hideLinkHrefIfSameAsText: true } },
      { selector: 'img', format: 'skip' },
      { selector: 'title', format: 'skip' },
      ...['h1', 'h2', 'h3', 'h4', 'h5', 'h6', 'tr', 'td', 'th'].map((selector) => ({
        selector,
        format: 'block',
      })),
    ],
  }),
);

export const plainTextOf = (html: string): string => converter()(html);
