import fc from 'fast-check';
import { DateTime } from 'luxon';
import { useSmtpReceiver } from './support';
import { useEngine } from './support/engine';

const HOUR = 3_600_000;
const DAY = 24 * HOUR;
const iso = (time) => new Date(time).toISOString();

// The clock starts on Monday, 1 March 2027, at 00:00 UTC. New York's clocks change on the 14th.
const engine = useEngine({}, 'each');
const remind = (before, more = {}) => ({ before, handler: 'ok', ...more });
const weekly = {
  title: 'Physio',
  startTime: '2027-03-03 10:00',
  timeZone: 'America/New_York',
  rrule: 'FREQ=WEEKLY',
  reminders: [remind('1h')],
};
const put = (changes = {}, key = 'physio') =>
  engine.api.put(`/events/${key}`, { ...weekly, ...changes });
const patch = (changes) => engine.api.patch('/events/physio', changes);
const occurrences = async (query) =>
  (await engine.api.get(`/events/physio/occurrences?${query}`)).items;
const short = (time) => time.slice(5, 16);
/** When each reminder was sent, and for which start. */
const sent = () => engine.calls.map(({ at, run }) => `${short(at)} ${short(run.event.startTime)}`);

describe('a series', () => {
  it('is upcoming beyond what is stored, as it will be sent, page by page', async () => {
    // Ids jump when PostgreSQL restarts, and may have up to 18 digits.
    await engine.sql("SELECT setval('tminus.events_id_seq', 999999999999999000)");
    await put({
      exceptions: [{ occurrence: '2027-03-24', cancelled: true }],
      reminders: [
        remind('1h', { recipient: 'ann' }),
        remind('1h', { recipient: 'bob' }),
        remind('20d'),
      ],
    });
    const query = {
      handler: 'ok',
      from: '2027-03-02T00:00:00Z',
      to: '2027-04-20T00:00:00Z',
      limit: 3,
    };
    const listed = [];
    for await (const firing of engine.client.upcoming.all(query)) listed.push(firing);
    expect(listed.at(-1)).toMatchObject({ jobId: null, owner: 'event:physio' });

    await engine.advanceTo(query.from);
    engine.calls.length = 0;
    await engine.advanceTo(query.to);

    expect(listed.map(({ dueAt }) => dueAt)).toEqual(engine.calls.map(({ at }) => at));
    expect(listed.map(({ key }) => key).sort()).toEqual(
      engine.calls.map(({ run }) => run.key).sort(),
    );

    // Saturday's follow-up is due on Monday before Friday's.
    await engine.api.put('/calendars/office', {});
    await put({
      startTime: '2027-04-23 15:00',
      timeZone: 'UTC',
      extraOccurrences: ['2027-05-22 09:00'],
      reminders: [{ after: '1 business day', calendar: 'office', handler: 'ok' }],
    });
    const onMonday = async (from, to) => {
      const range = `from=2027-05-24T${from}Z&to=2027-05-24T${to}Z`;
      const { items } = await engine.api.get(`/upcoming?handler=ok&${range}`);
      return items.map(({ dueAt }) => short(dueAt));
    };
    expect(await onMonday('00:00', '12:00')).toEqual(['05-24T09:00']);
    expect(await onMonday('13:00', '23:00')).toEqual(['05-24T15:00']);

    await patch({ extraOccurrences: ['2027-05-22 15:00'] });
    const monday = { handler: 'ok', from: '2027-05-24T00:00Z', to: '2027-05-25T00:00Z', limit: 1 };
    const together = [];
    for await (const { dueAt } of engine.client.upcoming.all(monday)) together.push(short(dueAt));
    expect(together).toEqual(['05-24T15:00', '05-24T15:00']);
  });

  it('reminds of each occurrence at its local time, with its exceptions', async () => {
    const exceptions = [
      { occurrence: '2027-03-10', cancelled: true },
      { occurrence: '2027-03-24T14:00:00Z', startTime: '2027-03-16 08:00', title: 'Check-up' },
    ];
    const event = await put({ exceptions, extraOccurrences: ['2027-03-20 12:00'] });
    expect(event.reminders).toMatchObject([{ dueAt: '2027-03-03T14:00:00.000Z' }]);
    const listed = await occurrences('to=2027-04-01');
    expect(listed[1]).toMatchObject({
      occurrence: '2027-03-24T14:00:00.000Z',
      startTime: '2027-03-16T12:00:00.000Z',
      reminders: [{ dueAt: '2027-03-16T11:00:00.000Z', state: 'pending', jobId: null }],
    });
    const again = { exceptions: event.exceptions, extraOccurrences: event.extraOccurrences };
    expect((await put(again)).result).toBe('unchanged');

    await engine.advanceTo('2027-04-01T00:00:00Z');

    expect(sent()).toEqual([
      '03-03T14:00 03-03T15:00',
      '03-16T11:00 03-16T12:00',
      '03-17T13:00 03-17T14:00',
      '03-20T15:00 03-20T16:00',
      '03-31T13:00 03-31T14:00',
    ]);
    const events = engine.calls.map(({ run }) => run.event);
    expect(listed).toMatchObject(
      events.map(({ occurrence, startTime, title }) => ({ occurrence, startTime, title })),
    );
    expect(events[1].title).toBe('Check-up');
    expect((await engine.sql('SELECT FROM tminus.reminders')).length).toBeLessThan(4);
  });

  it('sends a reminder a month ahead, and only the first of those that are overdue', async () => {
    await put({ reminders: [remind('30d')] });
    await engine.advanceTo('2027-03-16T00:00:00Z');

    expect(sent()).toEqual([
      '03-01T00:00 03-03T15:00',
      '03-01T15:00 03-31T14:00',
      '03-08T15:00 04-07T14:00',
      '03-15T14:00 04-14T14:00',
    ]);
    const [{ reminders }] = await occurrences('limit=1');
    expect(reminders[0]).toMatchObject({
      state: 'missed',
      reason: expect.stringContaining('earlier occurrence'),
    });
  });

  it('sends nothing again when it is rewritten, and nothing for a time that is gone', async () => {
    const reminders = [remind('2d')];
    await put({ rrule: null, reminders });
    await engine.advanceTo('2027-03-02T00:00:00Z');
    await put({ reminders });
    await patch({ rrule: 'FREQ=DAILY;INTERVAL=7', title: 'Renamed' });
    await patch({ exceptions: [{ occurrence: '2027-03-03', cancelled: true }] });
    await patch({ exceptions: [] });
    await patch({ rrule: null });
    await patch({ rrule: 'FREQ=WEEKLY', timeZone: 'America/Toronto' });
    await engine.advanceTo('2027-03-04T00:00:00Z');
    await patch({ exceptions: [{ occurrence: '2027-03-17', cancelled: true }] });
    await patch({ startTime: '2027-03-03 11:00' });
    await engine.advanceTo('2027-03-25T00:00:00Z');

    expect(sent()).toEqual([
      '03-01T15:00 03-03T15:00',
      '03-08T16:00 03-10T16:00',
      '03-22T15:00 03-24T15:00',
    ]);
  });

  it('goes on after one of its reminders is stopped, and is purged only once it is over', async () => {
    const { reminders } = await put({ rrule: 'FREQ=WEEKLY;COUNT=3' });
    await engine.api.post(`/jobs/${reminders[0].jobId}/stop`);

    await engine.advanceTo('2027-03-18T00:00:00Z');
    expect(sent()).toEqual(['03-10T14:00 03-10T15:00', '03-17T13:00 03-17T14:00']);
    await engine.advance('3d');
    expect((await engine.api.send('GET', '/events/physio')).status).toBe(404);
  });

  it('accounts for the occurrences that an outage has passed', async () => {
    await put({ reminders: [remind('1h'), { after: '1h', handler: 'ok' }] });
    await engine.jump('20d');
    await engine.advance();

    expect(sent().sort()).toEqual([
      '03-21T00:00 03-03T15:00',
      '03-21T00:00 03-10T15:00',
      '03-21T00:00 03-17T14:00',
    ]);
    expect((await engine.api.get('/runs?state=missed&handler=ok')).items).toHaveLength(3);
  });

  it('refuses what cannot be a series, and names the cause', async () => {
    for (const [changes, detail] of [
      [{ rrule: 'FREQ=YEARLY;BYMONTH=2;BYMONTHDAY=30' }, /^rrule: .*never matches/],
      [{ rrule: 'FREQ=MINUTELY', reminders: [remind('30d')] }, /spans more than 1000 occurrences/],
      [{ exceptions: [{ occurrence: '2027-03-10 11:00' }] }, /is 2027-03-10T10:00:00 in America/],
      [{ rrule: null, exceptions: [{ occurrence: '2027-03-03' }] }, /^exceptions: need a series/],
      [{ startTime: '2020-01-01 10:00', rrule: 'FREQ=DAILY;COUNT=2' }, /24 hours in the past/],
      [{ reminders: [remind('1 business day')] }, /^reminders\[0\].before: .*needs a calendar/],
      [{ reminders: [remind('1h', { locale: '??' })] }, /^reminders\[0\].locale: /],
      [
        {
          rrule: 'FREQ=DAILY;COUNT=1',
          exceptions: [{ occurrence: '2027-03-03', cancelled: true }],
          reminders: [remind('1h', { calendar: 'none' })],
        },
        /no calendar "none"/,
      ],
    ]) {
      const { body } = await engine.api.send('PUT', '/events/bad', { ...weekly, ...changes });
      expect(body.detail).toMatch(detail);
    }
  });
});

