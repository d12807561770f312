import type { Page } from 'playwright-core';
import { eventually } from './support';
import { useConsole } from './support/console';
import { button, field, link, openDialog, rowOf, submitDialog } from './support/controls';

const { cluster, visit } = useConsole();

beforeAll(() =>
  cluster.api.put('/channels/mail', { type: 'email', host: '127.0.0.1', from: 'a@example.com' }),
);

const dialog = (page: Page) => page.getByRole('dialog');

async function meetConflict(page: Page, submit: string) {
  await dialog(page).getByRole('button', { name: submit, exact: true }).click();
  await page.getByText('Somebody else changed this after you opened it').waitFor();
}

it("edits an event without losing what the form hides, or somebody else's attendee", async () => {
  const payload = { channel: 'mail', text: 'Soon', locale: 'en-GB' };
  const remind = (name: string) => ({ before: '1h', recipient: `${name}@example.com`, payload });
  const other = { after: '1h', id: 'form', handler: 'survey', payload: [7] };
  const hidden = { tags: ['team'], rrule: 'FREQ=YEARLY' };
  await cluster.api.put('/events/review', {
    ...hidden,
    startTime: '2097-03-04T10:00Z',
    exceptions: [{ occurrence: '2098-03-04', cancelled: true }],
    reminders: [remind('al'), remind('ed'), remind('ann'), remind('bob'), other],
  });
  const page = await visit('/events');
  await openDialog(page, 'New event');
  await eventually(async () => expect(await field(page, 'Channel').inputValue()).toBe('mail'));
  await field(page, 'Key').fill('review');
  await dialog(page).getByRole('button', { name: 'Create' }).click();
  expect(await link(page, 'Open it').getAttribute('href')).toBe('/events/view?key=review');
  await button(page, 'Cancel').click();
  await button(page, 'Keep editing').click();
  expect(await field(page, 'Key').inputValue()).toBe('review');
  await button(page, 'Cancel').click();
  await button(page, 'Discard').click();

  await link(page, 'review').click();
  await openDialog(page, 'Edit');
  await field(page, 'Attendees').press('Backspace');
  await field(page, 'Attendees').fill('cy@example.com；ann@example.com');
  await field(page, 'Attendees').press('Enter');
  await field(page, 'Subject').fill('Review');
  await rowOf(page, 'bob@example.com').getByText('Is cancelled').waitFor();
  await rowOf(page, 'cy@example.com').getByText('Is added').waitFor();
  const theirAnn = { ...remind('ann'), payload: { ...payload, subject: 'Hers' } };
  const reminders = [
    { ...remind('al'), before: '2h' },
    remind('di'),
    theirAnn,
    remind('bob'),
    other,
  ];
  await cluster.api.patch('/events/review', { title: 'Theirs', reminders });
  await meetConflict(page, 'Save');
  await page.getByText('Somebody else changed this to: Hers').waitFor();
  await submitDialog(page, 'Save');

  const edited = (name: string) => ({
    ...remind(name),
    payload: { ...payload, subject: 'Review' },
  });
  expect(await cluster.api.get('/events/review')).toMatchObject({
    ...hidden,
    title: 'Theirs',
    exceptions: [{ cancelled: true }],
    reminders: [
      { ...edited('al'), before: '2h' },
      edited('ann'),
      other,
      edited('cy'),
      remind('di'),
    ],
  });
});

it('keeps the preview of a move true while the event changes', async () => {
  const [day, hour] = [{ before: '1d' }, { before: '1h' }];
  await cluster.api.put('/events/moving', {
    startTime: '2097-03-04T10:00+08:00',
    reminders: [day],
  });
  const page = await visit('/events/view?key=moving');
  await openDialog(page, 'Move');
  await field(page, 'New start time').fill('2097-03-04 12:00');
  await page.getByText('1 reminder will move').waitFor();
  await cluster.api.patch('/events/moving', { reminders: [hour, day] });
  await page.getByText('2 reminders will move').waitFor();

  const row = dialog(page).getByRole('row').filter({ hasText: '1d before' });
  expect(await row.innerText()).toMatch(/03-03 10:00:00.*03-03 12:00:00/s);
});

it('says when a reminder was only written to the log', async () => {
  const reminders = [{ after: '1s', recipient: 'ann@example.com' }];
  const event = await cluster.api.put('/events/logged', {
    startTime: Date.now() - 5000,
    reminders,
  });
  await cluster.api.runIn('succeeded', event.reminders[0].runId);
  const page = await visit('/events/view?key=logged');

  expect(await rowOf(page, 'ann@example.com').innerText()).toMatch(/Written to the log/i);
});

it('removes only what was shown, and says when that came too late for a reminder', async () => {
  const reminders = [{ after: '1s', handler: 'work', payload: { sleepMs: 600_000 } }];
  const event = await cluster.api.put('/events/late', { startTime: Date.now() - 5000, reminders });
  const { runId } = event.reminders[0];
  await cluster.api.runIn('running', runId);
  const page = await visit('/events/view?key=late');
  await button(page, 'Remove').click();
  await cluster.api.patch('/events/late', { title: 'Theirs' });
  await submitDialog(page, 'Remove');
  await page.getByRole('heading', { name: 'Theirs' }).waitFor();
  await button(page, 'Remove').click();
  await submitDialog(page, 'Remove');

  expect(await page.getByText('was already being sent').innerText()).toContain('may still arrive');
  await cluster.api.post(`/runs/${runId}/cancel`);
});

it('approves only text that was shown, and saves an edit that the publishing overtook', async () => {
  const article = { title: 'News', content: 'First text', publishAt: Date.now() };
  await cluster.api.put('/sensitive-words', { words: ['text'] });
  await cluster.api.put('/articles/news', article);
  const page = await visit('/articles/view?key=news');
  await openDialog(page, 'Approve');
  await cluster.api.delete('/articles/news');
  await cluster.api.put('/articles/news', { ...article, content: 'Second text' });
  await meetConflict(page, 'Approve');
  await dialog(page).getByText('Second text').waitFor();
  expect(await cluster.api.get('/articles/news')).toMatchObject({ state: 'rejected' });
  await button(page, 'Cancel').click();

  await button(page, 'Show the new text').click();
  await openDialog(page, 'Edit');
  await field(page, 'Content').fill('Third');
  await page.keyboard.press('Escape');
  await button(page, 'Keep editing').click();
  await cluster.api.post('/articles/news/approve');
  await submitDialog(page, 'Save');
  await page.getByText('Third').waitFor();
  expect(await cluster.api.get('/articles/news')).toMatchObject({
    state: 'published',
    content: 'Third',
  });
});

it("keeps two people's changes to the sensitive words", async () => {
  await cluster.api.put('/sensitive-words', { words: ['old', 'kept'] });
  const page = await visit('/articles');
  await openDialog(page, 'Sensitive words');
  await dialog(page).getByRole('textbox').fill('kept\npoker, lottery');
  await cluster.api.put('/sensitive-words', { words: ['old', 'kept', 'theirs'] });
  await meetConflict(page, 'Save');
  await submitDialog(page, 'Save');

  expect((await cluster.api.get('/sensitive-words')).words).toEqual([
    'kept',
    'theirs',
    'poker',
    'lottery',
  ]);
});
