import { Client } from 'pg';
import { Leases } from '#engine';
import { Contact } from '#platform/runtime';
import { Rescuer } from '../../libs/engine/maintenance/rescuer';
import { type TestEngine, useEngine } from '../support/engine';

async function claimAndFallSilent(engine: TestEngine, handler: string) {
  const job = await engine.api.post('/jobs', { handler });
  const { groupId } = (await engine.sql('SELECT id AS "groupId" FROM tminus.groups'))[0];
  const lines = [{ priority: 0, groupId, target: '', since: 0, count: 1 }];
  await engine.get(Leases).claim({ queue: handler, worker: 'silent', lines });
  return job;
}

describe('with a short lease', () => {
  const engine = useEngine({ settings: { TMINUS_LEASE: '1s' } });

  it('takes a run back by the real time, while the test clock stands still', async () => {
    const { now } = engine;
    const { runId } = await claimAndFallSilent(engine, 'elsewhere');

    expect(await engine.advance()).toEqual({ now });

    expect(await engine.api.get(`/runs/${runId}`)).toMatchObject({
      state: 'pending',
      attempts: [{ outcome: 'lost' }],
    });
  });
});

describe('once a lock has gone', () => {
  const engine = useEngine({ settings: { TMINUS_LEASE: '10m' } });

  /** The first call may only join a pass that began earlier. */
  async function pass() {
    await engine.get(Rescuer).runOnce();
    await engine.get(Rescuer).runOnce();
  }

  it('takes a run back at once if its job was locked, but waits if its lease could not be renewed', async () => {
    const planned = await claimAndFallSilent(engine, 'planned');
    const edited = await claimAndFallSilent(engine, 'edited');
    await engine.sql("UPDATE tminus.runs SET lease_expires_at = now() WHERE state = 'running'");
    const holder = new Client(engine.databaseUrl);
    await holder.connect();
    await holder.query('BEGIN; SELECT FROM tminus.jobs FOR NO KEY UPDATE');
    await holder.query('SELECT FROM tminus.runs WHERE id = $1 FOR NO KEY UPDATE', [edited.runId]);
    // As if the admin had been up for longer than a lease.
    vi.spyOn(Contact.prototype, 'note').mockReturnValue(Infinity);
    await pass();

    await holder.query('COMMIT').finally(() => holder.end());
    await pass();

    const runs = await Promise.all(
      [planned, edited].map(({ runId }) => engine.client.runs.get(runId)),
    );
    expect(runs.map(({ state }) => state)).toEqual(['pending', 'running']);
  });
});
