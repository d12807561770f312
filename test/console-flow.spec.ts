import { execFile } from 'node:child_process';
import { promisify } from 'node:util';
import { API_KEY, COMMAND } from './support';
import { useConsole } from './support/console';
import { button, field, link, openDialog, section, submitDialog } from './support/controls';

const { cluster, visit } = useConsole();

async function tminus(line: string): Promise<string> {
  const env = { TMINUS_URL: cluster.api.url, TMINUS_API_KEY: API_KEY };
  return (await promisify(execFile)(process.execPath, [COMMAND, ...line.split(' ')], { env }))
    .stdout;
}

it('makes a debounced job with a serial key, shows whom it waits for, and cancels a tag', async () => {
  const ahead = await cluster.api.post('/jobs', {
    handler: 'nobody',
    serialKey: 'ann',
    tags: ['t'],
  });
  const page = await visit('/jobs/new');

  await field(page, 'Handler').fill('work');
  await field(page, 'Key').fill('digest');
  await page.getByText('Debounce', { exact: true }).click();
  await field(page, 'Wait after the last post').fill('1s');
  await field(page, 'Longest wait').fill('1h');
  await section(page, 'Preview').getByText('at most 1 hour after the first').waitFor();
  await button(page, 'Retries, timeout and other rules').click();
  await field(page, 'Serial key').fill('ann');
  await button(page, 'Create').click();
  await page.getByText('1s after the last post, at most 1h after the first').waitFor();

  const { runId } = await cluster.api.get('/jobs/key:digest');
  await page.goto(`/runs/${runId}`);
  await link(page, `Waits for run ${ahead.runId}`).waitFor();
  await link(page, `Waits for run ${ahead.runId}`).click();
  await page.waitForURL(`**/runs/${ahead.runId}`);

  await page.goto('/jobs?tag=t');
  await openDialog(page, 'Cancel all with this tag');
  await submitDialog(page, 'Cancel all with this tag');
  await cluster.api.runIn('succeeded', runId);
});

it('warns that the next apply undoes an edit or a removal of a job from a file', async () => {
  const jobs = [{ key: 'filed', handler: 'work', schedule: { manual: true } }];
  await cluster.api.post('/schedule-files/apply', { name: 'shop', jobs });
  const { id } = await cluster.api.get('/jobs/key:filed');

  const page = await visit(`/jobs/${id}/edit`);
  await page.getByText('"shop". The next tminus apply undoes').waitFor();
  await page.goto(`/jobs/${id}`);
  await section(page, 'Details').getByText('shop').waitFor();
  await openDialog(page, 'Remove');
  await page.getByText('the next tminus apply creates it again').waitFor();
});

it('adds such a job and cancels a tag from the command line', async () => {
  const added = await tminus(
    'jobs add work --key cli --debounce 1h --max-wait 2h --serial-key bo --tag c --json',
  );

  expect(JSON.parse(added)).toMatchObject({
    serialKey: 'bo',
    schedule: { debounce: '1h', maxWait: '2h' },
  });
  expect(await tminus('cancel --tag c')).toContain('jobs: 1, events: 0');
});
