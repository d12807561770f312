import { EndedRuns } from '#engine';
import { useEngine } from '../support/engine';
import { eventually } from '../support/wait';

const engine = useEngine();
// A burst is told by the real time, which here follows the test clock.
beforeAll(() =>
  engine.sql(`CREATE OR REPLACE FUNCTION tminus.real_now() RETURNS timestamptz
    LANGUAGE sql STABLE AS 'SELECT tminus.now()'`),
);

/** Has a burst of runs end at the present instant. */
async function endBurst(handler: string, first: object = {}) {
  const jobs = Array.from({ length: 250 }, (_, n) => ({ handler, ...(n === 0 && first) }));
  await engine.api.post('/jobs/bulk', { jobs });
  await engine.sql(
    "UPDATE tminus.runs SET state = 'succeeded', finished_at = tminus.now() WHERE handler = $1",
    [handler],
  );
}

async function archivedAfterAPass(handler: string) {
  await engine.get(EndedRuns).runOnce();
  return (await engine.sql('SELECT FROM tminus.run_history WHERE handler = $1', [handler])).length;
}

it('archives nothing during a burst, and begins once it is over', async () => {
  await endBurst('plain');
  expect(await archivedAfterAPass('plain')).toBe(0);

  await engine.jump('1s');
  expect(await archivedAfterAPass('plain')).toBeGreaterThan(0);
});

it('does not let a burst hold up the children of a run', async () => {
  const child = await engine.api.post('/jobs', { handler: 'child', start: false });
  await endBurst('parent', { children: [child.id] });

  await engine.get(EndedRuns).runOnce();

  await eventually(async () => (await engine.api.runsOf(child)).length === 1);
});

it('archives during a burst when older runs have waited for 15 seconds', async () => {
  await endBurst('older');
  await engine.sql(
    "UPDATE tminus.runs SET finished_at = finished_at - interval '15 s' WHERE id = (SELECT min(id) FROM tminus.runs WHERE handler = 'older')",
  );

  await eventually(async () => (await archivedAfterAPass('older')) > 0);
});

it('reports a failure ahead of the successes that archiving has fallen behind on', async () => {
  const reported = [];
  engine.get(EndedRuns).subscribe(async (runs) => {
    reported.push(...runs.filter(({ handler }) => handler === 'behind').map(({ state }) => state));
  });
  await engine.api.post('/jobs/bulk', { jobs: Array(250).fill({ handler: 'behind' }) });
  const { runId } = await engine.api.post('/jobs', { handler: 'behind' });
  await engine.advance();

  await engine.sql(
    `UPDATE tminus.runs SET
       state = CASE id WHEN $1 THEN 'failed' ELSE 'succeeded' END::tminus.run_state,
       finished_at = tminus.now() - CASE id WHEN $1 THEN interval '0' ELSE '1 minute' END
     WHERE handler = 'behind'`,
    [runId],
  );

  await eventually(() => reported.length === 251);
  expect(reported.indexOf('failed')).toBeLessThan(250);
});
