import { gzipSync } from 'node:zlib';
import { GuardedHttp } from '../libs/features/delivery/http/guarded-http';
import { FeedFetcher } from '../libs/features/feeds/feed-fetcher';
import { COMMAND, Program, useHttpReceiver, withKey } from './support';
import { useEngine } from './support/engine';

const SECRET = 'private-0123456789';
const MINUTE = 60_000;

const http = useHttpReceiver();
const engine = useEngine({ settings: { TMINUS_HTTP_ALLOW: '127.0.0.1' } });

/** The time after `duration`, as a calendar writes it. A leading `-` is for the past. */
function stamp(duration: string): string {
  const ahead = Date.parse(engine.in(duration.replace('-', ''))) - Date.parse(engine.now);
  const time = Date.parse(engine.now) + (duration.startsWith('-') ? -ahead : ahead);
  return new Date(time).toISOString().replace(/[-:]|\.\d+/g, '');
}

const event = (uid: string, start: string, ...lines: string[]) =>
  ['BEGIN:VEVENT', ...lines, `UID:${uid}`, `SUMMARY:${uid}`, `DTSTART:${start}`, 'END:VEVENT'].join(
    '\r\n',
  );
const file = (...parts: string[]) =>
  ['BEGIN:VCALENDAR', ...parts, 'END:VCALENDAR', ''].join('\r\n');
const serve = (...events: string[]) => http.reply(`/${SECRET}.ics`, { body: file(...events) });

let began: number;
beforeEach(() => {
  began = Date.parse(engine.now);
  engine.calls.length = 0;
});
afterEach(async () => {
  for await (const { name, group } of engine.client.feeds.all()) {
    await engine.client.feeds.remove(name, { group });
  }
});

async function put(fields: object) {
  const reminders = [{ before: '15m', handler: 'ok' }];
  await engine.client.feeds.put('team', { timeZone: 'UTC', refresh: '7d', reminders, ...fields });
  await engine.advance();
  return engine.client.feeds.get('team');
}

async function refresh() {
  await engine.client.feeds.refresh('team');
  await engine.advance();
  return engine.client.feeds.get('team');
}

/** Each reminder as the minute of the test at which it came, its title and its recipient. */
const sent = () =>
  engine.calls
    .map(({ at, run: { event } }) => [
      (Date.parse(at) - began) / MINUTE,
      event.title,
      event.recipient,
    ])
    .sort((a, b) => a[0] - b[0] || a.join().localeCompare(b.join()))
    .map((parts) => parts.join(' ').trim());

