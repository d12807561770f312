import { CalendarSources } from '../../libs/features/calendars/calendar-sources';
import { HolidayWatch } from '../../libs/features/insights/alerts/holiday-watch';
import { EventPlanner } from '../../libs/features/reminders/event-planner';
import { type TestEngine, useEngine } from '../support/engine';

const timeZone = 'UTC';
const quietHours = { from: '22:00', to: '08:00' };
const iso = (time: string) => `${time}:00.000Z`;

let engine: TestEngine;

/** Gives the tests of a `describe` their engine, whose clock starts on a Monday. */
function useMonday(per: 'all' | 'each') {
  const handlers = { listed: () => undefined, weekly: () => undefined };
  const own = useEngine({ now: '2027-03-01T12:00:00Z', handlers }, per);
  beforeAll(() => {
    engine = own;
  });
}

const post = (schedule: object, fields: object = {}) =>
  engine.api.post('/jobs', { handler: 'ok', schedule: { timeZone, ...schedule }, ...fields });
const read = (job: { id: string }) => engine.api.get(`/jobs/${job.id}`);
const starts = async (job: { id: string }) =>
  (await engine.api.runsOf(job)).flatMap(({ attempts }) =>
    attempts.map(({ startedAt }) => startedAt.slice(5, 16)),
  );

