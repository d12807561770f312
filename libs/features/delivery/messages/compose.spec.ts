import { checkMessage } from './check-message';
import { compose } from './compose';
import { wholeText } from './message';
import { readMessagePayload } from './message-payload';

const EVENT = {
  key: 'meeting-7',
  title: 'Review',
  startTime: '2027-07-16T16:30:00.000Z',
  timeZone: 'Asia/Shanghai',
};
const message = (payload: unknown, event = {}, dueAt = '2027-07-16T16:15:00Z', zone?: string) =>
  compose(
    readMessagePayload(payload),
    { jobId: '1', key: null, dueAt: new Date(dueAt), event: event && { ...EVENT, ...event } },
    { defaultZone: zone, onFault: () => undefined },
  ).message.wordsFor();

it('names the title and the start time in the event’s zone', () => {
  const payload = { subject: '{{ title }} ({{key}})', text: '{{date}}|{{time}}|{{timeZone}}' };

  expect(message(payload)).toMatchObject({
    subject: 'Review (meeting-7)',
    text: '2027-07-17|00:30|Asia/Shanghai',
  });
});

it('writes a reminder that has no text', () => {
  expect(message({ to: 'ann' }).text).toBe('Review starts at 2027-07-17 00:30 (Asia/Shanghai)');
  expect(message(null, { title: null }, '2027-07-16T17:00:00Z').text).toBe(
    'meeting-7 started at 2027-07-17 00:30 (Asia/Shanghai)',
  );
});

it('says a lone subject once', () => {
  const lone = message({ subject: 'Disk full', text: ' ' }, null);

  expect([lone.subject, lone.text, wholeText(lone)]).toEqual(Array(3).fill('Disk full'));
});

it.each([{ text: '{{note}}' }, { html: '<img src="a.png">' }])(
  'does not show the fields of a payload in place of %j, which comes out empty',
  (words) => expect(message({ ...words, note: '', cost: 7 }, null).text).toBe('Job 1 is due'),
);

it('falls back on the default zone and then UTC, and shows seconds that matter', () => {
  const event = { timeZone: null, startTime: '2027-01-16T16:00:05.000Z' };

  expect(message('{{startTime}}', event).text).toBe('2027-01-16 16:00:05 (UTC)');
  expect(message('{{time}}', event, undefined, 'America/New_York').text).toBe('11:00:05');
});

describe('a locale', () => {
  it.each([
    ['en-GB', /^Review starts on Saturday,? 17 July 2027 at 00:30 \(China Standard Time\)$/],
    ['en_us', /^Review starts on Saturday, July 17, 2027 at 12:30 AM \(China Standard Time\)$/],
    [' zh_CN.UTF-8', /^Review将于2027年7月17日星期六 00:30（中国标准时间）开始$/],
    ['zh-TW', /^Review將於2027年7月17日.*（中國標準時間）開始$/],
    ['de', /^Review – Samstag, 17. Juli 2027 um 00:30 \(Chinesische Normalzeit\)$/],
  ])('words a reminder in %s', (locale, text) => expect(message({ locale }).text).toMatch(text));

  it('words a message that is no reminder', () =>
    expect(message({ locale: 'zh' }, null).text).toBe('任务 1 已到执行时间'));

  it.each([
    ['America/New_York', '16 July 2027|12:30|Eastern Daylight Time'],
    ['+05:30', '16 July 2027|22:00|UTC+5:30'],
  ])('writes times in the reader’s zone %s', (timeZone, text) => {
    const payload = { locale: 'en-GB', timeZone, text: '{{date}}|{{time}}|{{timeZone}}' };

    expect(message(payload).text).toBe(text);
  });

  it('follows zone rules that are newer than Node’s', () => {
    const event = { timeZone: 'America/Vancouver', startTime: '2027-01-16T16:00:00.000Z' };

    expect(message({ locale: 'en-GB', text: '{{time}}' }, event).text).toBe('09:00');
  });
});

describe('placeholders', () => {
  it('name the payload’s fields', () => {
    const text = '{{Name}} {{payload.name}} {{order.id}} {{items[1]}} ｛｛姓名｝｝ {{paid}}';
    const own = { name: 'Ann', order: { id: 2n ** 63n }, items: [1, 0], 姓名: '安', paid: false };

    expect(message({ text, ...own }, null).text).toBe('Ann Ann 9223372036854775808 0 安 false');
  });

  it('name the recipient, whose address may be given apart', () => {
    const payload = { text: '{{recipient}}', to: 'ann@example.com' };

    expect(message(payload, null).text).toBe('ann@example.com');
    expect(message(payload, { recipient: 'Ann' }).text).toBe('Ann');
  });

  it('are not looked for in values', () => {
    expect(message('{{title}}', { title: '{{key}} $&' }).text).toBe('{{key}} $&');
    expect(message({ note: '{{note}}' }, null).text).toBe('{"note":"{{note}}"}');
  });

  it('stay in a payload that was stored unchecked, if they have no value', () =>
    expect(message('{{title}} {{constructor}}', null).text).toBe('{{title}} {{constructor}}'));
});

