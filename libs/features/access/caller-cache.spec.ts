import { CallerCache, waitForCachesToExpire } from './caller-cache';

it('looks a credential up once for a burst of requests, and again once caches are outlasted', async () => {
  const lookUp = vi.fn(async (hash) => ({ id: hash }) as never);
  const cache = new CallerCache(lookUp);
  const now = vi.spyOn(performance, 'now').mockReturnValue(performance.now());

  const callers = await Promise.all(['a', 'b', 'a', 'a'].map((hash) => cache.get(hash)));
  expect(callers.map(({ id }) => id)).toEqual(['a', 'b', 'a', 'a']);
  expect(lookUp).toHaveBeenCalledTimes(2);

  now.mockRestore();
  await waitForCachesToExpire();
  await cache.get('a');
  expect(lookUp).toHaveBeenCalledTimes(3);
});
