import { eventually } from './support';
import { useConsole } from './support/console';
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

const { cluster, visit } = useConsole();

const countOf = async (filter: string) => (await cluster.api.get(`/run-matches?${filter}`)).count;

it('pauses a handler, retries the runs of one cause, and resumes', async () => {
  const jobs = Array.from({ length: 8 }, (_, n) => ({
    handler: 'work',
    tags: ['sale'],
    payload: { failUntil: n < 6 ? 1 : 0 },
    retry: { attempts: 1 },
  }));
  const { items } = await cluster.api.post('/jobs/bulk', { jobs });
  await eventually(async () => (await countOf('tag=sale&state=failed,succeeded')) === 8);
  const page = await visit('/');
  await link(page, '6 runs of work').waitFor();

  await link(page, 'Failures').click();
  await choose(page, 'Actions: Failure 1', 'Pause the handler');
  await submitDialog(page, 'Pause');
  await page.getByText('admin has paused work in every group').waitFor();
  await button(page, 'Retry all').click();
  await submitDialog(page, 'Retry all: 6 runs');
  expect(await countOf('tag=sale&state=pending')).toBe(6);

  await button(page, 'Resume').click();
  await eventually(async () => (await countOf('tag=sale&state=succeeded')) === 8);
  expect(items.map((job) => cluster.recorded(job).length)).toEqual([2, 2, 2, 2, 2, 2, 1, 1]);
});

it("finds a removed job's run from the header and from the list of jobs, and labels its times", async () => {
  const schedule = { at: new Date().toISOString(), timeZone: 'Asia/Tokyo' };
  const job = await cluster.api.post('/jobs', {
    handler: 'work',
    key: 'cancel-order-4711',
    schedule,
  });
  await cluster.api.runIn('succeeded', job.runId);
  await cluster.api.delete(`/jobs/${job.id}`);

  const page = await visit('/jobs?search=4711');
  await section(page, 'Runs').getByText('cancel-order-4711').waitFor();
  await field(page, 'Search everything').fill('order 4711');
  await page.keyboard.press('Enter');
  await page.getByRole('heading', { name: 'Search' }).waitFor();
  await link(page, 'cancel-order-4711').click();

  await section(page, 'Details').getByText('Asia/Tokyo').waitFor();
  expect(await section(page, 'Waiting and running').innerText()).toMatch(
    / UTC\+8\s+.* Asia\/Tokyo/,
  );
});

it("changes one limit, and keeps somebody else's change to another", async () => {
  await cluster.api.put('/limits/sms', { rate: { count: 5, per: '1m' } });
  const page = await visit('/limits');
  await choose(page, 'Actions: sms', 'Edit');
  await page.locator('[role=dialog]:focus-within').waitFor();
  await field(page, 'Concurrency').first().fill('３');
  await cluster.api.put('/limits/sms', { rate: { count: 9, per: '1m' } });
  await button(page, 'Save').click();
  await page.getByRole('dialog').getByRole('alert').waitFor();
  await submitDialog(page, 'Save');

  await rowOf(page, 'sms').getByText('3 at one time · 9 in 1m').waitFor();
});

it('asks before it starts an overdue job, and then shows how that ended', async () => {
  const at = new Date(Date.now() - 3_600_000).toISOString();
  const job = await cluster.api.post('/jobs', {
    handler: 'msgJobHandler',
    payload: 'Hi',
    schedule: { at },
    start: false,
  });
  const page = await visit(`/jobs/${job.id}`);
  await openDialog(page, 'Start');
  await page.getByText('so it fires at once').waitFor();
  await submitDialog(page, 'Start and fire now');

  await page.locator('h1 + *').getByText('Written to the log').waitFor();
});

it("asks for an empty field in the console's words, until it is filled", async () => {
  const page = await visit('/jobs/new');
  const message = () => field(page, 'Handler').evaluate((input) => input['validationMessage']);
  await button(page, 'Create').click();
  expect(await message()).toBe('Fill this in.');

  await field(page, 'Handler').fill('work');
  expect(await message()).toBe('');
});
