import { Client } from 'pg';
import { duringOrAfter, eventually, newSqlGate, useTminus } from './support';

const tminus = useTminus();

describe('groups', () => {
  it('are created, changed field by field, listed and removed', async () => {
    const created = await tminus.api.send('PUT', '/groups/billing', { number: 70, title: '账单' });
    expect(created).toMatchObject({ status: 201, body: { number: 70, destination: 'workers' } });

    const addresses = ['http://127.0.0.1:2/', 'http://127.0.0.1:1/'];
    const changed = await tminus.api.put('/groups/billing', { addresses });
    expect(changed).toMatchObject({ number: 70, title: '账单', destination: 'executors' });
    expect((await tminus.api.get('/groups')).items).toContainEqual(changed);
    const typed = { addresses: [`${addresses.join(', ')},`] };
    expect((await tminus.api.put('/groups/billing', typed)).addresses).toEqual(addresses);
    expect((await tminus.api.get('/executors')).items).toEqual(
      addresses.map((address) => ({
        group: 'billing',
        address,
        source: 'manual',
        lastSeenAt: null,
      })),
    );

    const job = await tminus.api.post('/jobs', { group: 'billing', handler: 'work', start: false });
    expect((await tminus.api.send('DELETE', '/groups/billing')).status).toBe(409);
    await tminus.api.delete(`/jobs/${job.id}`);
    await tminus.api.put('/events/due', { group: 'billing', startTime: Date.now(), reminders: [] });
    expect((await tminus.api.send('DELETE', '/groups/billing')).body.detail).toMatch(/has events/);
    await tminus.api.delete('/events/due?group=billing');
    await tminus.api.delete('/groups/billing');
    expect((await tminus.api.send('GET', '/groups/billing')).status).toBe(404);
  });

  it('may take the number of the default group, and of no other', async () => {
    await tminus.api.put('/groups/first', { number: 1 });
    expect((await tminus.api.get('/groups/default')).number).not.toBe(1);

    const refused = await tminus.api.send('PUT', '/groups/second', { number: 1 });
    expect(refused.body.detail).toBe('number: 1 belongs to the group "first"');
    expect((await tminus.api.send('GET', '/groups/second')).status).toBe(404);
  });

  it('keep the default group, and keep it with workers', async () => {
    const { api } = tminus;
    expect((await api.send('PUT', '/groups/default', { destination: 'executors' })).status).toBe(
      400,
    );
    expect((await api.send('DELETE', '/groups/default')).status).toBe(409);
  });

  it('take their waiting runs to a new destination, even those made meanwhile', async () => {
    await tminus.api.put('/groups/moving', { destination: 'executors' });
    const create = () => tminus.api.post('/jobs', { group: 'moving', handler: 'work' });
    const first = await create();
    expect(first.waiting.detail).toBe('No executor of its group is alive');

    const before = Array.from({ length: 10 }, create);
    const moved = tminus.api.put('/groups/moving', { destination: 'workers' });
    const jobs = await Promise.all([first, ...before, ...Array.from({ length: 10 }, create)]);
    await moved;
    for (const job of jobs) await tminus.api.runIn('succeeded', job.runId);
  });

  describe('beside an open transaction that holds one', () => {
    let client: Client;
    const create = (group) => tminus.api.post('/jobs', { group, handler: 'work' });
    const waitsForLock = async () =>
      (
        await client.query(
          "SELECT FROM pg_locks WHERE locktype = 'advisory' AND NOT granted AND database = (SELECT oid FROM pg_database WHERE datname = current_database())",
        )
      ).rowCount > 0;

    beforeEach(async () => {
      await tminus.api.put('/groups/held', { destination: 'workers' });
      client = new Client(tminus.databaseUrl);
      await client.connect();
      await client.query(
        "BEGIN; SELECT tminus.hold_group(id) FROM tminus.groups WHERE name = 'held'",
      );
    });
    afterEach(() => client.end());

    it('change in all but their destination, and other groups change in that too', async () => {
      const change = { title: 'Held', number: 71, destination: 'workers' };
      expect(await tminus.api.put('/groups/held', change)).toMatchObject(change);
      await tminus.api.put('/groups/beside', { destination: 'executors' });
      await tminus.api.delete('/groups/beside');
    });

    it('keep their destination and are not removed, while creates go on', async () => {
      // The change is kept between two of its tries for the lock.
      const gate = await newSqlGate(tminus);
      await tminus.sql(`
        ALTER FUNCTION tminus.try_lock_group RENAME TO try_once;
        CREATE FUNCTION tminus.try_lock_group(integer) RETURNS boolean LANGUAGE plpgsql AS $$ BEGIN
          IF tminus.try_once($1) THEN RETURN true; END IF;
          ${gate.call};
          RETURN false;
        END $$`);
      const moved = tminus.api.send('PUT', '/groups/held', { destination: 'executors' });
      await gate.reachedBy(1);

      expect(await create('held')).toMatchObject({ group: 'held' });
      await gate.release();
      expect((await moved).body.detail).toMatch(/^A long transaction is using the group "held"/);
      expect((await tminus.api.send('DELETE', '/groups/held')).status).toBe(503);
    });

    it("hold up no other group's creates and no reads while they are redirected", async () => {
      await client.query(`
        SELECT tminus.try_lock_group(id) FROM tminus.groups WHERE name = 'held';
        UPDATE tminus.groups SET destination = 'executors' WHERE name = 'held'`);
      const job = { group: 'held', handler: 'work' };
      const waiting = Promise.all([1, 2].map(() => tminus.api.send('POST', '/jobs', job)));
      await duringOrAfter(waiting, waitsForLock);
      await tminus.api.runIn('succeeded', (await create('free')).runId);
      expect((await tminus.api.get('/groups/held')).destination).toBe('workers');

      await client.query('COMMIT');
      // A create that has waited too long is refused. None goes to the old destination.
      for (const { body } of await waiting) {
        expect(body.waiting?.detail ?? body.detail).toMatch(
          /^No executor of its|another open transaction/,
        );
      }
      expect((await create('held')).waiting.detail).toBe('No executor of its group is alive');
    });
  });
});

describe('child jobs', () => {
  const manual = (fields = {}) =>
    tminus.api.post('/jobs', { handler: 'work', schedule: { manual: true }, ...fields });

  it('are triggered once by each success, and by no failure', async () => {
    const grandchild = await manual();
    const child = await manual({ children: [grandchild.id], payload: 'own', start: false });
    const parent = await manual({ children: [child.id, child.id], retry: { delay: '1ms' } });
    const trigger = (payload) => tminus.api.post(`/jobs/${parent.id}/trigger`, { payload });

    await tminus.api.runIn('failed', (await trigger({ failUntil: 9 })).id);
    await Promise.all([trigger({ failUntil: 1 }), trigger({})]);

    await eventually(() => tminus.recorded(grandchild).length >= 2);
    expect((await tminus.api.runsOf(child)).map(({ payload }) => payload)).toEqual(['own', 'own']);
  });

  it('must exist, and must not lead back to their parent', async () => {
    const [a, b] = [await manual(), await manual()];
    const link = (from, to) => tminus.api.send('PATCH', `/jobs/${from.id}`, { children: [to.id] });

    expect((await link(a, { id: '999999' })).body.detail).toBe('children: there is no job 999999');
    expect((await link(a, { id: 'b' })).body.detail).toMatch(/^children: must be ids/);
    expect((await link(a, a)).body.detail).toMatch(/^children: would form a cycle/);
    const both = await Promise.all([link(a, b), link(b, a)]);
    expect(both.map(({ status }) => status).sort()).toEqual([200, 400]);
  });
});