describe("a recipient's own time", () => {
  it('counts working days, and follows the calendar, which cannot be removed', async () => {
    await engine.api.put('/calendars/clinic', { holidays: ['2027-03-05'] });
    const reminders = [remind('1 business day', { calendar: 'clinic', atTime: '17:00' })];
    const event = await put({ startTime: '2027-03-08 10:00', reminders });
    expect(event.reminders[0].dueAt).toBe('2027-03-04T22:00:00.000Z');

    await engine.api.put('/calendars/clinic', { holidays: ['2027-03-12'] });
    await engine.advanceTo('2027-03-06T00:00:00Z');
    await engine.api.put('/calendars/clinic', { extraWorkdays: ['2027-03-07', '2027-03-13'] });
    await engine.advanceTo('2027-03-16T00:00:00Z');

    expect(sent()).toEqual(['03-05T22:00 03-08T15:00', '03-13T22:00 03-15T14:00']);
    const { status, body } = await engine.api.send('DELETE', '/calendars/clinic');
    expect([status, body.detail]).toEqual([409, expect.stringContaining('is in use')]);
    expect(body.params).toEqual({
      kind: expect.stringMatching(/^(job|event)$/),
      name: expect.any(String),
    });

    await engine.api.put('/calendars/cn', { country: 'CN' });
    const far = { startTime: '2040-03-08 10:00', rrule: null };
    const later = await put(
      { ...far, reminders: [remind('1个工作日', { calendar: 'cn' })] },
      'far',
    );
    expect(later.reminders[0].provisional).toBe(true);
  });

  it("keeps the event's quiet hours in each recipient's zone, and says what it moved", async () => {
    const { reminders } = await put({
      startTime: '2027-03-01T15:00:00Z',
      rrule: null,
      quietHours: { from: '22:00', to: '08:00' },
      reminders: [
        remind('3h', { recipient: 'new-york' }),
        { before: '30m', recipient: 'li', timeZone: 'Asia/Shanghai', locale: 'zh_CN' },
        remind('30m', { recipient: 'berlin', timeZone: 'Europe/Berlin' }),
        remind('30m', { recipient: 'owl', quietHours: { from: '18:00', to: '11:00' } }),
      ],
    });

    expect(reminders).toMatchObject([
      { dueAt: '2027-03-01T13:00:00.000Z', moved: { from: '2027-03-01T12:00:00.000Z' } },
      { dueAt: '2027-03-01T13:59:00.000Z', moved: { reason: 'quiet-hours' } },
      { dueAt: '2027-03-01T14:30:00.000Z', moved: null },
      { state: 'missed', reason: expect.stringContaining('quiet hours') },
    ]);
    const { payload } = await engine.api.get(`/jobs/${reminders[1].jobId}`);
    expect(payload).toEqual({ to: 'li', locale: 'zh-CN', timeZone: 'Asia/Shanghai' });
  });
});

