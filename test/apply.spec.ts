import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { runCommand } from './support/command';
import { useEngine } from './support/engine';
import { withKey } from './support/keys';
import { recipeCode } from './support/recipes';

const engine = useEngine({
  now: '2027-12-23T00:00:00Z',
  handlers: { sendReport: () => undefined },
});
const folder = mkdtempSync(join(tmpdir(), 'tminus-apply-'));
let files = 0;

afterAll(() => rmSync(folder, { recursive: true }));

/** Every call reads the file from another path. JSON is YAML too. */
function applyAs(api, file: string | object, ...flags: string[]) {
  const path = join(folder, `${++files}.yaml`);
  writeFileSync(path, typeof file === 'string' ? file : JSON.stringify(file));
  return runCommand(api, 'apply', '-f', path, ...flags);
}

const apply = async (file, ...flags: string[]) =>
  (await applyAs(engine.api, file, ...flags)).output;
const job = (key: string, more = {}) => ({
  key,
  handler: 'ok',
  schedule: { every: '30d' },
  ...more,
});
const stored = async (key: string) => (await engine.api.get(`/jobs?key=${key}`)).items[0];
const names = async (list: string) =>
  (await engine.api.get(`/${list}`)).items.map(({ name, handler }) => name ?? handler);

it('follows the recipe: shows the difference, applies it once, and fires by it', async () => {
  const [file] = recipeCode('Keep schedules in a file', 'yaml');

  const dryRun = await apply(file, '--dry-run');
  expect(dryRun).toContain('+ calendar office\n    holidays: ["2027-12-24"]\n');
  expect(dryRun).toContain('3 to create, 0 to change, 0 to remove, 0 unchanged.\nThis was a dry');
  expect([await stored('daily-report'), await names('calendars'), await names('limits')]).toEqual([
    undefined,
    [],
    [],
  ]);

  expect(await apply(file)).toBe(dryRun.replace('This was a dry run.', 'Applied.'));
  const report = await stored('daily-report');
  expect(await apply(file, '--prune')).toBe(
    '0 to create, 0 to change, 0 to remove, 3 unchanged.\n',
  );
  await engine.advance('5d');
  expect(engine.timesOf(report)).toEqual(['2027-12-23T08:00:00.000Z', '2027-12-27T08:00:00.000Z']);

  expect(
    await apply(file.replace('0 9 ', '30 9 ').replace('concurrency: 1', 'concurrency: 2')),
  ).toBe(
    [
      '~ limit sendReport',
      '    concurrency: 1 -> 2',
      '~ job daily-report',
      '    schedule.cron: "0 9 * * *" -> "30 9 * * *"',
      '0 to create, 2 to change, 0 to remove, 1 unchanged.',
      'Applied.\n',
    ].join('\n'),
  );
  expect(await stored('daily-report')).toMatchObject({
    id: report.id,
    nextRunAt: '2027-12-28T08:30:00.000Z',
  });

  expect(await apply('name: shop')).toContain('? job daily-report (no longer in the file');
  expect(await apply('name: shop', '--prune')).toContain('3 to remove');
  expect([await names('calendars'), await names('limits')]).toEqual([[], []]);
  const { items } = await engine.api.get('/audit?limit=3');
  expect(items.map(({ action }) => action)).toEqual([
    'calendar.remove',
    'limit.remove',
    'job.remove',
  ]);
});

it("prunes neither what was made by hand, again too, nor another file's", async () => {
  const calendars = [{ name: 'again' }, { name: 'used' }];
  const limits = [{ handler: 'again', perGroup: { concurrency: 1 } }];
  await apply({ name: 'one', calendars, limits, jobs: [job('mine'), job('again')] });
  await apply({ name: 'two', jobs: [job('theirs')] });
  for (const path of ['/jobs/key:again', '/calendars/again', '/limits/again']) {
    await engine.api.delete(path);
  }
  await engine.api.put('/calendars/again', {});
  await engine.api.put('/limits/again', { perGroup: { concurrency: 1 } });
  await engine.api.post(
    '/jobs',
    job('again', { schedule: { every: '30d', calendar: 'used', timeZone: 'UTC' } }),
  );

  expect(await apply({ name: 'one' }, '--prune')).toMatch(
    /^- job mine\n\? calendar used \(.* in use by job \d+\)\n0 to create, 0 to change, 1 to remove/,
  );
  expect([await names('calendars'), await names('limits')]).toEqual([['again', 'used'], ['again']]);
  expect(await Promise.all(['mine', 'again', 'theirs'].map(stored))).toMatchObject([
    undefined,
    { state: 'active' },
    { state: 'active', scheduleFile: 'two' },
  ]);
  expect(await stored('again')).not.toHaveProperty('scheduleFile');
  expect((await runCommand(engine.api, 'jobs', 'show', 'key:theirs')).output).toMatch(
    /Schedule file:? +two/,
  );
});