describe('a feed', () => {
  it.each(['\r\n ', '\r '])('reads a character that is folded with %j', async (fold) => {
    const whole = Buffer.from(file(event('会议', stamp('2h'))));
    const cut = whole.lastIndexOf('议') + 1;
    const body = Buffer.concat([whole.subarray(0, cut), Buffer.from(fold), whole.subarray(cut)]);

    await put({ url: http.reply('/folded.ics', (response) => response.end(body)) });
    await engine.advance('2h');

    expect(sent()).toEqual(['105 会议']);
  });

  it.each([
    ['a character that is folded', 'GBK', '\xbb\r\n \xe1\xd2\xe9', '105 会议'],
    ['the signs that Latin-1 lacks', 'windows-1252', '5\x80', '105 5€'],
  ])('reads %s in %s', async (_what, charset, title, reminder) => {
    const headers = { 'content-type': `text/calendar; charset=${charset}` };
    const body = Buffer.from(file(event(title, stamp('2h'))), 'latin1');
    await put({ url: http.reply('/a.ics', (reply) => reply.writeHead(200, headers).end(body)) });
    await engine.advance('2h');

    expect(sent()).toEqual([reminder]);
  });

  it.each([
    ['compressed unasked', { 'content-encoding': 'gzip' }, gzipSync],
    [
      'in the charset that its server names',
      { 'content-type': 'text/calendar; charset=ISO-8859-1' },
      (text) => Buffer.from(text, 'latin1'),
    ],
  ])('reads a file that is %s', async (_how, headers, encode) => {
    const body = encode(file(event('Müll', stamp('2h'))));
    await put({ url: http.reply('/a.ics', (reply) => reply.writeHead(200, headers).end(body)) });
    await engine.advance('2h');

    expect(sent()).toEqual(['105 Müll']);
  });

  it('names a charset that it does not know', async () => {
    const headers = { 'content-type': 'text/calendar; charset=klingon' };
    const url = http.reply('/b.ics', (reply) => reply.writeHead(200, headers).end(file()));

    expect(await put({ url })).toMatchObject({
      state: 'failing',
      error: 'The server names an unknown charset, klingon',
    });
  });

  it('follows a file that has bytes which do not fit its charset', async () => {
    await put({ url: serve(event('moved', stamp('2h')), event('renamed', stamp('2h'))) });
    const text = file(
      event('moved', stamp('1h')),
      event('renamed', stamp('2h'), 'SUMMARY:Caf\xe9'),
      event('M\xfcll', stamp('30m')),
    );
    http.reply(`/${SECRET}.ics`, (reply) => reply.end(Buffer.from(text, 'latin1')));

    const message = expect.stringContaining('must name the right charset');
    expect(await refresh()).toMatchObject({
      state: 'ok',
      problems: ['Caf\ufffd', 'M\ufffdll'].map((title) => ({ title, message })),
      eventCount: 3,
    });
    await engine.advance('20m');
    await refresh();
    await engine.advance('2h');
    expect(sent()).toEqual(['15 M\ufffdll', '45 moved', '105 Caf\ufffd']);
  });

  it('keeps its meetings when the file comes cut in a character', async () => {
    const meeting = event('Müll', stamp('2h'));
    await put({ url: serve(meeting) });
    const whole = Buffer.from(file(meeting));
    http.reply(`/${SECRET}.ics`, (reply) => reply.end(whole.subarray(0, whole.indexOf('ü') + 1)));

    expect(await refresh()).toMatchObject({
      state: 'failing',
      error: expect.stringMatching(/cut off/),
    });
    await engine.advance('2h');
    expect(sent()).toEqual(['105 Müll']);
  });

  it('cancels a series that is made to end before its start', async () => {
    const series = (rule) => event('weekly', stamp('2h'), `RRULE:FREQ=WEEKLY${rule}`);
    await put({ url: serve(series('')) });
    serve(series(`;UNTIL=${stamp('1h')}`));

    expect(await refresh()).toMatchObject({ problems: [], eventCount: 0 });
  });

  it('takes a birthday in January from before 1970', async () => {
    const ics = file(event('Ann', '19600105', 'RRULE:FREQ=YEARLY'));
    const feed = await put({ ics, reminders: [{ before: '1w', handler: 'ok' }] });

    expect(feed).toMatchObject({ problems: [], eventCount: 1 });
  });

  it('sends each of the reminders of rules that meet in one meeting, once', async () => {
    const rule = (payload, fields) => ({ handler: 'ok', payload, ...fields });
    const reminders = [
      rule('alarm', { alarms: true }),
      rule('attendee', { before: '15m', attendees: true }),
      rule('team', { before: '15m' }),
      rule('boss', { before: '15m', recipient: 'bo@example.com' }),
    ];
    const alarm = ['BEGIN:VALARM', 'TRIGGER:-PT15M', 'END:VALARM'];
    const start = stamp('2h');
    const url = serve(event('review', start, 'ATTENDEE:mailto:bo@example.com', ...alarm));
    await put({ url, reminders });
    await engine.advance('110m');
    serve(event('review', start));
    await refresh();

    const payloads = engine.calls.map(({ payload }) => payload);
    expect(payloads.sort()).toEqual(['alarm', 'attendee', 'boss', 'team']);
  });

  it('follows meetings as they are added, moved and cancelled', async () => {
    const kept = event('kept', stamp('2h'));
    const url = serve(
      kept,
      event('moved', stamp('3h')),
      event('gone', stamp('4h')),
      event('off', stamp('4h')),
    );
    expect(await put({ url, refresh: '1h' })).toMatchObject({ state: 'ok', eventCount: 4 });

    serve(
      kept,
      event('moved', stamp('5h')),
      event('off', stamp('4h'), 'STATUS:CANCELLED'),
      event('new', stamp('3h')),
    );
    await engine.advance('6h');

    expect(sent()).toEqual(['105 kept', '165 new', '285 moved']);
  });

  it('keeps a series with its exceptions, and sends nothing for the past', async () => {
    const ics = file(
      event(
        'daily',
        stamp('-47h'),
        'RRULE:FREQ=DAILY',
        `EXDATE:${stamp('25h')}`,
        `RDATE:${stamp('2h')}`,
      ),
      event('daily', stamp('50h'), `RECURRENCE-ID:${stamp('49h')}`, 'SUMMARY:late'),
      event('yesterday', stamp('-20h')),
      event('just now', stamp('-1m')),
    );
    const reminders = [
      { before: '15m', handler: 'ok' },
      { after: '0s', handler: 'ok' },
    ];
    expect(await put({ ics, reminders })).toMatchObject({ url: null, eventCount: 1, problems: [] });
    await engine.advance('3d');

    expect(sent()).toEqual([
      '45 daily',
      '60 daily',
      '105 daily',
      '120 daily',
      '2985 late',
      '3000 late',
    ]);
  });

  it('reminds attendees who have not declined that occurrence, each once', async () => {
    const [ann, bob] = ['ann', 'bob'].map((name) => `ATTENDEE:mailto:${name}@example.com`);
    const [first, second] = [stamp('2h'), stamp('3h')];
    const series = event('s', first, 'RRULE:FREQ=HOURLY;COUNT=2', ann, bob);
    const reminders = ['90m', '10m'].map((before) => ({ before, attendees: true, handler: 'ok' }));
    await put({ url: serve(series), reminders });
    await engine.advance('100m');
    expect(sent()).toHaveLength(4);

    serve(
      series,
      event('s', second, `RECURRENCE-ID:${second}`, ann, bob.replace(':', ';PARTSTAT=DECLINED:')),
    );
    await refresh();
    await engine.advance('2h');

    expect(sent().slice(4)).toEqual([
      '110 s ann@example.com',
      '110 s bob@example.com',
      '170 s ann@example.com',
    ]);
  });

  it("uses the file's alarms if it has no rules", async () => {
    const alarms = ['-P1DT30M', 'PT0S'].flatMap((at) => [
      'BEGIN:VALARM',
      `TRIGGER:${at}`,
      'END:VALARM',
    ]);
    await put({ ics: file(event('a', stamp('2d'), ...alarms)), reminders: undefined });

    const { reminders } = await engine.client.events.get('feed:team:a');
    expect(reminders.map(({ dueAt }) => dueAt)).toEqual([engine.in('23h 30m'), engine.in('2d')]);
  });

  it("gives a series in a file's own zone a named zone with the same clocks", async () => {
    const zone =
      `BEGIN:VTIMEZONE TZID:Custom BEGIN:STANDARD DTSTART:16010101T020000 TZOFFSETFROM:-0400
      TZOFFSETTO:-0500 RRULE:FREQ=YEARLY;BYDAY=1SU;BYMONTH=11 END:STANDARD BEGIN:DAYLIGHT
      DTSTART:16010101T020000 TZOFFSETFROM:-0500 TZOFFSETTO:-0400 RRULE:FREQ=YEARLY;BYDAY=2SU;BYMONTH=3
      END:DAYLIGHT END:VTIMEZONE`.split(/\s+/);
    const weekly = event('z', '', 'DTSTART;TZID=Custom:20270104T090000', 'RRULE:FREQ=WEEKLY');
    await put({ ics: file(...zone, weekly) });

    expect(await engine.client.events.get('feed:team:z')).toMatchObject({
      timeZone: 'America/New_York',
    });
  });

  it('keeps its file when only its rules are changed', async () => {
    await put({ ics: file(event('a', stamp('1h'))) });
    await put({ reminders: [{ before: '5m', handler: 'ok' }] });
    await engine.advance('1h');

    expect(sent()).toEqual(['55 a']);
  });

  it('rewrites only what has changed', async () => {
    const events = Array.from({ length: 120 }, (_, index) => event(`e${index}`, stamp('1d')));
    const { jobId } = await put({ url: serve(...events) });
    const versions = () => engine.sql('SELECT key, xmin::text FROM tminus.events ORDER BY id');
    const before = await versions();

    serve(...events.toReversed().map((one) => one.replace('UID', `DTSTAMP:${stamp('0s')}\r\nUID`)));
    await refresh();

    expect(await versions()).toEqual(before);
    const runs = await engine.api.runsOf({ id: jobId });
    expect(runs.flatMap(({ result }) => result?.written ?? [])).toEqual([120, 0]);
  });

  it('sends no follow-up that was due before its rule was given', async () => {
    const url = serve(event('a', stamp('1h')));
    await put({ url });
    await engine.advance('3h');
    await put({ url, reminders: ['1h', '4h'].map((after) => ({ after, handler: 'ok' })) });
    await engine.advance('3h');

    expect(sent()).toEqual(['45 a', '300 a']);
  });

  it('takes its events and its job with it, and nobody else can change them', async () => {
    const { jobId } = await put({ ics: file(event('a', stamp('1h'))) });
    expect(await engine.api.send('DELETE', '/events/feed:team:a')).toMatchObject({ status: 409 });
    expect(await engine.api.send('DELETE', `/jobs/${jobId}`)).toMatchObject({ status: 409 });

    await engine.client.feeds.remove('team');
    await engine.advance('2h');

    expect(sent()).toEqual([]);
    for (const path of ['/feeds/team', '/events/feed:team:a', `/jobs/${jobId}`]) {
      expect(await engine.api.send('GET', path)).toMatchObject({ status: 404 });
    }
  });
});