describe('over a year of edits', () => {
  const ZONE = 'America/New_York';
  const FIRST = DateTime.fromISO('2027-03-03', { zone: ZONE });
  const REMINDERS = [
    { id: 'near', before: '3h', timeZone: 'Asia/Tokyo' },
    { id: 'far', before: '20d', timeZone: 'Europe/Berlin' },
  ];
  const edit = fc.record({
    afterHours: fc.integer({ min: 1, max: 24 * 28 }),
    kind: fc.constantFrom('hour', 'title', 'rule', 'move', 'move', 'cancel', 'restore', 'outage'),
    hour: fc.integer({ min: 4, max: 23 }),
    ahead: fc.nat(2),
    shiftHours: fc.integer({ min: -100, max: 100 }),
  });

  /** The series as a calendar program keeps it, worked out with no help from tminus. */
  class Model {
    hour = 10;
    title = 'Physio';
    rrule = 'FREQ=WEEKLY;INTERVAL=2';
    /** The new start, or null if it is cancelled, by the occurrence's number. */
    exceptions = new Map();

    original = (nth) =>
      FIRST.plus({ weeks: 2 * nth })
        .set({ hour: this.hour })
        .toMillis();

    starts() {
      return Array.from({ length: 40 }, (_, nth) =>
        this.exceptions.has(nth) ? this.exceptions.get(nth) : this.original(nth),
      );
    }

    apply({ kind, hour, ahead, shiftHours }, now) {
      const nth = Math.ceil((now - FIRST.toMillis()) / (14 * DAY)) + ahead;
      if (kind === 'hour') this.hour = hour;
      if (kind === 'title') this.title += '!';
      if (kind === 'rule')
        this.rrule = hour % 2 ? 'FREQ=DAILY;INTERVAL=14' : 'FREQ=WEEKLY;INTERVAL=2';
      if (kind === 'cancel') this.exceptions.set(nth, null);
      if (kind === 'restore') this.exceptions.delete(nth);
      if (kind === 'move')
        this.exceptions.set(nth, Math.max(now + HOUR, this.original(nth) + shiftHours * HOUR));
    }

    event() {
      return {
        title: this.title,
        startTime: iso(this.original(0)),
        timeZone: ZONE,
        rrule: this.rrule,
        quietHours: { from: '21:00', to: '08:00' },
        exceptions: [...this.exceptions].map(([nth, startTime]) => ({
          occurrence: this.original(nth),
          ...(startTime === null ? { cancelled: true } : { startTime }),
        })),
        reminders: REMINDERS.map((one) => ({ ...one, recipient: one.id, handler: 'ok' })),
      };
    }
  }

  it.each([1, 2])(
    'sends each reminder once or records it as missed (seed %i)',
    async (seed) => {
      // A year of the cleaner's nightly runs would take most of the test's time.
      const [cleaner] = (await engine.api.get('/jobs')).items;
      await engine.api.post(`/jobs/${cleaner.id}/stop`);
      const end = Date.parse(engine.now) + 365 * DAY;
      const model = new Model();
      const owed = [];
      const toldOf = new Map();

      for (const change of fc.sample(edit, { seed, numRuns: 60 })) {
        const now = Date.parse(engine.now);
        if (now >= end) break;
        model.apply(change, now);
        await put(model.event());
        await engine.advance();
        if (change.kind === 'outage') await engine.jump(`${change.afterHours}h`);
        await engine.advanceTo(iso(now + change.afterHours * HOUR));

        const starts = model.starts();
        for (const { at, run } of engine.calls.splice(0)) {
          const { recipient, startTime, title, recipientTimeZone: zone } = run.event;
          const { hour } = DateTime.fromISO(at, { zone });
          expect(hour >= 8 && hour < 21).toBe(true);
          expect(starts).toContain(Date.parse(startTime));
          expect(title).toBe(model.title);
          // Only an occurrence that was announced for another time in between is announced again.
          const told = `${recipient} ${starts.indexOf(Date.parse(startTime))}`;
          expect(toldOf.get(told)).not.toBe(startTime);
          toldOf.set(told, startTime);
        }
        for (const [nth, start] of starts.entries()) {
          if (start <= now || start >= Date.parse(engine.now)) continue;
          for (const { id } of REMINDERS) {
            const told = toldOf.get(`${id} ${nth}`);
            const wasSentBeforeMove = told !== undefined && told !== iso(start);
            owed.push({ name: `${id} ${iso(start)}`, wasSentBeforeMove });
          }
        }
      }

      const ended = await engine.sql(
        `SELECT metadata -> 'event' ->> 'recipient' || ' ' || (metadata -> 'event' ->> 'startTime') AS name,
          state = 'cancelled' AS "isExempt"
        FROM tminus.runs_view WHERE handler = 'ok' AND (state IN ('succeeded', 'missed')
          OR state = 'cancelled' AND reason LIKE 'It was sent before the occurrence moved%')`,
      );
      // Only a reminder that its recipient got for the same occurrence's former time is exempt.
      const isAccountedFor = ({ name, wasSentBeforeMove }) =>
        ended.some((run) => run.name === name && (!run.isExempt || wasSentBeforeMove));
      expect(Date.parse(engine.now)).toBeGreaterThanOrEqual(end);
      expect(toldOf.size).toBeGreaterThan(30);
      expect(owed.filter((one) => !isAccountedFor(one))).toEqual([]);
    },
    120_000,
  );
});

