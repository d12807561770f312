import { useSmtpReceiver } from '../support';
import { useEngine } from '../support/engine';

const HOUR = 3_600_000;
const ANN = 'ATTENDEE:mailto:ann@example.com';
const BOB = 'ATTENDEE:mailto:bob@example.com';

const engine = useEngine();
const smtp = useSmtpReceiver();

let began: number;
const iso = (hours: number) => new Date(began + hours * HOUR).toISOString();
const stamp = (hours: number) => iso(hours).replace(/[-:]|\.\d+/g, '');
const entry = (hours: number, ...lines: string[]) => [
  'BEGIN:VEVENT',
  'UID:m',
  `DTSTART:${stamp(hours)}`,
  ...lines,
  'END:VEVENT',
];
const callsToAnn = () => engine.calls.filter(({ run }) => run.event.recipient.startsWith('ann'));
/** When Ann was reminded, in hours from the test's beginning. */
const sentAt = () => callsToAnn().map(({ at }) => (Date.parse(at) - began) / HOUR);
const missed = async () =>
  (await engine.api.get('/runs?state=missed')).items.filter(({ createdAt }) => createdAt >= iso(0));

beforeEach(async () => {
  await engine.advance('1s');
  began = Date.parse(engine.now);
  engine.calls.length = 0;
});

