import { inParallel, using } from './measure.ts';
import { type Servers, sql } from './servers.ts';
import { startTminus } from './subjects/tminus.ts';

const DAY_MS = 86_400_000;

/** Makes the first `$1` of the pending jobs look as if they had run `$2` ago; one in 500 failed. */
const FINISH_JOBS = `
  WITH jobs AS (
    UPDATE tminus.jobs SET state = 'finished', due_at = now() - $2::interval - (1e6 - id) * interval '3 ms',
      finished_at = now() - $2::interval - (1e6 - id) * interval '3 ms' + interval '9 ms'
    WHERE starts_with(key, 'order-') AND substr(key, 7)::integer < $1
    RETURNING run_id, due_at, finished_at
  )
  UPDATE tminus.runs run SET
    state = CASE WHEN id % 500 = 0 THEN 'failed' ELSE 'succeeded' END::tminus.run_state,
    attempt = 1, worker = 'bench', created_at = jobs.due_at - interval '1 hour',
    due_at = jobs.due_at, available_at = jobs.due_at,
    started_at = jobs.due_at + interval '3 ms', finished_at = jobs.finished_at
  FROM jobs WHERE run.id = jobs.run_id`;

/** Databases that rounds start from a copy of. Each is made when it is first asked for. */
export class Templates {
  private readonly servers: Servers;
  private readonly made = new Set<string>();

  constructor(servers: Servers) {
    this.servers = servers;
  }

  /** Keyed jobs, made through the API, that are due from tomorrow on at different instants. */
  pending(count: number): Promise<string> {
    return this.make(`pending_${count}`, () =>
      using(startTminus(this.servers, { workers: 0 }), ({ api }) => {
        const tomorrow = Date.now() + DAY_MS;
        const jobAt = (n: number): object => ({
          handler: 'work',
          key: `order-${n}`,
          payload: { customer: `customer-${(n * 7919) % 1_000_003}@example.com`, total: n % 977 },
          schedule: { at: tomorrow + n * 2000 },
        });
        return inParallel(count / 1000, 4, (batch) => {
          const jobs = Array.from({ length: 1000 }, (_, index) => jobAt(batch * 1000 + index));
          return api.call('POST', '/jobs/bulk', { jobs });
        });
      }),
    );
  }

  /** `total` jobs, of which the oldest `finished` ran `age` ago. */
  async history(total: number, finished: number, age: string): Promise<string> {
    const source = await this.pending(total);
    return this.make(`history_${total}_${finished}_${age.replace(/\W/g, '')}`, async () => {
      const url = await this.servers.fresh(source);
      await sql(url, FINISH_JOBS, [finished, age]);
      // The overview's tallies must take in the runs that were dated back.
      await sql(
        url,
        "DELETE FROM tminus.run_tallies; UPDATE tminus.tally_progress SET tallied_until = 'epoch'",
      );
      await sql(url, 'VACUUM FULL');
    });
  }

  private async make(name: string, fill: () => Promise<void>): Promise<string> {
    if (this.made.has(name)) return name;
    console.log(`  preparing ${name}`);
    await fill();
    await sql(this.servers.urlOf('subject'), 'VACUUM ANALYZE');
    await this.servers.copyDatabase(name, 'subject');
    this.made.add(name);
    return name;
  }
}