describe('as days pass', () => {
  useMonday('each');

  it('moves jobs with their calendar, and keeps a calendar that is in use', async () => {
    const { api } = engine;
    await api.put('/calendars/office', { holidays: ['2027-03-02', '2027/3/3'] });
    const daily = await post({ cron: '0 9 * * *', calendar: 'office' });
    const offset = { before: '1 business day', atTime: '17:00', calendar: 'office' };
    const once = await post({ startTime: '2027-03-08 10:00', ...offset });
    const shifted = await post({ cron: '0 9 6 * *', calendar: 'office', onDayOff: 'next' });
    expect([daily.nextRunAt, once.nextRunAt]).toEqual([
      iso('2027-03-04T09:00'),
      iso('2027-03-05T17:00'),
    ]);
    expect((await api.send('DELETE', '/calendars/office')).status).toBe(409);

    await api.put('/calendars/office', { holidays: ['2027-03-03', '2027-03-05'] });
    await engine.advance('7d');
    expect(await starts(daily)).toEqual(['03-02T09:00', '03-04T09:00', '03-08T09:00']);
    expect(await starts(once)).toEqual(['03-04T17:00']);
    expect(await api.get(`/runs/${shifted.runId}`)).toMatchObject({
      startedAt: iso('2027-03-08T09:00'),
      moved: { from: iso('2027-03-06T09:00'), reason: 'day-off' },
    });

    for (const job of [daily, shifted]) await api.delete(`/jobs/${job.id}`);
    await api.delete('/calendars/office');
    await expect(post({ every: '1d', calendar: 'office' })).rejects.toThrow('no calendar');
  });

  it('starts no first attempt and no retry in quiet hours, but a triggered run', async () => {
    const first = await post({ at: '2027-03-01 23:00', quietHours });
    const retry = { attempts: 2, delay: '1h' };
    const retried = await post({ at: '2027-03-01 21:30', quietHours }, { handler: 'fail', retry });
    expect(first.moved).toEqual({ from: iso('2027-03-01T23:00'), reason: 'quiet-hours' });
    expect(first).not.toHaveProperty('quiet');

    await engine.advance('12h');
    await engine.api.post(`/jobs/${first.id}/trigger`);
    await engine.advance('12h');
    expect(await starts(first)).toEqual(['03-02T08:00', '03-02T00:00']);
    expect(await starts(retried)).toEqual(['03-01T21:30', '03-02T08:00']);
    expect((await engine.api.get(`/runs/${retried.runId}`)).moved.reason).toBe('quiet-hours');
  });

  it('holds a child, and the retry of a run that was triggered by hand', async () => {
    const retry = { attempts: 2, delay: '1h' };
    const child = await post({ manual: true, quietHours });
    const byHand = await post({ manual: true, quietHours }, { handler: 'fail', retry });
    for (const at of ['2027-03-01 21:00', '2027-03-01 23:00']) {
      await post({ at }, { children: [child.id] });
    }

    await engine.advance('12h');
    await engine.api.post(`/jobs/${byHand.id}/trigger`);
    await engine.advance('12h');

    expect(await starts(child)).toEqual(['03-01T21:00', '03-02T08:00']);
    expect((await engine.api.runsOf(child))[1].moved.from).toBe(iso('2027-03-01T23:00'));
    expect(await starts(byHand)).toEqual(['03-02T00:00', '03-02T08:00']);
  });

  it('moves a waiting retry and a child with the quiet hours, and says when they start', async () => {
    const retry = { attempts: 2, delay: '1h', maxDelay: '1h' };
    const changes = [undefined, { from: '22:00', to: '06:00' }, { from: '22:00', to: '09:00' }];
    const once = { at: '2027-03-01 21:30' };
    const edits = [];
    for (const changed of changes) {
      const retried = await post({ ...once, quietHours }, { handler: 'fail', retry });
      const child = await post({ manual: true, quietHours });
      await post({ at: '2027-03-01 23:00' }, { children: [child.id] });
      edits.push(
        { job: retried, schedule: { ...once, timeZone, quietHours: changed } },
        { job: child, schedule: { manual: true, timeZone, quietHours: changed } },
      );
    }
    const upcoming = async () =>
      (await engine.api.get('/upcoming?handler=fail')).items.map(({ dueAt }) => dueAt);

    await engine.advanceTo(iso('2027-03-01T21:45'));
    expect(await upcoming()).toEqual(Array(3).fill(iso('2027-03-02T08:00')));
    await engine.advanceTo(iso('2027-03-02T00:00'));
    for (const { job, schedule } of edits) await engine.api.patch(`/jobs/${job.id}`, { schedule });
    await engine.advance('12h');

    const lastStarts = await Promise.all(edits.map(async ({ job }) => (await starts(job)).at(-1)));
    expect(lastStarts).toEqual(
      ['03-02T00:00', '03-02T06:00', '03-02T09:00'].flatMap((time) => [time, time]),
    );
  });

  it('keeps the delay of a retry whose quiet hours are removed', async () => {
    const retry = { attempts: 3, delay: '3h', maxDelay: '3h' };
    const schedule = { at: '2027-03-01 21:30', timeZone };
    const early = await post({ ...schedule, quietHours }, { handler: 'fail', retry });
    const late = await post({ ...schedule, quietHours }, { handler: 'fail', retry });
    const stopped = await post({ ...schedule, quietHours }, { handler: 'fail', retry });

    await engine.advanceTo(iso('2027-03-01T23:00'));
    await engine.api.post(`/jobs/${stopped.id}/stop`);
    for (const { id } of [early, stopped]) await engine.api.patch(`/jobs/${id}`, { schedule });
    await engine.api.post(`/jobs/${stopped.id}/start`);
    await engine.advanceTo(iso('2027-03-02T09:00'));
    await engine.api.patch(`/jobs/${late.id}`, { schedule });
    await engine.advance('12h');

    expect(await starts(early)).toEqual(['03-01T21:30', '03-02T00:30', '03-02T03:30']);
    expect(await starts(stopped)).toEqual(await starts(early));
    expect(await starts(late)).toEqual(['03-01T21:30', '03-02T08:00', '03-02T11:00']);
  });

  it('holds late starts after an outage, and misses what would come after its event', async () => {
    const late = await post({ at: '2027-03-01 20:00', quietHours });
    const recurring = await post({ cron: '0 20 * * *', quietHours });
    const reminder = await post({ startTime: '2027-03-02 07:00', before: '1h', quietHours });
    expect(reminder.nextRunAt).toBe(iso('2027-03-01T21:59'));

    await engine.jump('11h');
    await engine.advance('12h');
    expect(await starts(late)).toEqual(['03-02T08:00']);
    expect(await starts(recurring)).toEqual(['03-02T08:00']);
    expect(await engine.api.runsOf(reminder)).toMatchObject([{ state: 'missed', attempt: 0 }]);
  });

  it('fires a rule to its end, and a repeated request changes nothing', async () => {
    const schedule = {
      rrule: 'FREQ=DAILY;COUNT=3',
      startTime: '2027-03-02 09:00',
      except: ['2027-03-03'],
      quietHours,
    };
    const job = await post(schedule, { key: 'rule' });
    expect((await post(schedule, { key: 'rule' })).result).toBe('unchanged');
    await engine.advance('3d');
    expect(await starts(job)).toEqual(['03-02T09:00', '03-04T09:00']);
    expect((await read(job)).state).toBe('finished');
  });

  it('finds provisional due times for the alert only once they are near', async () => {
    await engine.api.put('/calendars/office', { holidays: ['2027-12-24'] });
    await post({ cron: '0 9 1 * *', calendar: 'office' });
    const watch = engine.get(HolidayWatch);
    expect((await watch.look([], false)).alert).toBeUndefined();

    await engine.jump('284d');
    const { alert, memory } = await watch.look([], false);
    expect(alert.text).toContain('office: 1 job has provisional due times');
    expect((await watch.look(memory, false)).alert).toBeUndefined();
  });
});