it('takes over what exists only with --adopt, and stores nothing of a file that it refuses', async () => {
  const made = await engine.api.post('/jobs', job('taken'));
  await engine.api.put('/limits/taken', { concurrency: 1 });
  const jobs = [job('beside'), job('taken', { priority: 1 })];
  const limits = [{ handler: 'taken', concurrency: 1 }];

  expect(await apply({ name: 'first', jobs })).toMatch(
    /jobs\[1\]: .*not made by this file.*--adopt/,
  );
  expect(await apply({ name: 'first', limits })).toMatch(/the limit "taken" exists/);
  expect([await stored('beside'), (await stored('taken')).version]).toEqual([undefined, 1]);

  await apply({ name: 'first', jobs, limits }, '--adopt');
  expect(await apply({ name: 'second', jobs })).toContain('is from the file "first"');
  await apply({ name: 'second', jobs }, '--adopt');
  expect(await apply({ name: 'first' }, '--prune')).toMatch(/^- limit taken\n0 to create/);
  expect(await stored('taken')).toMatchObject({ id: made.id, priority: 1 });
});

it("undoes an edit by hand, but keeps an operator's stop until the file says otherwise", async () => {
  const file = (more = {}) => ({ name: 'stops', jobs: [job('stops', more)] });
  await apply(file());
  await engine.api.patch('/jobs/key:stops', { timeout: '1m' });
  await engine.api.post('/jobs/key:stops/stop');

  expect(await apply(file())).toContain('stopped it, and it stays so)\n    timeout: "1m" -> none');
  const states = [(await stored('stops')).state];
  for (const start of [false, true, false, undefined]) {
    await apply(file({ start }));
    states.push((await stored('stops')).state);
  }
  expect(states).toEqual(['stopped', 'stopped', 'active', 'stopped', 'active']);
});

it('goes on working after a child of one of its jobs has been removed', async () => {
  const child = await engine.api.post('/jobs', job('child'));
  const parent = job('parent', { children: [child.id] });
  const file = { name: 'parents', jobs: [parent] };
  await apply(file);
  await engine.api.delete(`/jobs/${child.id}`);

  expect(await apply(file)).toContain('1 unchanged');
  expect(await engine.api.post('/jobs', parent)).toMatchObject({ result: 'unchanged' });
  expect(await apply({ ...file, jobs: [{ ...parent, key: 'new' }] })).toContain('there is no job');
});

it('keeps a limit that somebody has edited, whichever part of it they lifted', async () => {
  const file = { name: 'lifted', limits: [{ handler: 'lifted', concurrency: 2 }] };
  await apply(file);
  await engine.api.put('/limits/lifted', { perGroup: { concurrency: 1 } });

  expect(await apply(file)).toContain('1 to change');
  expect(await engine.api.get('/limits/lifted')).toMatchObject({ concurrency: 2 });
});

it("gives the file's zone to no schedule that names one in brackets", async () => {
  const schedule = { rrule: 'FREQ=YEARLY', startTime: '2029-01-01T09:00Z[UTC]' };
  const file = { name: 'zones', timeZone: 'Europe/Berlin', jobs: [job('utc', { schedule })] };

  expect(await apply(file, '--dry-run')).toMatch(/^\+ job utc(?!.*Berlin)/s);
});

it('sees a changed secret, and never shows it', async () => {
  const file = (token: string) => ({
    name: 'hooks',
    jobs: [
      job('hook', {
        handler: 'httpJobHandler',
        start: false,
        payload: { url: 'https://example.com/', headers: { authorization: token } },
      }),
    ],
  });
  const outputs = [
    await apply(file('s3cret')),
    await apply(file('s3cret')),
    await apply(file('s3cret2')),
  ];

  expect(outputs.map((text) => /\d to change/.exec(text)[0][0])).toEqual(['0', '0', '1']);
  expect(outputs.join()).not.toContain('s3cret');
});