describe('trouble', () => {
  const breakOff = (response) => {
    response.writeHead(200, { 'content-length': 1000 }).write(file(), () => response.destroy());
  };

  it.each([
    ['an error', () => ({ status: 500, body: SECRET }), /status 500/],
    ['a login page', () => ({ body: `<html>${SECRET}` }), /a web page/],
    ['half a file', () => ({ body: file().slice(0, 20) }), /cut off/],
    ['a broken connection', () => breakOff, /cut off/],
    ['too much', () => ({ body: file('X:'.padEnd(16 * 1024 * 1024, 'x')) }), /15 MiB/],
    [
      'endless redirects',
      () => ({ status: 302, headers: { location: `/${SECRET}.ics` } }),
      /redirected/,
    ],
  ])('%s cancels nothing, and shows without the address', async (_kind, reply, cause) => {
    await put({ url: serve(event('a', stamp('1h'))) });
    http.reply(`/${SECRET}.ics`, reply());

    const feed = await refresh();
    await engine.advance('1h');

    expect(feed).toMatchObject({ state: 'failing', error: expect.stringMatching(cause) });
    expect(sent()).toEqual(['45 a']);
    const paths = ['/feeds', '/audit', `/jobs/${feed.jobId}`, `/runs?jobId=${feed.jobId}`];
    expect(JSON.stringify(await Promise.all(paths.map(engine.api.get)))).not.toContain(SECRET);
    serve();
    expect(await refresh()).toMatchObject({ state: 'ok', error: null, eventCount: 0 });
  });

  it('reports an unreadable event, keeps it as it was, and goes on', async () => {
    await put({ url: serve(event('a', stamp('1h'))) });
    serve(event('a', 'tomorrow'), event('b', stamp('2h')));

    expect(await refresh()).toMatchObject({ state: 'ok', problems: [{ uid: 'a' }] });
    await engine.advance('2h');
    expect(sent()).toEqual(['45 a', '105 b']);
  });

  it.each([
    [{ ics: undefined }, /exactly one of url and ics/],
    [{ ics: 'hello' }, /^ics: is not an iCalendar file/],
    [{ ics: undefined, url: '********' }, /^url: .*give the address/],
    [{ timeZone: undefined }, /^timeZone: is required/],
    [{ reminders: [{ before: '1h', alarms: true }] }, /^reminders\[0\]: needs exactly one/],
    [{ reminders: [{ before: '1h', attendees: true, recipient: 'x' }] }, /takes no recipient/],
    [{ reminders: [{ before: '1h', payload: { channel: 'nowhere' } }] }, /^reminders\[0\].payload/],
  ])('refuses %j', async (fields, cause) => {
    const response = await engine.api.send('PUT', '/feeds/bad', {
      ics: file(),
      timeZone: 'UTC',
      ...fields,
    });
    expect(response).toMatchObject({ status: 400, body: { detail: expect.stringMatching(cause) } });
  });
});

