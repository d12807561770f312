import { AttemptContext } from './attempt-context';

const run = { id: '7', jobId: '3', key: null, group: 'shop', dueAt: 0, attempt: 1 };

it('makes its signal only when asked, and still works when a handler copies it', () => {
  const { signal } = new AbortController();
  const makeSignal = vi.fn(() => signal);
  const lines = [];
  const context = new AttemptContext(run, makeSignal, (line) => lines.push(line));
  expect(makeSignal).not.toHaveBeenCalled();

  const { log, ...copy } = context;
  log('%d left', 2);

  expect(copy).toEqual({ ...run, dueAt: new Date(0), signal });
  expect(lines).toEqual(['2 left']);
});