it('goes on working after one of its jobs has ended and been purged', async () => {
  const schedule = { every: '1h', until: engine.in('90m') };
  const cron = '0 0,30 1 28 12 ? 2027';
  const jobs = [job('ending', { schedule }), job('in-2027', { schedule: { cron } })];
  const file = { name: 'ending', timeZone: 'UTC', jobs };
  const late = (start: boolean) => ({ name: 'late', jobs: [job('late', { schedule, start })] });
  await apply(file);
  await apply(late(false));
  await engine.advanceTo('2027-12-28T02:00Z');
  expect(await apply(file)).toContain('2 unchanged');
  expect(await apply(late(true))).toContain(':1: jobs[0].start: ');
  await engine.advance('3d');

  expect(await apply(file)).toMatch(/^= job ending \(its schedule has ended\)/);
  expect(await stored('ending')).toBeUndefined();
});

it.each([
  ['still running', () => ({ every: '1h' })],
  ['finished', () => ({ every: '1h', until: engine.in('70m') })],
])('undoes an edit to a schedule that has ended since, on a job that is %s', async (name, edit) => {
  const key = name.replace(' ', '-');
  const schedule = { every: '1h', until: engine.in('90m'), timeZone: 'UTC' };
  const file = { name: key, jobs: [job(key, { schedule })] };
  await apply(file);
  const edited = await engine.api.patch(`/jobs/key:${key}`, { schedule: edit(), priority: 1 });
  await engine.advance('100m');

  expect(await apply(file)).toMatch(/^~ job \S+ \(its schedule has ended\).*Applied/s);
  await engine.advance('2h');

  expect(await stored(key)).toMatchObject({ id: edited.id, state: 'finished', priority: 0 });
  expect(engine.timesOf(edited)).toHaveLength(1);
  expect(await apply(file)).toContain('0 to change, 0 to remove, 1 unchanged');
});

it('ends no job by a schedule that was over before the job was made', async () => {
  const file = (until: string) => ({
    name: 'slip',
    timeZone: 'UTC',
    jobs: [job('slip', { schedule: { every: '30d', until } })],
  });
  await apply(file('2029-12-31'));

  expect(await apply(file('2019-12-31'))).toContain('jobs[0].schedule: has no future time');
});

it.each([
  ['jobs: []', '.yaml: name: is required'],
  ['name: a\njob: []', '.yaml:2: job: is not a known field'],
  [
    'name: a\njobs:\n- key: a\n  handler: ok\n  schedule:\n    cron: 0 25 * * *',
    '.yaml:6: jobs[0].schedule.cron: ',
  ],
  [
    'name: a\njobs:\n- {key: a, handler: ok, schedule: {delay: 1h}}',
    ':3: jobs[0].schedule: must recur',
  ],
  [
    'name: a\njobs:\n- &a {key: a, handler: ok, schedule: {every: 1h}}\n- *a',
    ':4: jobs[1]: repeats jobs[0]',
  ],
  ['name: a\nlimits:\n- handler: a', ':3: limits[0]'],
  ['name: a\ncalendars:\n- name: a\n  holidays: [2027-02-30]', ':4: calendars[0].holidays'],
])('names the line of the fault in %j', async (file, message) => {
  expect(await applyAs(engine.api, file)).toEqual({
    output: expect.stringContaining(message),
    failed: true,
  });
});

it('keeps a caller to its groups, even under the name of the file of another', async () => {
  await engine.api.put('/groups/tenant', {});
  const tenant = await withKey(engine.api, 'operator', ['tenant']);
  const limits = [{ handler: 'shared', concurrency: 1 }];
  await apply({ name: 'same', limits, jobs: [job('outside')] });
  const file = { name: 'same', group: 'tenant', jobs: [job('inside')] };

  expect((await applyAs(tenant, { ...file, limits })).output).toContain('need an admin of all');
  expect((await applyAs(tenant, { ...file, group: 'default' })).output).toContain('no access');
  for (const [more, refusal] of [
    [{ group: 'default' }, ':1: jobs[1].group: you have no access'],
    [{ handler: 'clearJobHandler' }, ':1: jobs[1]: clearJobHandler reaches beyond'],
  ] as const) {
    const jobs = [job('inside'), job('refused', more)];
    expect((await applyAs(tenant, { ...file, jobs })).output).toContain(refusal);
  }
  expect(JSON.parse((await applyAs(tenant, file, '--prune', '--json')).output).items).toMatchObject(
    [{ name: 'inside', group: 'tenant', action: 'create' }],
  );

  await apply({ name: 'same', jobs: [] }, '--prune');
  expect([await stored('outside'), await stored('inside')]).toMatchObject([undefined, {}]);
  await apply({ name: 'same', group: 'tenant', jobs: [] }, '--prune');
  expect(await stored('inside')).toBeUndefined();
});