describe('secrets and groups', () => {
  it('holds a redirect to the address rules', async () => {
    const guarded = new GuardedHttp((host) =>
      host === '127.0.0.1' ? undefined : 'is not allowed',
    );
    const location = http.url('/inner').replace('127.0.0.1', 'localhost');
    const url = http.reply('/outer', { status: 302, headers: { location } });

    const fetching = new FeedFetcher(guarded).fetch(url, new AbortController().signal);

    await expect(fetching).rejects.toThrow('The URL is not allowed');
    expect(http.requestsTo('/inner')).toEqual([]);
    await guarded.onApplicationShutdown();
  });

  it('keeps the address and hidden values of a feed that is sent back as it was read', async () => {
    const payload = { url: http.reply('/hook', {}), headers: { authorization: SECRET } };
    const moved = http.reply('/moved', {
      status: 301,
      headers: { location: serve(event('a', stamp('1h'))) },
    });
    const { url, reminders } = await put({
      url: moved.replace('//', '//ann:p%40ss@'),
      reminders: [{ before: '15m', handler: 'httpJobHandler', payload }],
    });
    expect(JSON.stringify([url, reminders])).not.toMatch(/private-|moved/);

    expect(await put({ url, reminders })).toMatchObject({ state: 'ok' });
    await engine.advance('1h');

    expect(http.requestsTo('/moved')[1].headers.authorization).toBe(`Basic ${btoa('ann:p@ss')}`);
    expect(http.requestsTo('/hook')).toMatchObject([{ headers: { authorization: SECRET } }]);
  });

  it("keeps a limited caller from another group's feed and from restricted handlers", async () => {
    const { jobId } = await put({ url: serve() });
    await engine.api.post('/jobs', { handler: 'ok', group: 'shop', schedule: { manual: true } });
    const shop = await withKey(engine.api, 'operator', ['shop']);
    const own = { ics: file(event('a', stamp('1h'))), timeZone: 'UTC', group: 'shop' };
    const restricted = { ...own, reminders: [{ before: '1m', handler: 'clearJobHandler' }] };

    const statuses = await Promise.all([
      shop.send('GET', '/feeds/team'),
      shop.send('POST', '/feeds/team/refresh'),
      shop.send('POST', `/jobs/${jobId}/trigger`),
      shop.send('POST', '/jobs', {
        handler: 'feedJobHandler',
        group: 'shop',
        payload: { feed: 'team' },
      }),
      shop.send('PUT', '/feeds/other', restricted),
      shop.send('PUT', '/feeds/team', own),
    ]);
    await engine.advance();

    expect(statuses.map(({ status }) => status)).toEqual([404, 404, 404, 400, 403, 201]);
    expect((await shop.get('/feeds')).items).toMatchObject([{ group: 'shop', eventCount: 1 }]);
  });
});

