import { HastyResolver } from './hasty-resolver';

beforeEach(() => vi.useFakeTimers());
afterEach(() => vi.useRealTimers());

it('asks once for a name, and again in the next period', async () => {
  const resolve = vi.fn(async () => ['10.0.0.1']);
  const resolver = new HastyResolver(resolve);

  for (let job = 0; job < 1000; job++) {
    expect(await resolver.addressesOf('app.test')).toEqual(['10.0.0.1']);
  }
  expect(resolve).toHaveBeenCalledTimes(1);

  vi.advanceTimersByTime(10_000);
  await resolver.addressesOf('app.test');
  expect(resolve).toHaveBeenCalledTimes(2);
});

it('stops asking a name server that does not answer', async () => {
  const resolve = vi.fn(() => new Promise<string[]>(() => undefined));
  const resolver = new HastyResolver(resolve);
  const checking = (async () => {
    const found = [];
    for (let job = 0; job < 1000; job++) found.push(...(await resolver.addressesOf(`${job}.test`)));
    return found;
  })();

  await vi.advanceTimersByTimeAsync(2000);

  expect(await checking).toEqual([]);
  expect(resolve).toHaveBeenCalledTimes(2);
  expect(await resolver.addressesOf('localhost')).toContain('127.0.0.1');
});