describe('html', () => {
  const value = `<b>"A" & 'B'</b>`;
  const escaped = '&lt;b&gt;&quot;A&quot; &amp; &#39;B&#39;&lt;/b&gt;';

  it.each([
    ['<p>&nbsp;{{value}}</p>{{word}}', `<p>&nbsp;${escaped}</p>script`],
    [`<img alt='{{value}}' title = "{{word}}"/>`, `<img alt='${escaped}' title = "script"/>`],
    ['<style>a>b{}</style>1 <{{word}}>', '<style>a>b{}</style>1 &lt;script>'],
    ['<a href="{{link}}">', '<a href="https://example.com/?a=1&amp;b=2">'],
    [
      '<a href="https://a.example/?q={{code}}">',
      '<a href="https://a.example/?q=javascript%3Aa%26b">',
    ],
    ['<a href=" {{pasted}}">', '<a href=" https://example.com/">'],
    ['<a href="{{code}}">', '<a href="javascript%3Aa%26b">'],
  ])('keeps values as text in %s', (html, filled) => {
    const own = {
      value,
      word: 'script',
      link: 'https://example.com/?a=1&b=2',
      pasted: ' https://example.com/\n',
      code: 'javascript:a&b',
    };

    expect(message({ html, ...own }).html).toBe(filled);
  });

  it('gives the text, if there is none', () => {
    const html = '<h1>Hello</h1><p>{{value}}<br><a href="https://example.com/">Confirm</a></p>';

    expect(message({ html, value }).text).toBe(`Hello\n\n${value}\nConfirm [https://example.com/]`);
  });
});

describe('the check at creation', () => {
  const check = (payload: unknown, types?, metadata?) => () =>
    checkMessage(readMessagePayload(payload), metadata, types);
  const file = { filename: 'a.pdf', content: 'JVBERi0xLjQKJcfsj6IK' };

  it.each([
    [{ text: 'Dear {{name}}' }, 'text: {{name}} cannot be filled'],
    [{ subject: '{{ name }}', name: null }, 'subject: {{name}} cannot be filled'],
    [{ text: '{{constructor}}' }, 'text: {{constructor}} cannot be filled'],
    [{ html: '<p>{{order}}', order: {} }, 'html: {{order}} is an object'],
    ['{{title}}', "text: {{title}} needs a reminder's event"],
    ['{{recipient}}', 'text: {{recipient}} needs a recipient'],
    [{ text: '{{a}}'.repeat(20_000), a: 'a'.repeat(100_000) }, 'text: may have at most'],
    ...['<a href={{a}}>', '<p {{a}}="">', '<p style="{{a}}">', '<script>{{a}}', '<!--{{a}}-->'].map(
      (html) => [{ html, a: 1 }, 'html: {{a}} must be in text or in an attribute with quotes'],
    ),
    [{ locale: 'Chinese' }, 'locale: must be a known language tag'],
    [{ timeZone: 'CST' }, 'timeZone: "CST" is ambiguous'],
    [{ invitation: true }, "invitation: needs a reminder's event"],
    [{ attachments: [{ filename: 'a', path: 'a.txt' }] }, 'attachments[0].path: is not a known'],
    [{ attachments: [file] }, 'attachments[0].encoding: is required'],
    [{ attachments: [{ ...file, content: '%', encoding: 'base64' }] }, 'content: is not base64'],
  ])('refuses payload %#', (payload, detail: string) => expect(check(payload)).toThrow(detail));

  it('takes a reminder’s placeholders', () =>
    expect(check('{{title}} {{recipient}}', [], { event: { recipient: 'Ann' } })).not.toThrow());

  it('refuses attachments that a chat would drop, and leaves a webhook’s to its receiver', () => {
    const attachments = [{ ...file, encoding: 'base64' }];

    expect(check({ attachments }, ['slack'])).toThrow('only be sent by an email channel');
    expect(check({ attachments }, ['slack', 'email'])).not.toThrow();
    expect(check({ attachments: ['https://example.com/a.png'] }, ['webhook'])).not.toThrow();
  });
});
