import { Interval } from '@nestjs/schedule';
import { withDeadline } from './deadline';
import { Routine } from './routine';
import { workload } from './workload';

type Work = () => Promise<void>;

interface DutyOptions {
  /** No run depends on just when it is done, so a test clock does not stop for it at every step. */
  isHousekeeping?: boolean;
}

export interface DeclaredDuty extends DutyOptions {
  provider: object;
  routine: Routine;
}

/** By the prototype that has them. */
const declared = new WeakMap<object, ((provider: object) => DeclaredDuty)[]>();

const LONGEST_TURN_MS = 20;
let lastTurn = Promise.resolve();

/**
 * The duties' intervals end at the same instants. All at once, they would take every connection
 * that a claim could use. So each waits for the one before it, unless that one has much to do.
 */
function inTurn(work: Work): Promise<void> {
  const ready = lastTurn;
  const done = ready.then(work);
  lastTurn = ready.then(() => withDeadline(done, LONGEST_TURN_MS, 'A turn')).catch(() => undefined);
  return done;
}

/**
 * Makes a method one of the admins' maintenance duties. It is called at this interval, never
 * overlaps itself, and logs its failures rather than throw them. All admins do it at once.
 * Its queries and transactions use the connections that are kept for maintenance.
 */
export function Duty(intervalMs: number, options: DutyOptions = {}) {
  return (prototype: object, name: string, descriptor: TypedPropertyDescriptor<Work>): void => {
    const work = descriptor.value as Work;
    const routines = new WeakMap<object, Routine>();
    const routineOf = (provider: object): Routine => {
      const routine =
        routines.get(provider) ??
        new Routine(provider.constructor.name, () =>
          workload.run('maintenance', work.bind(provider)),
        );
      routines.set(provider, routine);
      return routine;
    };
    descriptor.value = function (this: object): Promise<void> {
      return inTurn(() => routineOf(this).tick());
    };
    Interval(intervalMs)(prototype, name, descriptor);
    declared.set(prototype, [
      ...(declared.get(prototype) ?? []),
      (provider) => ({ ...options, provider, routine: routineOf(provider) }),
    ]);
  };
}

export function dutiesOf(provider: object): DeclaredDuty[] {
  return (declared.get(Object.getPrototypeOf(provider) as object) ?? []).map((of) => of(provider));
}
