import type { Page } from 'playwright-core';
import { logIn, useConsole } from './support/console';
import { button, choose, field, link, submitDialog } from './support/controls';

const { cluster, visit } = useConsole();

const refusal = (page: Page, text: string) => page.getByRole('alert').filter({ hasText: text });
const jobsOf = async (handler: string) => (await cluster.api.get(`/jobs?handler=${handler}`)).items;

it('refuses a key in use with a link, and shows refusals at their fields', async () => {
  const schedule = { cron: '0 9 * * *', timeZone: 'UTC' };
  const { id } = await cluster.api.post('/jobs', { handler: 'cron', key: 'daily', schedule });
  const page = await visit('/jobs/new');
  await field(page, 'Handler').fill('other');
  await field(page, 'Key').fill('daily');
  await button(page, 'Create').click();

  await refusal(page, '"daily" is already in use.').waitFor();
  await field(page, 'Key').and(page.locator('[aria-invalid=true]:focus')).waitFor();
  expect(await link(page, 'Open it').getAttribute('href')).toBe(`/jobs/${id}`);

  const fold = button(page, 'Retries, timeout and other rules');
  await fold.click();
  await field(page, 'Timeout').fill('15');
  await fold.click();
  await button(page, 'Create').click();
  await field(page, 'Timeout').and(page.locator('[aria-invalid=true]')).waitFor();
  await page.getByRole('button', { name: '中文' }).click();
  await refusal(page, '“15”缺少单位').waitFor();

  await field(page, '参数').fill('{"a": 1 "b": 2}');
  await button(page, '创建').click();
  await field(page, '参数').and(page.locator(':invalid:focus')).waitFor();
  await page.getByText('不是有效的 JSON。请检查第 9 个字符附近').waitFor();

  await button(page, '取消').click();
  await button(page, '放弃').click();
  await page.waitForURL('/jobs');
  expect(await jobsOf('other')).toEqual([]);
});

it('makes one job of a double click, a lost answer and a changed second try', async () => {
  const page = await visit('/jobs/new');
  await page.route('**/api/v1/jobs', async (route) => {
    await route.fetch();
    await route.abort();
  });
  await field(page, 'Handler').fill('once');
  await button(page, 'Create').dblclick();
  await refusal(page, 'No answer from tminus').waitFor();
  await page.unrouteAll({ behavior: 'wait' });
  await field(page, 'Description').fill('second thoughts');
  await button(page, 'Create').click();

  await refusal(page, 'Your earlier try was saved').waitFor();
  const jobs = await jobsOf('once');
  expect(jobs).toMatchObject([{ description: null }]);
  expect(await link(page, 'Open it').getAttribute('href')).toBe(`/jobs/${jobs[0].id}`);

  await button(page, 'Create another').click();
  await page.waitForURL(/jobs\/\d+$/);
  expect(await jobsOf('once')).toHaveLength(2);
});

it.each([
  ['2097-07-16T15:56+02:00', '2097-07-16 15:56', '2097-07-16T14:56:00.000Z'],
  [Date.UTC(2097, 6, 16, 7, 56) / 1000, '2097-07-16 15:56', '2097-07-16T08:56:00.000Z'],
])('moves a job given as %s by the hour that is typed', async (at, shown, moved) => {
  const { id } = await cluster.api.post('/jobs', { handler: 'timed', schedule: { at } });
  const page = await visit(`/jobs/${id}/edit`);
  expect(await field(page, 'Time').inputValue()).toBe(shown);
  await field(page, 'Time').fill('2097-07-16 16:56');
  await button(page, 'Save').click();

  await page.waitForURL(`/jobs/${id}`);
  expect((await cluster.api.get(`/jobs/${id}`)).nextRunAt).toBe(moved);
});

it("keeps both people's edits of a channel, and asks for a new server's password", async () => {
  const mail = { type: 'email', host: 'a.test', from: 'a@a.test', user: 'me', password: 'old' };
  await cluster.api.put('/channels/mail', mail);
  const page = await visit('/settings/channels');
  await choose(page, 'Actions: mail', 'Edit');
  await field(page, 'SMTP server').fill('b.test');
  expect(await field(page, 'Password').inputValue()).toBe('');
  await field(page, 'Password').fill('new');
  await field(page, 'Default recipients').fill('mine@a.test');
  await page.getByRole('combobox').last().selectOption('none');
  const theirs = { host: 'c.test', security: 'tls', from: 'theirs@a.test', to: ['theirs@a.test'] };
  await cluster.api.put('/channels/mail', { ...mail, ...theirs });
  await button(page, 'Save').click();

  await refusal(page, 'Somebody else changed this').waitFor();
  await page.getByText('Somebody else changed this to: c.test').waitFor();
  await page.getByText('Somebody else changed this to: TLS', { exact: true }).waitFor();
  await submitDialog(page, 'Save');
  expect(await cluster.api.get('/channels/mail')).toMatchObject({
    host: 'b.test',
    from: 'theirs@a.test',
    to: ['theirs@a.test', 'mine@a.test'],
  });
});

it('keeps typed work through Escape, Back, the end of a login and a removal', async () => {
  await cluster.api.put('/groups/shop', {});
  const page = await visit('/settings/channels');
  await page.getByRole('tab', { name: 'Groups' }).click();
  await choose(page, 'Actions: shop', 'Edit');
  await field(page, 'Title').fill('Web shop');

  await page.keyboard.press('Escape');
  await button(page, 'Keep editing').waitFor();
  await page.keyboard.press('Escape');
  await button(page, 'Keep editing').waitFor({ state: 'detached' });
  await page.evaluate('history.back()');
  await button(page, 'Keep editing').click();

  await page.context().clearCookies();
  await page.locator('[role=dialog] form').evaluate((form) => form.requestSubmit());
  await page.getByText('Log in as admin again').waitFor();
  expect(await field(page, 'Title').isVisible()).toBe(false);
  await logIn(page);

  await cluster.api.delete('/groups/shop');
  await button(page, 'Save').click();
  await refusal(page, 'This was removed').waitFor();
  expect(await field(page, 'Title').inputValue()).toBe('Web shop');
  expect((await cluster.api.get('/groups')).items).toMatchObject([{ name: 'default' }]);

  await button(page, 'Close').click();
  await button(page, 'Discard').click();
  await field(page, 'Title').waitFor({ state: 'detached' });
});
