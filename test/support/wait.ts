import { setTimeout as sleep } from 'node:timers/promises';

export { sleep };

/** Polls until `check` passes without throwing or giving false, and gives what it gave. */
export async function eventually<T>(check: () => T | Promise<T>, timeoutMs = 30_000): Promise<T> {
  const deadline = Date.now() + timeoutMs;
  for (;;) {
    try {
      const value = await check();
      if (value === false) throw new Error(`Still false: ${check}`);
      return value;
    } catch (error) {
      if (Date.now() > deadline) throw error;
    }
    await sleep(50);
  }
}
