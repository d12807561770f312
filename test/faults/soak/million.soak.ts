import { eventually } from '../../support';
import { check } from '../support/checker';
import { SEED, seededRandom } from '../support/traffic';
import { FAULTS } from './faults';
import { Rig } from './rig';
import { Stream } from './stream';

const SCALE = Number(process.env.SOAK_SCALE ?? 1);
const OCCURRENCES = Math.ceil(1_000_000 * SCALE);
/** Each kind of fault comes this often, in a seeded order. */
const ROUNDS = Math.ceil((100 * SCALE) / Object.keys(FAULTS).length);

const rig = new Rig();
const stream = new Stream(rig);
const say = (line: string) => process.stdout.write(`${line}\n`);

function seededFaults(): string[] {
  const random = seededRandom(SEED);
  return Array.from({ length: ROUNDS }, () => Object.keys(FAULTS))
    .flat()
    .map((name) => ({ name, place: random() }))
    .sort((a, b) => a.place - b.place)
    .map(({ name }) => name);
}

async function countRuns(table: string) {
  const [counts] = await rig.cluster.sql(`
    SELECT count(*)::integer AS runs, count(DISTINCT id)::integer AS ids
    FROM tminus.${table} WHERE handler = 'work'`);
  return counts;
}

beforeAll(() => rig.open());
afterAll(() => stream.stop().finally(() => rig.close()), 180_000);

it(
  `keeps the promises for ${OCCURRENCES} occurrences, with seed ${SEED}`,
  async () => {
    const faults = seededFaults();
    const share = OCCURRENCES / faults.length;
    const began = Date.now();
    const seconds = () => Math.round((Date.now() - began) / 1000);
    stream.start();
    await stream.reaches(1);
    for (const [index, name] of faults.entries()) {
      say(`${seconds()} s, ${stream.occurrences.length} occurrences; fault ${index + 1}: ${name}`);
      // There are always jobs to create while a fault lasts, and the next one waits for its share.
      stream.allowance = Math.max(share * (index + 2), stream.occurrences.length + share);
      await FAULTS[name](rig, stream);
      await stream.reaches(share * (index + 1));
    }
    await stream.stop();
    const stoppedAt = seconds();
    const { runs: leftToArchive } = await countRuns('runs');
    // Every run ends, and leaves the table of open runs for the history.
    const left = "SELECT FROM tminus.runs WHERE handler = 'work' LIMIT 1";
    await eventually(async () => (await rig.cluster.sql(left)).length === 0, 180_000);
    const archivedInSeconds = seconds() - stoppedAt;

    const { occurrences, repeatedCalls } = stream;
    const starts = rig.record.starts();
    const broken = check(occurrences, starts, rig.crashes);
    const history = await countRuns('runs_view');
    const figures = {
      scale: SCALE,
      seed: SEED,
      seconds: seconds(),
      faults: faults.length,
      acknowledged: occurrences.length,
      withdrawn: occurrences.filter(({ withdrawn }) => withdrawn).length,
      repeatedCalls,
      starts: starts.length,
      repeats: starts.length - new Set(starts.map(({ id }) => id)).size,
      latestMs: starts.reduce((worst, { at, dueAt }) => Math.max(worst, at - dueAt), 0),
      archived: history.runs,
      leftToArchive,
      archivedInSeconds,
      brokenPromises: broken.length,
    };
    say(`Soak: ${JSON.stringify(figures)}`);
    expect(broken.slice(0, 50)).toEqual([]);
    expect(history).toEqual({ runs: occurrences.length, ids: occurrences.length });
  },
  60 * 60_000,
);
