import { eventually, useTminus } from '../support';
import { check, type Occurrence, type Start } from './support/checker';
import { useTraffic } from './support/traffic';

describe('the checker', () => {
  const asked: Occurrence = { key: 'a', dueAt: 10_000 };
  const start: Start = { ...asked, id: '1', attempt: 1, at: 10_005, pid: 1 };
  const again = { ...start, attempt: 2, at: 40_000, pid: 2 };
  const crash = { pid: 1, at: 10_100 };
  const withdrawn = (outcome) => ({ ...asked, withdrawn: { at: 20_000, outcome } });

  it.each([
    ['one start', asked, [start], [], []],
    ['a repeat of a run in flight at a crash', asked, [start, again], [crash], []],
    ['no start after a cancellation', withdrawn('cancelled'), [], [], []],
    ['no start', asked, [], [crash], ['lost']],
    ['no start of a run said to have run', withdrawn('alreadyRan'), [], [], ['lost']],
    ['an early start', asked, [{ ...start, at: 9999 }], [], ['early']],
    ['a start at another time', asked, [start, { ...start, dueAt: 5 }], [], ['unasked']],
    ['a repeat with no crash', asked, [start, again], [], ['repeated']],
    [
      'a repeat of a run that ended long before',
      asked,
      [start, again],
      [{ pid: 1, at: 30_000 }],
      ['repeated'],
    ],
    ['a repeat under a new id', asked, [start, { ...again, id: '2' }], [crash], ['two runs']],
    [
      'a start of a cancelled run',
      withdrawn('cancelled'),
      [start],
      [],
      ['started though cancelled'],
    ],
    [
      'a take-over after a stop',
      withdrawn('running'),
      [start, again],
      [crash],
      ['started after its withdrawal'],
    ],
  ])('judges %s', (_name, occurrence, starts, crashes, faults) => {
    expect(check([occurrence], starts, crashes).map((fault) => fault.split(':')[0])).toEqual(
      faults,
    );
  });
});

describe('a planted fault', () => {
  const cluster = useTminus();
  const startTraffic = useTraffic(cluster);

  it('is found: a database that forgets some acknowledged runs and revives some finished ones', async () => {
    await cluster.sql(`
      CREATE FUNCTION plant() RETURNS trigger LANGUAGE plpgsql AS $$ BEGIN
        IF TG_OP = 'INSERT' AND NEW.key LIKE '%-0' THEN RETURN NULL; END IF;
        IF NEW.state = 'succeeded' AND NEW.attempt = 1 AND NOT NEW.withdrawn THEN
          NEW.state := 'pending'; NEW.finished_at := NULL;
        END IF;
        RETURN NEW;
      END $$;
      CREATE TRIGGER plant BEFORE INSERT OR UPDATE ON tminus.runs FOR EACH ROW EXECUTE FUNCTION plant()`);
    const traffic = startTraffic();
    await traffic.flows();
    await eventually(() => traffic.starts().some(({ attempt }) => attempt === 2));

    const { faults } = await traffic.verdict('Planted faults');

    expect(faults).toEqual(
      expect.arrayContaining([expect.stringMatching(/^lost/), expect.stringMatching(/^repeated/)]),
    );
  });
});