describe('a meeting of a feed', () => {
  const series = () => entry(1, 'RRULE:FREQ=WEEKLY', ANN, BOB);
  const alone = (hours = 1) => entry(hours, `RECURRENCE-ID:${stamp(1)}`, ANN);
  const SHAPES = {
    series,
    detached: () => [...series(), ...alone()],
    alone,
    single: () => entry(1, ANN),
    renamed: () => entry(1, ANN, 'SUMMARY:Renamed'),
  };
  const RULES = [{ before: '30m' }, { after: '1h' }, { after: '3h' }];

  async function show(entries: string[], rules: object[] = RULES) {
    await engine.client.feeds.put('team', {
      ics: ['BEGIN:VCALENDAR', ...entries, 'END:VCALENDAR'].join('\r\n'),
      timeZone: 'UTC',
      reminders: rules.map((rule) => ({ attendees: true, handler: 'ok', ...rule })),
    });
    await engine.advance();
    expect(await engine.client.feeds.get('team')).toMatchObject({ state: 'ok', problems: [] });
  }
  afterEach(() => engine.client.feeds.remove('team'));

  it.each(['series detached series', 'detached series detached'])(
    'keeps the UID of its invitation through the shapes %s',
    async (names) => {
      await engine.api.put('/channels/mail', smtp.channel);
      smtp.mails.length = 0;
      const payload = { channel: 'mail', invitation: true };
      for (const [step, name] of names.split(' ').entries()) {
        const attendees = name === 'series' ? [ANN, BOB] : [ANN];
        const moved = entry(2 + step, `RECURRENCE-ID:${stamp(1)}`, ...attendees);
        await show([...series(), ...moved], [{ before: '1d', handler: 'msgJobHandler', payload }]);
      }

      const files = smtp.mailsTo('ann@example.com').map((mail) => mail.attachments[0].content);
      const values = (name) => files.map((file) => RegExp(`^${name}:(.*)`, 'm').exec(`${file}`)[1]);
      expect(values('SEQUENCE')).toEqual(['0', '1', '2']);
      expect(new Set(values('UID')).size).toBe(1);
    },
  );

  it.each(['series detached', 'detached series detached', 'single alone series'])(
    'gets each follow-up once if it has begun, through the shapes %s',
    async (names) => {
      const [first, ...rest] = names.split(' ');
      await show(SHAPES[first]());
      await engine.advance('3h');
      for (const name of rest) await show(SHAPES[name]());
      await engine.advance('3h');
      for (const name of [first, ...rest]) await show(SHAPES[name]());

      expect(sentAt()).toEqual([0.5, 2, 4]);
      expect(await missed()).toEqual([]);
    },
  );

  it.each(['series detached', 'detached series', 'single renamed'])(
    'keeps a follow-up that is overdue through the shapes %s',
    async (names) => {
      const [first, second] = names.split(' ');
      await show(SHAPES[first](), [{ after: '1h' }]);
      // The follow-ups wait, as they would for a worker, while the feed is refreshed.
      await engine.sql(
        "UPDATE tminus.runs SET available_at = available_at + interval '2 hours' WHERE handler = 'ok' AND state = 'pending'",
      );
      await engine.advance('3h');
      expect(sentAt()).toEqual([]);
      await show(SHAPES[second](), [{ after: '1h' }]);
      await engine.advance('2h');

      expect(sentAt()).toHaveLength(1);
    },
  );

  describe('with a reminder between its attempts', () => {
    // Its first attempt has failed, and the second waits until half an hour after it was due.
    async function failOnce(name: string, rule: object, dueIn: string) {
      const rules = [{ ...rule, handler: 'fail', payload: { times: 1 } }];
      await show(SHAPES[name](), rules);
      await engine.advance(dueIn);
      await engine.sql(
        "UPDATE tminus.runs SET available_at = due_at + interval '30 minutes' WHERE failures > 0 AND state = 'pending'",
      );
      return rules;
    }

    it.each([
      ['series detached', { before: '50m' }, '10m'],
      ['detached series detached', { after: '1h' }, '2h'],
      ['single alone series', { before: '50m' }, '10m'],
    ])('goes on as the same run through the shapes %s', async (names, rule, dueIn) => {
      const [first, ...rest] = names.split(' ');
      const rules = await failOnce(first, rule, dueIn);
      for (const name of rest) await show(SHAPES[name](), rules);
      await engine.advance('1h');
      await show(SHAPES[first](), rules);

      const runs = callsToAnn().map(({ run }) => run);
      const { id } = runs[0];
      expect(runs.map((run) => [run.id, run.attempt])).toEqual([
        [id, 1],
        [id, 2],
      ]);
      expect(sentAt()[1] - sentAt()[0]).toBeCloseTo(0.5);
      expect((await engine.client.runs.get(id)).key).toContain(`event:${runs[1].event.key}#`);
    });
  });

  it.each(['series', 'detached'])(
    'sends a follow-up at once if it was %s, and changes events as it moves back past it',
    async (name) => {
      const moved = name === 'series' ? [ANN] : [ANN, BOB];
      await show(SHAPES[name](), [{ after: '1h' }]);
      const entries = [...series(), ...entry(-3, `RECURRENCE-ID:${stamp(1)}`, ...moved)];
      await show(entries, [{ after: '1h' }]);
      await engine.advance('3h');

      expect(sentAt()).toEqual([0]);
    },
  );

  it('sends a follow-up at once if an occurrence with no job yet is detached and moved back', async () => {
    const rules = [{ after: '1h' }];
    const entries = [...series(), ...entry(-3, `RECURRENCE-ID:${stamp(1 + 28 * 24)}`, ANN)];
    await show(series(), rules);
    await show(entries, rules);
    expect(sentAt()).toEqual([0]);

    // By then the cleaner has taken the occurrence's event, which must not come back.
    await engine.advance('3d');
    await show([...entries, ...entry(200, `RECURRENCE-ID:${stamp(1 + 7 * 24)}`, ANN, BOB)], rules);
    expect(sentAt()).toEqual([0, 2]);
    expect((await engine.api.get('/events?owner=feed:team')).items).toHaveLength(1);
  });

  it('keeps a follow-up that quiet hours hold back when the file changes', async () => {
    const quietHours = { from: iso(1.5).slice(11, 16), to: iso(6).slice(11, 16) };
    await show(SHAPES.single(), [{ after: '1h', quietHours }]);
    await engine.advance('3h');
    await show(SHAPES.renamed(), [{ after: '1h', quietHours }]);
    await engine.advance('4h');

    expect(sentAt()).toHaveLength(1);
  });

  it('misses nothing that was sent when it is detached and moved earlier', async () => {
    const rules = [{ before: '50m' }, { before: '5m' }];
    await show(series(), rules);
    await engine.advance('15m');
    await show([...series(), ...alone(0.5)], rules);

    expect(sentAt()).toHaveLength(1);
    expect(await missed()).toEqual([]);
  });
});