it('previews page by page, in order of start', async () => {
  const ics = file(
    ...['a', 'b', 'c'].map((uid) => event(uid, '20270301T090000', 'RRULE:FREQ=DAILY')),
  );
  const query = {
    ics,
    timeZone: 'Asia/Shanghai',
    from: '2027-03-02 09:00',
    to: '2027-03-04 09:00',
    limit: 2,
  };
  const seen = [];
  let cursor: string;
  do {
    const page = await engine.client.feeds.preview({ ...query, cursor });
    seen.push(...page.items.map(({ uid, startTime }) => `${startTime.slice(8, 13)} ${uid}`));
    cursor = page.nextCursor;
  } while (cursor);

  expect(seen).toEqual(['02T01 a', '02T01 b', '02T01 c', '03T01 a', '03T01 b', '03T01 c']);
});

it.each([
  [{ status: 404 }, 'calendarNotFetched', { fault: 'HTTP 404' }],
  [{ body: '<html>' }, 'notICalendar', {}],
  [{ body: 'BEGIN:VCALENDAR' }, 'calendarCutOff', {}],
])('refuses to preview %j with the code %s', async (reply, code, params) => {
  const query = { url: serve(), timeZone: 'UTC', from: '2027-03-02', to: '2027-03-04' };
  http.reply(`/${SECRET}.ics`, reply);

  const { body } = await engine.api.send('POST', '/feeds/preview', query);
  expect(body).toMatchObject({ field: 'url', code, params });
});

it('is set up from the command line', async () => {
  const args = ['feeds', 'put', 'team', serve(event('a', stamp('1h'))), '--time-zone', 'UTC'];
  const program = new Program(
    process.execPath,
    [COMMAND, ...args, '--reminder', '{"before":"5m","handler":"ok"}'],
    { env: { TMINUS_URL: engine.api.url, TMINUS_API_KEY: engine.api.key } },
  );
  await program.waitFor(/state +pending/);
  await engine.advance('1h');

  expect(sent()).toEqual(['55 a']);
});
