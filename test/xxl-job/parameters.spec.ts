import { useHttpReceiver, useTminus } from '../support';
import { JOB, useExecutors, XXL_SETTINGS, XxlClient } from './support';

const SECRET = 'tok-0123456789';

const tminus = useTminus({ env: { ...XXL_SETTINGS, TMINUS_HTTP_ALLOW: '127.0.0.1' } });
const http = useHttpReceiver();
const newGroup = useExecutors(tminus);
const xxl = new XxlClient(tminus);
beforeAll(() => xxl.logIn());

/** Adds a job, sends its listed parameter back in an update and a trigger, and lets it succeed. */
async function runAsListed(fields) {
  const id = await xxl.add(fields);
  const listed = await xxl.job(id);
  const { executorParam } = listed;
  await xxl.call('jobinfo/update', { ...JOB, ...fields, id, executorParam });
  await xxl.call('jobinfo/trigger', { id, executorParam });
  const logs = await xxl.logsMatching(id, [{ handleCode: 200 }]);

  const shown = [listed, logs, await tminus.api.get('/jobs'), await tminus.api.get('/runs')];
  expect(JSON.stringify(shown)).not.toContain(SECRET);
  expect((await tminus.api.get(`/jobs?search=${SECRET}`)).items).toEqual([]);
}

const callTo = (path) => `{ "url": "${http.url(path)}", "headers": {"x-key": "${SECRET}"} }`;

it('reaches a built-in handler as an object, with its secrets hidden and kept', async () => {
  await runAsListed({
    jobGroup: 1,
    executorHandler: 'httpJobHandler',
    executorParam: callTo('/a'),
  });
  expect(http.requestsTo('/a')).toMatchObject([{ headers: { 'x-key': SECRET } }]);
});

it.each(['httpJobHandler', 'HttpJobHandler'])(
  "reaches an executor's %s as it was typed, with its secrets hidden and kept",
  async (executorHandler) => {
    const { jobGroup, executor } = await newGroup();
    await runAsListed({ jobGroup, executorHandler, executorParam: callTo('/b') });
    expect(executor.runs).toMatchObject([{ executorParams: callTo('/b') }]);
  },
);

it('sends a message to the channel that it names', async () => {
  await tminus.api.put('/channels/hook', { type: 'webhook', url: http.url('/hook') });
  await runAsListed({ jobGroup: 1, executorParam: '{"channel": "hook", "text": "Hello"}' });
  expect(http.requestsTo('/hook')).toMatchObject([{ body: expect.stringContaining('Hello') }]);
});

it('works with the built-in handlers once its group has moved to workers', async () => {
  await tminus.api.put('/channels/moved', { type: 'webhook', url: http.url('/moved') });
  const { group, jobGroup, executor } = await newGroup();
  await executor.register('registryRemove');
  for (const [executorHandler, executorParam] of [
    ['httpJobHandler', callTo('/moved')],
    ['msgJobHandler', '{"channel": "moved", "text": "Hello"}'],
  ]) {
    const id = await xxl.add({ jobGroup, executorHandler, executorParam });
    await xxl.call('jobinfo/trigger', { id, executorParam });
  }

  await tminus.api.put(`/groups/${group}`, { destination: 'workers' });
  expect(await http.waitFor('/moved', 2)).toHaveLength(2);
});

it.each([
  [{ executorParam: '{"channel": "absent"}' }, /^executorParam\.channel: /],
  [{ executorHandler: 'httpJobHandler', executorParam: '{}' }, /^executorParam\.url: is required/],
  [{ executorHandler: 'MsgJobHandler' }, /^executorHandler: is spelled msgJobHandler/],
])('is refused as %j', async (fields, cause) => {
  expect((await xxl.send('jobinfo/add', { ...JOB, jobGroup: 1, ...fields })).msg).toMatch(cause);
});
