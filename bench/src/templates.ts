/** Large databases that rounds start from. The product makes a sample, and SQL multiplies it. */
import { archived } from './archive.ts';
import { fingerprint } from './fingerprint.ts';
import { using } from './measure.ts';
import { multiply, SAMPLE_SIZE } from './multiply.ts';
import { scaled } from './options.ts';
import { orderNumber, orderOf } from './payloads.ts';
import { type Servers, sql } from './servers.ts';
import { startTminus, type Tminus } from './subjects/tminus.ts';
import { DAY_MS, HOUR_MS, inParallel } from './timing.ts';

/** A kept database serves while the schema is the same, and none of its jobs can be due yet. */
const VERSION = `${fingerprint('prisma/migrations/*/*.sql')}_${Math.floor(Date.now() / DAY_MS)}`;

const NOW = Date.now();
export const MIDNIGHT = NOW - (NOW % DAY_MS);
export const LAST_HOUR = { from: NOW - (NOW % HOUR_MS) - HOUR_MS, spanMs: HOUR_MS };

interface Ended {
  count: number;
  from: number;
  spanMs: number;
  /** As after the cleaner: only the runs are left. Every tenth is an event's reminder. */
  areJobsPurged?: boolean;
}

/** Orders are numbered from 0, and those that have ended come first. Counts are already scaled. */
export interface Template {
  name: string;
  pending: number;
  ended: Ended;
  /** Rounds use it as it is, and add a few thousand rows to it. */
  isTooLargeToCopy: boolean;
  /** In place of whole orders. */
  hasTinyPayloads?: boolean;
}

/** `pending` keyed jobs are due from tomorrow on, at different instants. Counts are at full scale. */
export function template(label: string, pending: number, ended?: Ended): Template {
  const sized = (count: number): number => (count ? scaled(count / SAMPLE_SIZE) * SAMPLE_SIZE : 0);
  const endedCount = ended?.count ?? 0;
  return {
    name: `${label}_${sized(pending) + sized(endedCount)}_${VERSION}`,
    pending: sized(pending),
    ended: { ...LAST_HOUR, ...ended, count: sized(endedCount) },
    isTooLargeToCopy: pending > 1_000_000 || (ended?.areJobsPurged ?? false),
  };
}

export const MILLION_PENDING = template('pending', 1_000_000);

export const MILLION_TINY_PENDING = { ...template('tiny', 1_000_000), hasTinyPayloads: true };

export const HISTORY_FROM = MIDNIGHT - 25 * DAY_MS;

/** Runs of the last 25 days, whose jobs have been purged. */
export function historyOf(count: number): Template {
  return template('history', 0, {
    count,
    from: HISTORY_FROM,
    spanMs: 25 * DAY_MS,
    areJobsPurged: true,
  });
}

/** Order `n` ran at `$2 + n * $3` ms, for each `n` below `$1`. One in 500 failed. */
const END_SAMPLE = String.raw`
  WITH dated AS (
    SELECT id, run_id, tminus.from_ms($2::float8 + n * $3::float8) AS at, (id % 40) * interval '1 ms' AS late
    FROM (SELECT *, substring(key FROM '\d{8}')::integer - ${orderNumber(0)} AS n FROM tminus.jobs) job
    WHERE n < $1
  ), jobs AS (
    UPDATE tminus.jobs job SET state = 'finished', due_at = at, finished_at = at + late
    FROM dated WHERE job.id = dated.id
  )
  UPDATE tminus.runs run SET
    state = CASE WHEN run.id % 500 = 0 THEN 'failed' ELSE 'succeeded' END::tminus.run_state,
    attempt = 1, worker = 'bench', created_at = at - interval '1 hour',
    due_at = at, available_at = at, started_at = at + late, finished_at = at + late
  FROM dated WHERE run.id = dated.run_id`;

const PENDING_STEP_MS = 2000;

async function createSample(
  { client }: Tminus,
  first: number,
  count: number,
  { withEvents = false, isTiny = false },
): Promise<void> {
  if (count === 0) return;
  const numbers = Array.from(
    { length: SAMPLE_SIZE },
    (_, index) => first + (index * count) / SAMPLE_SIZE,
  );
  const dueOf = (n: number): number => NOW + DAY_MS + (n - first) * PENDING_STEP_MS;
  const events = numbers.filter((_, index) => withEvents && index % 10 === 5);
  // The index, not the order number, chooses the words, so that they vary at every size.
  const payloadOf = (n: number): unknown => {
    if (isTiny) return { customer: `customer-${orderNumber(n)}@example.com`, total: n % 977 };
    const index = numbers.indexOf(n);
    const text = JSON.stringify(orderOf(index));
    return JSON.parse(text.replaceAll(`${orderNumber(index)}`, `${orderNumber(n)}`));
  };
  await client.jobs.createMany(
    numbers
      .filter((n) => !events.includes(n))
      .map((n) => ({
        handler: 'work',
        key: `order-${orderNumber(n)}`,
        payload: payloadOf(n),
        schedule: { at: dueOf(n) },
      })),
  );
  await inParallel(events.length, 4, (index) => {
    const n = events[index] ?? 0;
    return client.events.put(`visit-${orderNumber(n)}`, {
      startTime: dueOf(n),
      reminders: [{ before: '15m', handler: 'other', payload: payloadOf(n) }],
    });
  });
}

export async function prepare(servers: Servers, wanted: Template): Promise<void> {
  const { name, pending, ended, hasTinyPayloads: isTiny } = wanted;
  if (await servers.has(name)) return;
  console.log(`  preparing ${name}`);
  const url = servers.urlOf('subject');
  const endedStepMs = ended.spanMs / (ended.count || 1);

  await using(startTminus(servers, { workers: 0 }), async (tminus) => {
    await createSample(tminus, 0, ended.count, { withEvents: ended.areJobsPurged, isTiny });
    await createSample(tminus, ended.count, pending, { isTiny });
    await sql(url, END_SAMPLE, [ended.count, ended.from, endedStepMs]);
    // The admin files the runs that were dated back, and so makes the partitions for their copies.
    await archived(url);
  });
  if (ended.areJobsPurged) {
    await sql(url, "DELETE FROM tminus.events; DELETE FROM tminus.jobs WHERE state = 'finished'");
  }
  await multiply(url, [
    { times: ended.count / SAMPLE_SIZE, stepMs: endedStepMs, where: 'finished_at IS NOT NULL' },
    { times: pending / SAMPLE_SIZE, stepMs: PENDING_STEP_MS, where: 'finished_at IS NULL' },
  ]);
  await sql(url, 'VACUUM ANALYZE');
  await servers.keepAs(name);
}
