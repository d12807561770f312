import { Program, query, useCluster } from './support';

describe('migrations', () => {
  const cluster = useCluster({ empty: true });

  async function schemaDiff() {
    const env = { DATABASE_URL: cluster.databaseUrl };
    const program = new Program(process.execPath, ['scripts/schema-diff.mjs'], { env });
    return { code: await program.exited, sql: program.output };
  }

  it("apply once when two admins start together, and leave the user's schema alone", async () => {
    await query(cluster.databaseUrl, 'CREATE TABLE public._prisma_migrations (id text)');

    await Promise.all([cluster.host('admin'), cluster.host('admin')]);
    await cluster.stopHosted();

    const applied = await cluster.sql('SELECT migration_name FROM tminus._prisma_migrations');
    expect(new Set(applied.map((row) => row.migration_name)).size).toBe(applied.length);
    expect(
      await cluster.sql("SELECT tablename FROM pg_tables WHERE schemaname = 'public'"),
    ).toEqual([{ tablename: '_prisma_migrations' }]);
    expect(await cluster.sql('SELECT key FROM tminus.jobs')).toEqual([{ key: 'clearJobHandler' }]);
  });

  it('give exactly the Prisma schema', async () => {
    expect(await schemaDiff()).toEqual({
      code: 0,
      sql: expect.stringContaining('empty migration'),
    });
  });

  it('are found out when they drift from it', async () => {
    await cluster.sql('ALTER TABLE tminus.jobs ADD COLUMN stray text');
    expect(await schemaDiff()).toEqual({ code: 2, sql: expect.stringContaining('"stray"') });
  });

  it('let a process start on a newer database', async () => {
    await cluster.sql(
      "INSERT INTO tminus._prisma_migrations (id, checksum, migration_name) VALUES ('x', 'x', '29990101000000_future')",
    );
    const worker = await cluster.worker();
    expect(await worker.stop()).toBe(0);
  });

  it('refuse a newer database once a migration is breaking', async () => {
    await cluster.sql("INSERT INTO tminus.breaking_migrations VALUES ('29990101000000_future')");
    const admin = cluster.spawn(['admin']);

    expect(await admin.exited).toBe(1);
    expect(admin.output).toMatch(/^tminus: DATABASE_URL: the database is newer .*future.*\n$/);
  });
});

describe('a DATABASE_URL that cannot be read', () => {
  const cluster = useCluster({ env: { DATABASE_URL: 'postgresql://app:hun#ter2@127.0.0.1/app' } });

  it('stops the start with one line that names it', async () => {
    const admin = cluster.spawn(['admin']);

    expect(await admin.exited).toBe(1);
    expect(admin.output).toMatch(/^tminus: DATABASE_URL: .*percent-encode.*\n$/);
    expect(admin.output).not.toContain('ter2');
  });
});
