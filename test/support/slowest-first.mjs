// Vitest has no timings in a fresh clone, and a slow file that starts last would run on alone.
import { BaseSequencer } from 'vitest/node';

const SLOWEST = /\/test\/(console|package)\./;
/** Some of these mostly wait and some mostly compute, so together they keep the cores busy. */
const SLOW =
  /\/test\/(faults\/|xxl-job\/(recovery|executors)|console-|behind-|series|runs|first-|firing|private-|timer-)/;
const END_TO_END = /\/test\//;

const rankOf = ({ moduleId }) =>
  [SLOWEST, SLOW, END_TO_END, /./].findIndex((kind) => kind.test(moduleId));

export class SlowestFirst extends BaseSequencer {
  async sort(files) {
    return (await super.sort(files)).toSorted((one, other) => rankOf(one) - rankOf(other));
  }
}
