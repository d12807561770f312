import { Client } from 'pg';
import { Database, prepareDatabase } from '#platform/database';
import { Settings } from '#platform/settings';
import { claimDueRuns } from '../libs/engine/sql/claim-due-runs';
import { findDueLines } from '../libs/engine/sql/find-due-lines';
import { parkRuns } from '../libs/engine/sql/serial-turns';
import { createDatabase } from './support';

const LATER_RUNS = `
  INSERT INTO tminus.runs (job_id, group_id, handler, queue, payload, priority, origin, exclusive, due_at, available_at)
  SELECT n, 1, 'work', 'work', 'null', n % 1000, 'once', false, due, due
  FROM generate_series(0, 20000) n, LATERAL (SELECT now() + (n - 0.5) * interval '1 hour') later (due)`;

const LEASE = { token: crypto.randomUUID(), leaseMs: 1000 };

let database: Database;

beforeAll(async () => {
  const { url } = await prepareDatabase(new Settings({ DATABASE_URL: await createDatabase() }));
  database = new Database(url, 'test');
  await database.query(LATER_RUNS);
});
afterAll(() => database.onApplicationShutdown());

/** Runs the statement that `work` makes on the firing path's connections, and gives the pages read by index. */
async function scansOf(work: (sql) => Promise<unknown>) {
  const scans = [];
  const collect = (node) => {
    if (
      node['Relation Name'] === 'runs' &&
      node['Node Type'].includes('Scan') &&
      node['Actual Loops'] > 0
    ) {
      scans.push({
        index: node['Index Name'],
        pages: node['Shared Hit Blocks'] + node['Shared Read Blocks'],
      });
    }
    node.Plans?.forEach(collect);
  };
  const query = async (text: string, values) => {
    const [row] = await database.firing.query(
      `EXPLAIN (ANALYZE, BUFFERS, FORMAT JSON) ${text}`,
      values,
    );
    collect(row['QUERY PLAN'][0].Plan);
    return [{ admission: {} }];
  };
  await work({ query });
  return Object.fromEntries(scans.map(({ index, pages }) => [index, pages]));
}

it('finds what is due through its index, whatever waits for later', async () => {
  const scans = await scansOf((sql) => findDueLines(sql, ['work'], 0));

  expect(Object.keys(scans)).toEqual(['runs_by_time']);
  expect(scans.runs_by_time).toBeLessThan(10);
});

it('claims through its index', async () => {
  const lines = await findDueLines(database.firing, ['work'], 0);

  const scans = await scansOf((sql) =>
    claimDueRuns(sql, { queue: 'work', lines, worker: 'test' }, LEASE),
  );

  expect(Object.keys(scans).sort()).toEqual(['runs_pkey', 'runs_to_claim']);
  expect(scans.runs_to_claim).toBeLessThan(10);
});

it('reads none of the runs that are parked behind a serial key', async () => {
  await database.query(`
    INSERT INTO tminus.runs (job_id, group_id, handler, queue, payload, priority, origin, exclusive, due_at, available_at, serial_key)
    SELECT n, 1, 'serial', 'serial', 'null', 0, 'once', false, due, due, 'one'
    FROM generate_series(1, 3000) n, LATERAL (SELECT now() - interval '1 minute') earlier (due)`);
  await parkRuns(database.firing, 3000);

  const lines = await findDueLines(database.firing, ['serial'], 0);
  const claim = { queue: 'serial', lines: [{ ...lines[0], count: 100 }], worker: 'test' };
  await database.query('VACUUM (INDEX_CLEANUP ON) tminus.runs');
  const scans = await scansOf((sql) => claimDueRuns(sql, claim, LEASE));

  expect(lines).toMatchObject([{ count: 1 }]);
  expect(scans.runs_to_claim).toBeLessThan(200);
});

it('counts for a limit without reading what an old snapshot keeps', async () => {
  const [backup, worker] = [1, 2].map(() => new Client(database.connectionConfig.connectionString));
  await Promise.all([backup.connect(), worker.connect()]);
  await backup.query('BEGIN ISOLATION LEVEL REPEATABLE READ; SELECT 1');
  await worker.query(`
    SET enable_seqscan = off; SET enable_bitmapscan = off;
    INSERT INTO tminus.limits (scope, name, concurrency, rate_count, rate_period, rate_period_ms)
    VALUES ('handler', 'busy', 10, 100, '1h', 3600000);
    INSERT INTO tminus.runs (job_id, group_id, handler, queue, payload, priority, origin, exclusive, due_at,
      available_at, started_at, state, attempt, worker, lease_token, lease_expires_at)
    SELECT n, 1, 'busy', 'busy', 'null', 0, 'once', false, long_ago, long_ago, long_ago, 'running', 1, 'test',
      gen_random_uuid(), long_ago + n * interval '1 s'
    FROM generate_series(1, 2003) n, LATERAL (SELECT now() - interval '1 day') earlier (long_ago);
    INSERT INTO tminus.limit_starts (scope, name, group_id, at, count)
    SELECT 'handler', 'busy', 0, now() - (n - 1) * interval '1 day', 1 FROM generate_series(1, 2000) n;
    DELETE FROM tminus.limit_starts WHERE at < now();
    DELETE FROM tminus.runs WHERE queue = 'busy' AND job_id <= 2000`);
  const entriesRead = async () => {
    const { rows } = await worker.query(`
      SELECT sum(pg_stat_get_xact_tuples_returned(name::regclass))::integer
      FROM unnest(ARRAY['tminus.runs_leased', 'tminus.limit_starts_by_time']) name`);
    return rows[0].sum;
  };
  const admit = async () => {
    const before = await entriesRead();
    const { rows } = await worker.query(
      "SELECT * FROM tminus.admit('busy', '{1}', '{\"\"}', '{50}')",
    );
    return { allowed: rows[0].allowed, read: (await entriesRead()) - before };
  };

  await worker.query('BEGIN');
  const [first, second] = [await admit(), await admit()];
  await Promise.all([backup.end(), worker.end()]);

  // The three runs that are left still count, though their leases ran out long ago.
  expect([first.allowed, second.allowed]).toEqual([[7], [7]]);
  expect(first.read).toBeGreaterThan(2000);
  expect(second.read).toBeLessThan(20);
});
