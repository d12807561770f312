import { allOf, idsOf, Prisma, type RunState, type Sql } from '#platform/database';
import { only } from '#platform/runtime';
import { type RunFilter, selectMatches } from './find-runs';

export interface Counted {
  count: number;
  /** It leaves out every run made later. */
  cursor: string | null;
  now: number;
}

const LOCK_JOBS = `
  SELECT FROM tminus.jobs
  WHERE id = ANY (ARRAY(SELECT job_id FROM tminus.runs_view WHERE id = ANY ($1::bigint[])))
  ORDER BY id FOR NO KEY UPDATE`;

export async function countMatches(sql: Sql, filter: RunFilter): Promise<Counted> {
  const { text, values } = Prisma.sql`
    SELECT count(*)::integer, (max(id) + 1)::text AS cursor, tminus.to_ms(tminus.now()) AS now
    FROM (${selectMatches('id', filter)}) run`;
  return only(await sql.query<Counted>(text, values));
}

/** True of a run that is in one of `states` only if it was so at `time` too. */
export function wasAlreadyIn(states: readonly RunState[] | undefined, time: number): Prisma.Sql {
  const then = Prisma.sql`tminus.from_ms(${time}::float8)`;
  const lacks = (state: RunState): boolean => states?.includes(state) === false;
  const isUnchanged = allOf(
    Prisma.sql`NOT EXISTS (SELECT FROM tminus.runs WHERE id = run.id AND retried_at > ${then})`,
    lacks('pending') ? Prisma.sql`run.started_at <= ${then}` : null,
    lacks('running')
      ? Prisma.sql`NOT EXISTS (SELECT FROM tminus.attempts WHERE run_id = run.id AND finished_at > ${then})`
      : null,
  );
  return Prisma.sql`coalesce(run.finished_at <= ${then}, ${isUnchanged})`;
}

/** Locks the jobs of the runs, and gives the ids of those of the runs that then still match. */
export async function lockMatches(
  sql: Sql,
  ids: readonly string[],
  filter: RunFilter,
): Promise<string[]> {
  await sql.query(LOCK_JOBS, [ids]);
  const matches = allOf(Prisma.sql`run.id = ANY (${ids}::bigint[])`, filter.matches);
  return idsOf(sql, selectMatches('id::text', { ...filter, matches }));
}
