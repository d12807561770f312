import { Slots } from './slots';

/** Claims as many runs of the target as the slots allow, and gives them. */
function fill(slots, target, { payload = '{}', due = 100 } = {}) {
  const runs = [];
  for (let count; (count = slots.reserve(target, slots.claimSize(due), due));) {
    slots.occupy(target, -count);
    while (count--) {
      runs.push({ target, payload });
      slots.hold(runs.at(-1));
    }
  }
  return runs;
}

function finish(slots, runs, durationMs) {
  for (const run of runs) {
    expect(slots.tryStart(run.target)).toBe(true);
    slots.end(run, durationMs);
    slots.letGo();
  }
}

const forTargets = () => new Slots({ slots: 100, slotsPerTarget: 100 });

it('has room for a healthy host beside a thousand that hang with all they can get', () => {
  const slots = forTargets();
  const held = Array.from({ length: 1000 }, (_, n) => fill(slots, `hangs ${n}`).length);
  expect(held).toEqual([...Array(50).fill(100), ...Array(950).fill(1)]);

  const first = fill(slots, 'healthy');
  expect(first).toHaveLength(1);
  finish(slots, first, 30);
  const next = fill(slots, 'healthy');
  expect(next).toHaveLength(100);

  finish(slots, next, 30_000);
  expect(fill(slots, 'healthy')).toHaveLength(1);
});

it('has room for a healthy host beside hosts that hang with large payloads', () => {
  const slots = forTargets();
  for (let n = 0; n < 10; n++) fill(slots, `hangs ${n}`, { payload: 'x'.repeat(128 * 1024) });

  expect(fill(slots, 'healthy')).toHaveLength(1);
});

it('claims ahead only for a target that answers quickly, and starts no more than its slots', () => {
  const slots = forTargets();
  finish(slots, fill(slots, 'slow'), 800);
  finish(slots, fill(slots, 'quick'), 10);

  expect(fill(slots, 'new', { due: 5000 })).toHaveLength(100);
  expect(fill(slots, 'slow', { due: 5000 })).toHaveLength(100);
  const ahead = fill(slots, 'quick', { due: 5000 });
  expect(ahead).toHaveLength(500);
  expect(ahead.filter(() => slots.tryStart('quick'))).toHaveLength(100);
});

it('holds a bounded number of runs, however many hosts hang', () => {
  const slots = forTargets();
  const held = Array.from({ length: 3000 }, (_, n) => fill(slots, `hangs ${n}`)).flat();

  expect(held).toHaveLength(7000);
});