describe('the invitations of a series', () => {
  const smtp = useSmtpReceiver();
  const payload = { channel: 'mail', invitation: true };
  const reminders = ['2d', '1h'].map((before) => ({ before, recipient: 'a@example.com', payload }));

  /** Makes each change at its time. Gives each mail's entry as a letter, its sequence and its start. */
  async function invited(first, ...steps: [string, object?][]) {
    smtp.mails.length = 0;
    await engine.api.put('/channels/mail', smtp.channel);
    await put({ timeZone: 'UTC', reminders, ...first });
    for (const [time, changes] of steps) {
      await engine.advanceTo(`2027-${time}:00Z`);
      if (changes) await patch(changes);
    }
    const files = smtp.mails.map(({ attachments }) => attachments[0].content.toString());
    const read = (file, name) => new RegExp(`^${name}:(.*)`, 'm').exec(file)[1];
    const uids = [...new Set(files.map((file) => read(file, 'UID')))];
    return files.map((file) => {
      const letter = 'ABCDEF'[uids.indexOf(read(file, 'UID'))];
      return `${letter}${read(file, 'SEQUENCE')} ${read(file, 'DTSTART').slice(6, 13)}`;
    });
  }

  it("move their day's entry with the series, there and back, and leave a new start its own", async () => {
    expect(
      await invited(
        { reminders: reminders.slice(0, 1) },
        ['03-01T10:30', { startTime: '2027-03-03 11:00' }],
        ['03-01T11:30', { startTime: '2027-03-03 10:00' }],
        ['03-01T11:45', { startTime: '2027-03-03 12:00' }],
        ['03-01T12:30', { extraOccurrences: ['2027-03-03 10:00'] }],
        ['03-09T00:00'],
      ),
    ).toEqual(['A0 03T1000', 'A1 03T1100', 'A2 03T1000', 'A3 03T1200', 'B0 03T1000', 'C0 10T1200']);
  });

  it('keep an entry as an event becomes a series, gets an exception, moves and is single again', async () => {
    const exceptions = [{ occurrence: '2027-03-03', startTime: '2027-03-04 08:00' }];
    expect(
      await invited(
        { rrule: null },
        ['03-01T10:30', { rrule: 'FREQ=WEEKLY', startTime: '2027-03-03 11:00' }],
        ['03-01T11:30', { exceptions }],
        ['03-02T09:00', { startTime: '2027-03-03 12:00' }],
        ['03-04T07:30', { rrule: null, exceptions: [], startTime: '2027-03-04 09:00' }],
        ['03-04T08:30', { startTime: '2027-03-05 09:00' }],
        ['03-06T00:00'],
      ),
    ).toEqual(['A0 03T1000', 'A1 03T1100', 'A2 04T0800', 'A2 04T0800', 'A3 04T0900', 'A4 05T0900']);
  });

  it('move to another weekday with the series, and back, unless they have taken place', async () => {
    expect(
      await invited(
        { reminders: reminders.slice(0, 1) },
        ['03-01T10:30', { startTime: '2027-03-05 10:00' }],
        ['03-01T11:00', { startTime: '2027-03-04 10:00' }],
        ['03-02T11:00', { startTime: '2027-03-03 10:00' }],
        ['03-03T11:00', { startTime: '2027-03-06 10:00' }],
        ['03-04T11:00', { rrule: null, startTime: '2027-03-07 10:00' }],
        ['03-05T11:00', { rrule: 'FREQ=WEEKLY', startTime: '2027-03-08 10:00' }],
        ['03-14T00:00'],
      ),
    ).toEqual([
      ...['A0 03T1000', 'A1 04T1000', 'A2 03T1000'],
      ...['B0 06T1000', 'B1 07T1000', 'B2 08T1000', 'C0 15T1000'],
    ]);
  });

  it('move each entry of a day that has several, except one that has taken place', async () => {
    expect(
      await invited(
        { rrule: 'FREQ=WEEKLY;BYHOUR=10,14,18', reminders: reminders.slice(0, 1) },
        ['03-01T19:00', { rrule: 'FREQ=WEEKLY;BYHOUR=10,20,21' }],
        ['03-03T12:00', { rrule: 'FREQ=WEEKLY;BYHOUR=13,20,21' }],
        ['03-04T00:00'],
      ),
    ).toEqual(['A0 03T1000', 'B0 03T1400', 'C0 03T1800', 'C1 03T2000', 'B1 03T2100', 'D0 03T1300']);
  });
});
