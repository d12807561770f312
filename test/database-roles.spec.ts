import { randomBytes } from 'node:crypto';
import { readFileSync } from 'node:fs';
import { Logger } from '@nestjs/common';
import { eventually, query, useCluster } from './support';
import { expectTimersToWork } from './support/timers';

const section = readFileSync('docs/production.md', 'utf8').split('\n## Roles\n')[1];
const [GRANTS, TIMER_GRANTS] = [...section.matchAll(/```sql\n(.*?)```/gs)].map(([, sql]) => sql);

describe.each([
  ['without Redis', false, ['tminus', 'tminus_timers'], GRANTS + TIMER_GRANTS],
  ['with Redis', true, ['tminus'], GRANTS],
])('roles that cannot create schemas, %s', (_, redis, schemas, grants) => {
  const cluster = useCluster({ empty: true, redis });
  const [owner, worker] = [1, 2].map(() => `role_${randomBytes(6).toString('hex')}`);
  const urlOf = (role: string) => cluster.databaseUrl.replace('//tminus@', `//${role}@`);

  async function migrateAs(role: string) {
    const program = cluster.spawn(['migrate'], { DATABASE_URL: urlOf(role) });
    return [await program.exited, program.output];
  }

  beforeAll(async () => {
    await cluster.sql(`CREATE ROLE ${owner} LOGIN; CREATE ROLE ${worker} LOGIN`);
    for (const schema of schemas) {
      await cluster.sql(`CREATE SCHEMA ${schema} AUTHORIZATION ${owner}`);
    }
  });

  it('are told who must migrate', async () => {
    expect(await migrateAs(worker)).toEqual([
      1,
      expect.stringMatching(/^tminus: DATABASE_URL: permission denied.*"tminus migrate".*\n$/),
    ]);
  });

  it('migrate the schemas that they own', async () => {
    expect(await migrateAs(owner)).toEqual([
      0,
      expect.stringMatching(/^(Applied \d+_\w+\n)+The database is up to date\n$/),
    ]);
  });

  it('run an admin and a worker with only the GRANTs in the docs', async () => {
    await query(urlOf(owner), grants.replaceAll('tminus_app', worker));
    await expect(query(urlOf(worker), 'CREATE TABLE tminus.stray ()')).rejects.toThrow('denied');

    const logs = [vi.spyOn(Logger.prototype, 'warn'), vi.spyOn(Logger.prototype, 'error')];
    await cluster.host('up', { DATABASE_URL: urlOf(worker) });
    const job = await cluster.api.post('/jobs', { handler: 'work' });
    await eventually(() => expect(cluster.recorded(job)).toHaveLength(1));
    if (!redis) await expectTimersToWork(cluster);
    expect(await (await fetch(`${cluster.api.url}/health/ready`)).json()).toMatchObject({
      status: 'ok',
    });
    expect(logs.flatMap(({ mock }) => mock.calls).join()).not.toContain('permission denied');
  });
});
