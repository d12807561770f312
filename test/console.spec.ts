import type { Page } from 'playwright-core';
import { eventually, useSmtpReceiver } from './support';
import { logIn, PASSWORD, useConsole } from './support/console';
import {
  button,
  choose,
  field,
  link,
  openDialog,
  rowOf,
  section,
  submitDialog,
} from './support/controls';

const { cluster, openPage, visit } = useConsole();
const smtp = useSmtpReceiver();

// At 03:00 its run would show where a test expects an unused installation.
beforeAll(() => cluster.api.post('/jobs/key:clearJobHandler/stop'));

async function failedJob(fields: object) {
  const job = await cluster.api.post('/jobs', {
    handler: 'work',
    retry: { attempts: 1 },
    ...fields,
  });
  await cluster.api.runIn('failed', job.runId);
  return job;
}

describe('serving', () => {
  const get = (path: string) => fetch(cluster.api.url + path);

  it('gives the page at any address of its own, under a policy with a fresh nonce', async () => {
    const answers = await Promise.all(['/', '/jobs/7/edit'].map(get));
    const policies = answers.map(({ headers }) => headers.get('content-security-policy'));
    expect(answers.map(({ status }) => status)).toEqual([200, 200]);
    expect(policies[0]).toMatch(/^default-src 'none'; script-src 'self';/);
    expect(policies[0]).not.toMatch(/unsafe/);
    expect(policies[0]).not.toBe(policies[1]);

    const [script] = /\/assets\/[^"]+\.js/.exec(await answers[1].text());
    expect((await get(script)).headers.get('cache-control')).toMatch(/immutable/);
  });

  it.each([
    '/api',
    '/api/v1/nope',
    '/health/nope',
    '/metrics/nope',
    '/docs/nope',
    '/docs-yaml',
    '/xxl-job-admin/nope',
    '/assets/old.js',
  ])('leaves %s its own 404', async (path) => {
    const { status, headers } = await get(path);
    expect([status, headers.get('content-type')]).toEqual([404, expect.stringContaining('json')]);
  });
});

it('logs in, creates a reminder, sees it fire and reads its log', async () => {
  const page = await openPage();
  await page.goto('/');
  await logIn(page, 'admin', 'not the password');
  await page.getByText('The user name or the password is wrong').waitFor();
  await logIn(page, 'admin');
  await page.getByText('No jobs yet').waitFor();
  await link(page, 'New job').click();

  await field(page, 'Handler').fill('msgJobHandler');
  await field(page, 'Key').fill('stand-up');
  await field(page, 'Payload').fill('{"text": "Stand-up in 15 minutes"}');
  await field(page, 'Start time').fill('2097-07-16 16:11');
  await section(page, 'Preview').getByText('00 56 15 16 07 ? 2097').waitFor();
  const dueAt = Math.ceil(Date.now() / 1000) * 1000 + 2000;
  const start = new Date(dueAt + 15 * 60_000).toLocaleString('sv-SE', {
    timeZone: 'Asia/Shanghai',
  });
  await field(page, 'Start time').fill(start);
  await button(page, 'Create').click();

  await section(page, 'Runs').getByText('Written to the log').waitFor();
  await section(page, 'Runs').getByRole('link').click();
  await page.getByRole('log').getByText('Stand-up in 15 minutes').waitFor();
  await section(page, 'Changes to the job')
    .getByText(/admin.* · Created/)
    .waitFor();
  const { items } = await cluster.api.get('/runs?key=stand-up');
  expect(items).toMatchObject([
    { dueAt: new Date(dueAt).toISOString(), timeZone: 'Asia/Shanghai' },
  ]);
});

it('previews a cron as it is typed, in either language', async () => {
  const page = await visit('/jobs/new');
  const preview = page.getByRole('region', { name: /Preview|预览/ });
  await page.getByText('Cron', { exact: true }).click();
  await field(page, 'Expression').fill('0 99 12 * * ?');
  await preview.getByRole('alert').getByText(/99/).waitFor();
  await field(page, 'Expression').fill('0 0 11 ? * 4');
  await preview.getByText('At 11:00, only on Wednesday (Asia/Shanghai)').waitFor();
  expect(await preview.getByRole('listitem').allInnerTexts()).toEqual(
    Array(5).fill(expect.stringContaining('11:00:00 Wed')),
  );

  await button(page, '中文').click();
  await preview.getByText(/星期三（Asia\/Shanghai）/).waitFor();
  await page.reload();
  await page.getByRole('heading', { name: '新建任务' }).waitFor();
});

it("shows times by the server's zone rules, whatever the browser's are", async () => {
  const page = await visit('/jobs/new', { timezoneId: 'America/Vancouver' });
  await field(page, 'Start time').fill('2097-01-15 09:15');
  const time = section(page, 'Preview').getByText('2097-01-15 09:00:00');
  expect(await time.getAttribute('datetime')).toBe('2097-01-15T16:00:00.000Z');
});

it('shows what a move will do to the reminders of an event, and then moves it', async () => {
  const key = 'review/7 100%';
  const path = `/events/${encodeURIComponent(key)}`;
  await cluster.api.put(path, {
    title: 'Design review',
    startTime: '2097-03-04 10:00',
    timeZone: 'Europe/Berlin',
    reminders: [{ before: '15m' }, { before: '1d' }],
  });
  const dueTimes = async () => (await cluster.api.get(path)).reminders.map(({ dueAt }) => dueAt);
  const page = await visit('/events');
  await link(page, 'Design review').click();
  await rowOf(page, '15m before').getByText('2097-03-04 16:45:00').waitFor();
  await choose(page, 'Local time', 'UTC');
  await rowOf(page, '15m before').getByText('2097-03-04 08:45:00 UTC').waitFor();
  await choose(page, 'UTC', "Job's zone");

  await openDialog(page, 'Move');
  await field(page, 'New start time').fill('2097-03-04 09:30');
  await page.getByText('2 reminders will move').waitFor();
  expect(await page.getByRole('dialog').getByRole('row').last().innerText()).toMatch(
    /09:45:00.*09:15:00/s,
  );
  expect(await dueTimes()).toEqual(['2097-03-04T08:45:00.000Z', '2097-03-03T09:00:00.000Z']);

  await submitDialog(page, 'Move');
  expect(await dueTimes()).toEqual(['2097-03-04T08:15:00.000Z', '2097-03-03T08:30:00.000Z']);
});

it("moves an event without a zone in the browser's zone, and finds its runs by its name", async () => {
  const reminders = [{ before: '15m' }];
  await cluster.api.put('/events/zoneless', { startTime: '2097-03-04T10:00Z', reminders });
  const page = await visit('/events/view?key=zoneless');
  await openDialog(page, 'Move');
  await field(page, 'New start time').fill('2097/3/5 9:00');
  await submitDialog(page, 'Move');
  expect(await cluster.api.get('/events/zoneless')).toMatchObject({
    startTime: '2097-03-05T01:00:00.000Z',
    timeZone: null,
  });

  await page.goto('/runs?key=event:zoneless+&from=2097-03-04&to=2097-03-05');
  await link(page, 'event:zoneless').click();
  await page.getByText('Cancelled').first().waitFor();
  expect(await button(page, 'Retry').count()).toBe(0);
});

it('keeps a dialog open when its row leaves, and drops a page when another user logs in', async () => {
  const job = await cluster.api.post('/jobs', {
    handler: 'work',
    key: 'leaving',
    schedule: { delay: '1d' },
  });
  const page = await visit('/jobs?search=leaving&state=active');
  await choose(page, 'Actions: leaving', 'Remove');
  await cluster.api.post(`/jobs/${job.id}/stop`);
  await page.getByText('Nothing matches').waitFor();
  // What made it leave is a change that the user has not seen, so the job stays.
  await submitDialog(page, 'Remove');
  expect(await cluster.api.delete(`/jobs/${job.id}`)).toMatchObject({ state: 'stopped' });

  await page.goto(`/runs/${job.runId}`);
  await page.getByText('leaving').first().waitFor();
  const outsider = { name: 'outsider', password: PASSWORD };
  await cluster.api.put('/groups/outside', {});
  await cluster.api.post('/users', { ...outsider, role: 'viewer', groups: ['outside'] });
  await page.request.post('/api/v1/session', { data: outsider });
  await page.evaluate(() => globalThis.dispatchEvent(new Event('visibilitychange')));
  await button(page, 'outsider (Viewer)').waitFor();
  await page.getByText(`There is no run ${job.runId}`).waitFor();
  expect(await page.getByText('leaving').count()).toBe(0);
});

it('finds a failure on the overview and retries it, with markup shown as text', async () => {
  const markup = '<img src=x onerror=alert(1)>';
  const job = await failedJob({ key: markup, payload: { failUntil: 1, log: [markup] } });
  const page = await visit('/');
  await section(page, 'Outcomes').locator('svg').first().waitFor();
  await section(page, 'Recent failures').getByRole('link', { name: markup }).click();
  await section(page, 'Attempt 1').getByText('Failure 1', { exact: true }).waitFor();

  await button(page, 'Retry').click();
  await section(page, 'Attempt 2').getByText('Succeeded').waitFor();
  await section(page, 'Attempt 2').getByRole('log').getByText(markup).waitFor();
  expect(await page.locator('main img').count()).toBe(0);
  expect(cluster.recorded(job)).toHaveLength(2);
});

it('warns of due runs that have no worker, says why they wait, and cancels one', async () => {
  const job = await cluster.api.post('/jobs', { handler: 'sendInvoice', key: 'invoice-9' });
  const page = await visit('/');
  await page.getByText('1 run is due, and no worker serves sendInvoice').waitFor();
  await link(page, 'See the runs').click();
  await link(page, 'invoice-9').click();
  await page
    .getByRole('alert')
    .getByText('No live worker or executor serves sendInvoice')
    .waitFor();

  await button(page, 'Cancel run').click();
  await page.getByText('Cancelled by admin').waitFor();
  expect(await cluster.api.get(`/runs/${job.runId}`)).toMatchObject({ state: 'cancelled' });
});

it("keeps a payload's digits and a job's time through an edit, and refuses a stale one", async () => {
  const job = await cluster.api.post(
    '/jobs',
    '{"handler":"work","schedule":{"delay":"1h"},"payload":{"id":1810000000000000123,"price":1.50,"note":"old"}}',
  );
  const page = await visit(`/jobs/${job.id}/edit`);
  const payload = field(page, 'Payload');
  await payload.fill((await payload.inputValue()).replace('old', 'new'));
  await button(page, 'Save').click();
  await section(page, 'Payload').getByText('1810000000000000123').waitFor();

  const { text, body } = await cluster.api.send('GET', `/jobs/${job.id}`);
  expect(text).toContain('{"id":1810000000000000123,"price":1.50,"note":"new"}');
  expect(body).toMatchObject({ nextRunAt: job.nextRunAt, runId: job.runId });
  await section(page, 'Changes').getByText('Changed (payload)').waitFor();

  await button(page, 'Edit').click();
  await field(page, 'Description').fill('Mine');
  await field(page, 'Tags').fill('mine，ours');
  await field(page, 'Tags').press('Enter');
  await page.getByText('Debounce', { exact: true }).click();
  const fold = button(page, 'Retries, timeout and other rules');
  await fold.click();
  await field(page, 'Timeout').fill('5m');
  await fold.click();
  const theirs = {
    timeout: '9m',
    description: 'Theirs',
    tags: ['theirs'],
    schedule: { cron: 'TZ=UTC 0 9 1 1 *' },
  };
  await cluster.api.patch(`/jobs/${job.id}`, theirs);
  await button(page, 'Save').click();
  await page.getByText('Somebody else changed this after you opened it').waitFor();
  expect(await cluster.api.get(`/jobs/${job.id}`)).toMatchObject({ description: 'Theirs' });
  await page.getByText('Somebody else changed this to: Cron').waitFor();
  await page.getByText('Somebody else changed this to: 9m').waitFor();
  await page.getByText('Cron', { exact: true }).click();
  await button(page, 'Save').click();
  await page.waitForURL(`/jobs/${job.id}`);
  expect((await cluster.api.get(`/jobs/${job.id}`)).tags.sort()).toEqual([
    'mine',
    'ours',
    'theirs',
  ]);
});

it('keeps a search in the URL, and stops all its matches after showing their count', async () => {
  const jobs = Array.from({ length: 260 }, (_, index) => ({
    handler: 'work',
    schedule: { delay: '1d' },
    payload: { customer: index < 250 ? 'Initech' : 'Hooli' },
  }));
  await cluster.api.post('/jobs/bulk', { jobs });
  const page = await visit('/jobs');
  await page.getByRole('searchbox').fill('initech');
  await field(page, 'State').selectOption('active');
  await page.waitForURL(({ searchParams }) => searchParams.size === 2);
  await page.reload();
  expect(await page.getByRole('searchbox').inputValue()).toBe('initech');

  await choose(page, 'All matches', 'Stop');
  await submitDialog(page, 'Stop: 250 jobs');
  await button(page, 'Clear filters').click();
  await eventually(async () => (await page.getByRole('searchbox').inputValue()) === '');
  expect((await cluster.api.get('/job-matches?state=stopped&handler=work')).count).toBe(250);
});

it('runs, stops, starts and removes a job, whose runs and changes outlive it', async () => {
  const job = await cluster.api.post('/jobs', { handler: 'work', schedule: { every: '1d' } });
  const page = await visit(`/jobs/${job.id}`);
  await button(page, 'Run now').click();
  await section(page, 'Runs').getByText('Succeeded').waitFor();
  for (const action of ['Stop', 'Start']) await button(page, action).click();
  await button(page, 'Stop').waitFor();
  await button(page, 'Remove').click();
  await submitDialog(page, 'Remove');
  await page.waitForURL('/jobs');

  await page.goBack();
  await page.getByText('There is no such job').waitFor();
  await section(page, 'Runs').getByText('Succeeded').waitFor();
  await section(page, 'Changes').getByText('Removed').waitFor();
  expect(await section(page, 'Changes').innerText()).toMatch(/Removed.*Started.*Stopped.*Ran now/s);

  await page.evaluate(
    `history.pushState(null, '', '/jobs/abc'); dispatchEvent(new PopStateEvent('popstate'))`,
  );
  await page.getByRole('heading', { name: '#abc' }).waitFor();
  await page.getByText('There is no such job').waitFor();
  expect(await section(page, 'Runs').count()).toBe(0);
});

it('adds a group and its operator, who changes their password and creates an event there', async () => {
  const page = await visit('/settings/groups');
  await openDialog(page, 'New group');
  await field(page, 'Name').fill('sales');
  await submitDialog(page, 'Save');
  await page.getByRole('tab', { name: 'Users' }).click();
  await openDialog(page, 'New user');
  await field(page, 'User name').fill('seller');
  await field(page, 'Password').fill('the first password');
  await field(page, 'Role').selectOption('operator');
  await field(page, 'All groups').uncheck();
  await field(page, 'Groups').fill('sal');
  await page.getByRole('option', { name: 'sales' }).click();
  await field(page, 'User name').click();
  await submitDialog(page, 'Save');
  await choose(page, 'admin (Admin)', 'Log out');
  await page.getByRole('heading', { name: 'Log in' }).waitFor();

  await cluster.api.post('/pause', { handler: 'idle' });
  await logIn(page, 'seller', 'the first password');
  await page.getByText('has paused idle in every group').waitFor();
  expect(await button(page, 'Resume').count()).toBe(0);
  await cluster.api.post('/resume', { handler: 'idle' });
  await choose(page, 'seller (Operator)', 'Change password');
  await page.locator('[role=dialog]:focus-within').waitFor();
  await field(page, 'Current password').fill('the first password');
  await field(page, 'New password').fill('the second password');
  await submitDialog(page, 'Save');
  await link(page, 'Events').click();
  await page.getByText('No events yet').waitFor();
  await openDialog(page, 'New event');
  await field(page, 'Key').fill('demo');
  await field(page, 'Start time').fill('2097-05-06 10:00');
  await submitDialog(page, 'Create');
  expect(await cluster.api.get('/events/demo?group=sales')).toMatchObject({
    reminders: [{ dueAt: '2097-05-06T01:45:00.000Z' }],
  });
});

it("allows a group a restricted handler, and rotates the group's webhook secret", async () => {
  await cluster.api.put('/groups/signing', {});
  const secretNow = async () => (await cluster.api.get('/webhook-secret?group=signing')).secret;
  const old = await secretNow();
  const page = await visit('/settings/groups');

  await choose(page, 'Actions: signing', 'Edit');
  await page.getByLabel('queueJobHandler').check();
  await submitDialog(page, 'Save');
  await choose(page, 'Actions: signing', 'Webhook secret');
  await page.getByText(old).waitFor();
  await button(page, 'Rotate').click();
  await page.getByText('The secret before it signs too').waitFor();

  expect(await page.getByRole('dialog').innerText()).toContain(await secretNow());
  expect((await cluster.api.get('/groups/signing')).allow).toMatchObject({
    restrictedHandlers: ['queueJobHandler'],
  });
});

it('submits an article, overrules its review and takes it down', async () => {
  await cluster.api.put('/sensitive-words', { words: ['casino'] });
  const page = await visit('/articles');
  await openDialog(page, 'Submit an article');
  await field(page, 'Title').fill('Casino Royale, reviewed');
  await field(page, 'Content').fill('A film.');
  await field(page, 'Key').fill('film-21');
  await field(page, 'Publish time').fill(new Date().toISOString());
  await submitDialog(page, 'Submit');
  await page.getByText('It contains sensitive words').waitFor();

  await button(page, 'Approve').click();
  await submitDialog(page, 'Approve');
  await button(page, 'Take down').click();
  await button(page, 'Put back').waitFor();
  expect(await cluster.api.get('/articles/film-21')).toMatchObject({
    state: 'takenDown',
    reviewer: 'admin',
  });
});

it('makes an API key that works, and revokes it, by keyboard alone', async () => {
  const page = await visit('/settings/keys');
  await button(page, 'New API key').press('Enter');
  await page.locator('[role=dialog] input:focus').waitFor();
  await page.keyboard.type('billing\n');
  const key = await page.getByRole('dialog').locator('pre').innerText();
  const use = () => cluster.api.send('GET', '/jobs', undefined, { authorization: `Bearer ${key}` });
  expect((await use()).status).toBe(200);
  await page.keyboard.press('Escape');
  await button(page, 'New API key').and(page.locator(':focus')).waitFor();

  await button(page, 'Actions: billing').press('Enter');
  await page.locator('[role=menu]:focus-within').waitFor();
  await page.getByRole('menuitem', { name: 'Revoke' }).press('Enter');
  await page.locator('[role=dialog]:focus-within').waitFor();
  await button(page, 'Revoke').press('Enter');
  await eventually(async () => (await use()).status === 401);
});

it('erases a tag once that is confirmed', async () => {
  await cluster.api.post('/jobs', { handler: 'work', tags: ['gone'], schedule: { delay: '1h' } });
  const page = await visit('/settings/erasure');

  await page.getByLabel('Erase by').selectOption('tag');
  await page.getByRole('textbox', { name: 'Tag' }).fill('gone');
  await page.keyboard.press('Enter');
  await page.getByRole('dialog').getByRole('button', { name: 'Erase', exact: true }).click();

  await page.getByText('Remembered responses').waitFor();
  expect((await cluster.api.get('/jobs?tag=gone')).items).toEqual([]);
});

it('sets up a channel, and sends a test through it', async () => {
  const page = await visit('/settings/channels');
  await openDialog(page, 'New channel');
  await field(page, 'Name').fill('team');
  await field(page, 'SMTP server').fill('127.0.0.1');
  await field(page, 'Port').fill(String(smtp.port));
  await field(page, 'Sender').fill('tminus@example.com');
  await submitDialog(page, 'Save');

  await choose(page, 'Actions: team', 'Send a test');
  await page.locator('[role=dialog]:focus-within').waitFor();
  await field(page, 'Recipients').fill('team@example.com');
  await submitDialog(page, 'Send');
  expect(smtp.mailsTo('team@example.com')).toMatchObject([{ text: 'This is a test from tminus.' }]);
});

it('shows that a list failed to load, and asks for a login when the session has ended', async () => {
  const page = await visit('/runs?from=soon');
  await page.getByRole('alert').getByText('"soon" is not a time').waitFor();

  await page.context().clearCookies();
  await page.getByRole('heading', { name: 'Log in' }).waitFor();
  expect(page.url()).toContain('/runs?from=soon');
});

describe('every page', () => {
  const NO_SUCH_PAGE = /There is no such page|页面不存在/;
  let paths: string[];
  beforeAll(async () => {
    const job = await failedJob({ key: `a-long-key-${'x'.repeat(80)}`, payload: { failUntil: 9 } });
    const startTime = '2097-01-01T00:00:00Z';
    await cluster.api.put('/events/e', { startTime, reminders: [{ before: '1h' }] });
    await cluster.api.put('/articles/a', { title: 'A', content: 'B', publishAt: startTime });
    await cluster.api.put('/channels/mail', {
      type: 'email',
      host: '127.0.0.1',
      from: 'a@example.com',
    });
    await cluster.api.post('/users', { name: 'viewer', password: PASSWORD, role: 'viewer' });
    paths = [
      ...['/', '/jobs', `/jobs/${job.id}`, '/runs', `/runs/${job.runId}`, '/workers'],
      ...['/failures', '/limits', '/search?q=a'],
      ...['/events', '/events/view?key=e', '/articles', '/articles/view?key=a'],
      ...['/settings/channels', '/settings/groups', '/settings/audit'],
    ];
  });

  /** Goes there as the browser's Back button would, since loading the console anew takes far longer. */
  async function open(page: Page, path: string) {
    for (const next of ['/nowhere', path]) {
      await page.evaluate(
        `history.pushState(null, '', '${next}'); dispatchEvent(new PopStateEvent('popstate'))`,
      );
      await page.getByText(NO_SUCH_PAGE).waitFor({ state: next === path ? 'detached' : 'visible' });
    }
    await page.locator('main h1').waitFor();
    await eventually(async () => (await page.locator('.mantine-Skeleton-root').count()) === 0);
    expect(await page.getByText(/This could not be loaded|加载失败/).count()).toBe(0);
  }

  it('offers a viewer no way to change anything', async () => {
    const page = await visit('/', { as: 'viewer' });
    const offered = new Set();
    for (const path of paths) {
      await open(page, path);
      const controls = page.locator('main').locator('button:not([role=tab]), a[href$="/new"]');
      const names = await controls.evaluateAll((all) =>
        all.map((one) => one.ariaLabel ?? one.textContent),
      );
      for (const name of names) offered.add(name);
    }
    offered.delete('Load more');
    expect(offered).toEqual(new Set(['Filters', 'Open the calendar']));

    for (const path of ['/jobs/new', '/settings/users', '/settings/erasure']) {
      await page.goto(path);
      await page.getByText('Your role may not open this page').waitFor();
    }
    const refusal = await page.request.post('/api/v1/job-matches', {
      data: { action: 'stop', filter: {} },
    });
    expect(await refusal.json()).toMatchObject({
      status: 403,
      detail: expect.stringContaining('viewer'),
    });
  });

  it('fits a phone, in Chinese and in the dark', async () => {
    const page = await visit('/', {
      locale: 'zh-CN',
      colorScheme: 'dark',
      viewport: { width: 360, height: 740 },
    });
    for (const path of [...paths, '/jobs/new', '/settings/users', '/settings/keys']) {
      await open(page, path);
      const html = await page
        .locator('html')
        .evaluate(({ scrollWidth, lang, dataset }) => [
          scrollWidth,
          lang,
          dataset.mantineColorScheme,
        ]);
      expect([path, ...html]).toEqual([path, 360, 'zh-CN', 'dark']);
    }
  });
});
