import { Duty } from './duty';

class Chore {
  hasBegun = false;
  finish: () => void;

  @Duty(1000)
  async doNothing(): Promise<void> {}

  @Duty(1000)
  runOnce(): Promise<void> {
    this.hasBegun = true;
    return new Promise((resolve) => (this.finish = resolve));
  }
}

afterEach(() => void vi.useRealTimers());

it('begins a duty when the one before it has ended, or has had its turn', async () => {
  // A duty of an earlier test may still have its turn.
  await new Chore().doNothing();
  vi.useFakeTimers();
  const chores = [new Chore(), new Chore(), new Chore()];
  const begunAfter = async (ms: number) => {
    await vi.advanceTimersByTimeAsync(ms);
    return chores.filter(({ hasBegun }) => hasBegun).length;
  };

  const done = chores.map((chore) => chore.runOnce());
  expect(await begunAfter(0)).toBe(1);
  chores[0].finish();
  expect(await begunAfter(0)).toBe(2);
  expect(await begunAfter(19)).toBe(2);
  expect(await begunAfter(1)).toBe(3);

  for (const chore of chores) chore.finish();
  await Promise.all(done);
});
