import { Client } from 'pg';
import { Api, eventually, useCluster, withKey } from './support';

const cluster = useCluster({ redis: true });
let first: Api, second: Api;

beforeAll(async () => {
  [first, second] = [await cluster.host('admin'), await cluster.host('admin')];
  await cluster.host('worker');
});

const request = ({ url, key }: Api) =>
  fetch(`${url}/metrics`, { headers: { authorization: `Bearer ${key}` } });

/** The value of each series, by its name and labels less the prefix. */
async function scrape(api = first): Promise<Record<string, number>> {
  const samples = (await (await request(api)).text()).matchAll(/^tminus_(.+) (\S+)$/gm);
  return Object.fromEntries(Array.from(samples, ([, series, value]) => [series, Number(value)]));
}

const shows = (expected: Record<string, number>, api = first) =>
  eventually(async () => expect(await scrape(api)).toMatchObject(expected));

/** Ends runs as a worker would have, each started that many milliseconds late. */
const END_RUNS = `
  INSERT INTO tminus.runs (job_id, group_id, handler, queue, payload, priority, origin, exclusive, state,
    attempt, created_at, due_at, available_at, started_at, finished_at)
  SELECT 0, 1, $1, $1, 'null', 0, 'once', false, 'succeeded',
    1, due, due, due, due + late * interval '1 ms', statement_timestamp()
  FROM unnest($2::integer[]) late, date_trunc('day', now() - interval '1 day') due`;

describe('metrics', () => {
  it('need a key that may read', async () => {
    const callers = [new Api(first.url, ''), await withKey(first, 'worker')];
    const answers = await Promise.all([...callers, await withKey(first, 'viewer')].map(request));

    expect(answers.map(({ status }) => status)).toEqual([401, 403, 200]);
    expect(answers[2].headers.get('content-type')).toContain('text/plain; version=0.0.4');
    expect(await answers[2].text()).toContain('process_resident_memory_bytes');
  });

  it("count a separate worker's runs once, and the same on every admin", async () => {
    expect(await scrape()).toMatchObject({
      'runs_total{handler="work",outcome="failed"}': 0,
      'handler_workers{handler="work"}': 1,
      workers: 1,
      oldest_overdue_seconds: 0,
    });
    const handler = 'work';
    const { items } = await first.post('/jobs/bulk', {
      jobs: [
        { handler, schedule: { delay: '1h' } },
        { handler },
        { handler, payload: { failUntil: 1 }, retry: { delay: '10ms' } },
        { handler, payload: { throws: 'No' }, retry: { attempts: 1 }, group: 'shop' },
        { handler, schedule: { at: Date.now() - 60_000 }, expiresAfter: '1s' },
        { handler, payload: { hang: true } },
      ],
    });
    await first.delete(`/jobs/${items[0].id}`);

    const expected = {
      'runs_total{handler="work",outcome="succeeded"}': 2,
      'runs_total{handler="work",outcome="failed"}': 1,
      'runs_total{handler="work",outcome="missed"}': 1,
      'runs_total{handler="work",outcome="cancelled"}': 1,
      'run_lateness_seconds_count{handler="work"}': 3,
      running_runs: 1,
    };
    await shows(expected);
    expect(await scrape(second)).toMatchObject(expected);
  });

  it('put lateness into cumulative buckets that include their bounds', async () => {
    await cluster.sql(END_RUNS, ['late', [0, 5, 6, 1000, 700_000]]);

    await shows({
      'run_lateness_seconds_bucket{handler="late",le="0.005"}': 2,
      'run_lateness_seconds_bucket{handler="late",le="0.01"}': 3,
      'run_lateness_seconds_bucket{handler="late",le="0.5"}': 3,
      'run_lateness_seconds_bucket{handler="late",le="1"}': 4,
      'run_lateness_seconds_bucket{handler="late",le="600"}': 4,
      'run_lateness_seconds_bucket{handler="late",le="+Inf"}': 5,
      'run_lateness_seconds_sum{handler="late"}': expect.closeTo(701.011, 6),
    });
  });

  it('count a run whose end is committed long after it is dated', async () => {
    const client = new Client(cluster.databaseUrl);
    await client.connect();
    await client.query('BEGIN');
    await client.query(END_RUNS, ['slow', [1]]);
    await client.query('SELECT pg_sleep(3)');
    await client.query('COMMIT').finally(() => client.end());

    await shows({ 'runs_total{handler="slow",outcome="succeeded"}': 1 });
  });

  it('show the backlog and the age of its oldest run, leaving out what is not due', async () => {
    const schedules = [{ at: Date.now() - 600_000 }, undefined, { delay: '1h' }];
    await first.post('/jobs/bulk', {
      jobs: schedules.map((schedule) => ({ handler: 'orphan', schedule })),
    });

    const metrics = await eventually(async () => {
      const scraped = await scrape();
      return scraped['backlog_runs{handler="orphan"}'] === 2 && scraped;
    });

    expect(metrics).toMatchObject({ 'backlog_runs{handler="work"}': 0, backlog_truncated: 0 });
    expect(metrics.oldest_overdue_seconds).toBeGreaterThan(599);
  });

  it("cover only a limited key's groups", async () => {
    const metrics = await scrape(await withKey(first, 'viewer', ['shop']));

    expect(metrics).toMatchObject({
      'runs_total{handler="work",outcome="succeeded"}': 0,
      'runs_total{handler="work",outcome="failed"}': 1,
      oldest_overdue_seconds: 0,
      running_runs: 0,
    });
    expect(Object.keys(metrics).join()).not.toMatch(/orphan|"late"/);
  });
});

describe('readiness', () => {
  const readiness = async () => {
    const answer = await fetch(`${first.url}/health/ready`);
    return [answer.status, (await answer.json()).status, (await scrape()).timers_up];
  };

  it('is degraded, not lost, while Redis is away', async () => {
    await eventually(async () => expect(await readiness()).toEqual([200, 'ok', 1]));
    await cluster.redis.kill();
    await eventually(async () => expect(await readiness()).toEqual([200, 'degraded', 0]));
    await cluster.redis.start();
    await eventually(async () => expect(await readiness()).toEqual([200, 'ok', 1]));
  });
});