describe('within the first minute', () => {
  useMonday('all');

  it('marks due times as provisional until their holidays arrive', async () => {
    const { api } = engine;
    await api.put('/calendars/office', { holidays: ['2027-12-24'] });
    const job = await post({ startTime: '2028-01-04 10:00', before: '1bd', calendar: 'office' });
    expect(job).toMatchObject({ nextRunAt: iso('2028-01-03T10:00'), provisional: true });

    await api.put('/calendars/office', { holidays: ['2027-12-24', '2028-01-03'] });
    await engine.advance('1s');
    expect(await read(job)).toMatchObject({
      nextRunAt: iso('2027-12-31T10:00'),
      provisional: false,
    });
  });

  it('reads a calendar again when there is a newer release of its data', async () => {
    await engine.api.put('/calendars/de', { country: 'DE' });
    await engine.sql(`UPDATE tminus.calendars SET edition = '2027 0.1.0 0.1.0',
    days = days || '{"holidays": [], "knownYears": []}' WHERE name = 'de'`);
    const job = await post({ startTime: '2027-03-25 10:00', after: '1bd', calendar: 'de' });
    expect(job).toMatchObject({ nextRunAt: iso('2027-03-26T10:00'), provisional: true });

    await engine.get(CalendarSources).runOnce();
    await engine.advance('1s');
    expect(await read(job)).toMatchObject({
      nextRunAt: iso('2027-03-30T10:00'),
      provisional: false,
    });
  });

  it('lists every occurrence in time order, page by page', async () => {
    const handler = 'listed';
    await post({ cron: '0 9,15 * * *' }, { handler, key: 'cron' });
    await post({ rrule: 'FREQ=DAILY', startTime: '2027-01-01 09:00' }, { handler, key: 'rule' });
    await post({ at: '2027-03-03 09:00' }, { handler, key: 'once' });
    await post({ every: '1h' }, { handler, key: 'stopped', start: false });

    const seen = [];
    for (let cursor = ''; cursor !== null;) {
      const range = `from=2027-03-02&to=2027-03-04&timeZone=UTC&handler=${handler}&limit=2`;
      const page = await engine.api.get(`/upcoming?${range}${cursor && `&cursor=${cursor}`}`);
      seen.push(...page.items.map(({ dueAt, key }) => `${dueAt.slice(8, 13)} ${key}`));
      cursor = page.nextCursor;
    }
    expect(seen.join()).toBe(
      '02T09 cron,02T09 rule,02T15 cron,03T09 cron,03T09 rule,03T09 once,03T15 cron',
    );
  });

  it('refuses a range for which too many series would have to be worked out', async () => {
    const series = { startTime: '2027-03-02T09:00Z', rrule: 'FREQ=WEEKLY' };
    await engine.api.put('/events/s', {
      ...series,
      reminders: [{ before: '1h', handler: 'weekly' }],
    });
    await engine.sql(`
    INSERT INTO tminus.events (group_id, key, start_time, ends_at, search, series, extend_at, extend_by)
    SELECT group_id, n, start_time, ends_at, '', series, extend_at, extend_by
    FROM tminus.events, generate_series(1, 5000) n WHERE key = 's' ORDER BY n`);
    const list = (query: string) => engine.api.send('GET', `/upcoming?limit=4&${query}`);

    expect(await list('from=2030-01-01T00:00Z')).toMatchObject({
      status: 422,
      body: { detail: expect.stringContaining('5,000 series') },
    });
    expect(await list('from=2030-01-01T00:00Z&handler=fail')).toMatchObject({ status: 200 });

    // A near page needs only the first batch, though all the series share one time.
    const batches = vi.spyOn(engine.get(EventPlanner), 'contextFor');
    const { items } = (await list('handler=weekly')).body;
    expect(items.map(({ owner }) => owner)).toEqual(['event:s', 'event:s', 'event:1', 'event:2']);
    expect(batches).toHaveBeenCalledTimes(1);
  });
});
