import { Client } from 'pg';
import { Leases } from '#engine';
import { Database } from '#platform/database';
import { Contact } from '#platform/runtime';
import { GroupDirectory } from '../../libs/engine/groups/group-directory';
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

describe('with a long lease', () => {
  const engine = useEngine({ settings: { TMINUS_LEASE: '10m' } });

  /** The first call may only join a pass that began earlier. */
  async function pass() {
    await engine.get(Rescuer).runOnce();
    await engine.get(Rescuer).runOnce();
  }

  describe('starts a run without waiting for the lease of a claim', () => {
    const lost = new Error('Connection terminated unexpectedly');

    async function expectToStartAfter(breakOnce: () => void) {
      const { runId } = await engine.api.post('/jobs', {
        handler: 'ok',
        schedule: { delay: '1m' },
      });
      breakOnce();
      await engine.api.post('/test-clock/advance', { by: '1m', timeout: '20s' });
      expect(await engine.client.runs.get(runId)).toMatchObject({
        attempts: [{ number: 1, outcome: 'succeeded' }],
      });
    }

    it('whose answer was lost', async () => {
      const { firing } = engine.get(Database);
      const query = firing.query.bind(firing);
      await expectToStartAfter(() => {
        const spy = vi.spyOn(firing, 'query').mockImplementation(async (text, values) => {
          const rows = await query(text, values);
          if (!text.includes('tminus.admit(')) return rows;
          spy.mockRestore();
          throw lost;
        });
      });
      expect(vi.isMockFunction(firing.query)).toBe(false);
    });

    it('whose group could not be read', async () => {
      const read = vi.spyOn(engine.get(GroupDirectory), 'require');
      await expectToStartAfter(() => read.mockRejectedValueOnce(lost));
      expect(read.mock.settledResults).toContainEqual({ type: 'rejected', value: lost });
    });
  });

  it('gives a consumer the runs that were claimed for it before a claim failed', async () => {
    const { runId } = await engine.api.post('/jobs', { handler: 'first', priority: 1 });
    await engine.api.post('/jobs', { handler: 'second' });
    const leases = engine.get(Leases);
    const claim = vi.spyOn(leases, 'claim').mockImplementationOnce(Leases.prototype.claim);
    claim.mockRejectedValueOnce(new Error('Connection terminated unexpectedly'));

    const runs = await engine.client.consumers.claim({ handlers: ['first', 'second'], max: 2 });

    expect(runs).toMatchObject([{ id: runId }]);
    expect(claim).toHaveBeenCalledTimes(2);
    await engine.api.post(`/runs/${runId}/complete`, { token: runs[0].token });
  });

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