describe('an occurrence that moves earlier after its reminder was sent', () => {
  const put = (changes = {}) =>
    engine.api.put('/events/physio', {
      startTime: iso(10),
      rrule: 'FREQ=WEEKLY',
      reminders: ['9h', '1h'].map((before) => ({ before, recipient: 'ann', handler: 'ok' })),
      ...changes,
    });
  afterEach(() => engine.client.events.remove('physio'));

  it('has no missed run, and is not announced again when it moves back', async () => {
    await put();
    await engine.advance('2h');
    for (const hours of [9, 8]) {
      await put({ exceptions: [{ occurrence: iso(10), startTime: iso(hours) }] });
      const { items } = await engine.api.get('/events/physio/occurrences?limit=1');
      expect(items[0].reminders.map(({ state }) => state)).toEqual(['succeeded', 'pending']);
    }
    await put();
    await engine.advance('9h');

    expect(sentAt()).toEqual([1, 9]);
    expect(await missed()).toEqual([]);
  });
});

describe('a start that moves so far back that its follow-up is overdue', () => {
  const put = (changes: object) =>
    engine.api.send('PUT', '/events/visit', {
      startTime: iso(2),
      reminders: [{ after: '1h', recipient: 'ann', handler: 'ok' }],
      ...changes,
    });
  const rrule = 'FREQ=WEEKLY';
  const moving = (from: number, to: number) => ({
    rrule,
    exceptions: [{ occurrence: iso(from), startTime: iso(to) }],
  });
  beforeEach(async () => {
    await engine.advanceTo(`${iso(24).slice(0, 10)}T12:00:00Z`);
    began = Date.parse(engine.now);
  });
  afterEach(() => engine.client.events.remove('visit'));

  it.each([
    ['a single event', () => [{}, { startTime: iso(-3) }]],
    ['an occurrence', () => [{ rrule }, moving(2, -3)]],
    ['an occurrence that has no job yet', () => [{ rrule }, moving(2 + 14 * 24, -3)]],
    ['a whole series', () => [{ rrule }, { rrule, startTime: iso(-3) }]],
    [
      'an occurrence that is restored',
      () => [moving(-3, 2), { rrule }].map((one) => ({ ...one, startTime: iso(-3) })),
    ],
  ])('sends it once, at once, for %s', async (_name, forms) => {
    const [before, after] = forms();
    for (const form of [before, after, { ...after, title: 'Renamed' }]) {
      await put(form);
      await engine.advance();
    }
    await engine.advance('2h');

    expect(sentAt()).toEqual([0]);
  });

  it('needs allowPast for an occurrence too, if that was over a day ago', async () => {
    await put({ rrule });

    expect((await put(moving(2, -30))).body).toMatchObject({ code: 'tooFarPast' });
    await put({ ...moving(2, -30), allowPast: true });
    await engine.advance();
    expect(sentAt()).toEqual([0]);
  });
});

it('refuses an edit that was begun on a deleted event or article of the same key', async () => {
  const { events, articles } = engine.client;
  for (const [kind, input] of [
    [events, { startTime: iso(10), reminders: [] }],
    [articles, { title: 'News', content: 'Text', publishAt: iso(10) }],
  ] as const) {
    const { version: ifVersion } = await kind.put('again', input);
    await kind.remove('again');
    await kind.put('again', input);
    await expect(kind.put('again', input, { ifVersion })).rejects.toMatchObject({ status: 412 });
  }
});
