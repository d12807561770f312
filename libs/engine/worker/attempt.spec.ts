import { Attempts } from './attempt';

it('lets a retry that is granted after the last attempt timed out wait for its handler', async () => {
  const attempts = new Attempts({ open: () => () => undefined, isBehind: () => false });
  const policy = { timeout: '20ms', retry: { attempts: 1 } };
  const run = { id: '1', handler: 'deaf', payload: '{}', failures: 0, policy, group: {} };

  const end = await attempts.begin(run, { options: {}, call: () => new Promise(() => {}) }).ended;

  expect(end).toMatchObject({ outcome: 'timedOut', retryInMs: undefined });
  expect(end.retryUnder({ attempts: 2, delay: '1ms' })).toBeGreaterThanOrEqual(200);
});
