import { allOf, idsOf, NEWEST_ROWS, newestMatches, Prisma, type Sql } from '#platform/database';

export interface RunFilter {
  /** Conditions on the alias `run`, which is an open run or one in the history. */
  matches: Prisma.Sql;
  /** Folded for search. */
  terms: readonly string[];
  /** Only runs with a lower id count. */
  cursor: string | undefined;
}

const OPEN_RUNS = Prisma.sql`tminus.runs`;
const WITH_JOBS = Prisma.sql`(
  SELECT run.*, job.search AS job_search FROM tminus.runs run JOIN tminus.jobs job ON job.id = run.job_id
)`;

/** Those with a run below the cursor, the one with the newest such run first. */
const PARTITIONS = `
  SELECT tminus.to_ms(starts_at) AS "startsAt", tminus.to_ms(ends_at) AS "endsAt", newest.id::text AS "newestId",
    max(newest.id) OVER () - newest.id < ${NEWEST_ROWS} AS "isRecent"
  FROM tminus.history_partitions, LATERAL (
    SELECT id FROM tminus.run_history
    WHERE finished_at >= starts_at AND finished_at < ends_at AND ($1::bigint IS NULL OR id < $1::bigint)
    ORDER BY id DESC LIMIT 1
  ) newest
  ORDER BY newest.id DESC`;

interface Partition {
  startsAt: number;
  endsAt: number;
  newestId: string;
  /** It has some of the newest runs below the cursor. */
  isRecent: boolean;
}

interface PartitionFilter extends Pick<Partition, 'isRecent'>, Pick<RunFilter, 'terms'> {
  /** Every condition but the terms. */
  isWanted: Prisma.Sql;
}

/** Words that this many runs of a partition have are common in it. */
const COMMON = 500;

/** The index finds the texts that have every word. `strpos` keeps a term's words together. */
function hasTerms(column: string, terms: readonly string[]): Prisma.Sql | undefined {
  if (terms.length === 0) return undefined;
  const text = Prisma.raw(column);
  return allOf(
    ...terms.map((term) => Prisma.sql`strpos(${text}, ${term}) > 0`),
    Prisma.sql`tminus.words_of(${text}) @> tminus.words_of(${terms.join(' ')})`,
  );
}

/** A query for `columns` of all the runs that match, whatever the cursor. Each is in it once. */
export function selectMatches(columns: string, { matches, terms }: RunFilter): Prisma.Sql {
  const list = Prisma.raw(columns);
  const ownOrJobs = 'coalesce(run.search, (SELECT search FROM tminus.jobs WHERE id = run.job_id))';
  return Prisma.sql`
    SELECT ${list} FROM tminus.runs run WHERE ${allOf(matches, hasTerms(ownOrJobs, terms))}
    UNION ALL
    SELECT ${list} FROM tminus.run_history run WHERE ${allOf(matches, hasTerms('run.search', terms))}`;
}

function newest(ids: string[], take: number): string[] {
  return ids.sort((a, b) => Number(BigInt(b) - BigInt(a))).slice(0, take);
}

async function findOpen(sql: Sql, filter: RunFilter, take: number): Promise<string[]> {
  const { matches, terms, cursor } = filter;
  const among = (table: Prisma.Sql, ...conditions: (Prisma.Sql | undefined)[]): Promise<string[]> =>
    newestMatches(
      sql,
      { table, alias: 'run', matches: allOf(matches, ...conditions), cursor },
      take,
    );

  const ids = await among(OPEN_RUNS, hasTerms('run.search', terms));
  if (terms.length === 0) return ids;
  const byJob = hasTerms('run.job_search', terms);
  return newest([...ids, ...(await among(WITH_JOBS, Prisma.sql`run.search IS NULL`, byJob))], take);
}

/**
 * PostgreSQL cannot tell how many runs have several words together, and a wrong guess reads the whole
 * partition. So the plan is chosen here. Walking a partition's newest runs suits common words, but a
 * rare one must not pay for that in each: older partitions first ask their index which kind it is.
 */
async function findInPartition(
  sql: Sql,
  { isWanted, terms, isRecent }: PartitionFilter,
  take: number,
): Promise<string[]> {
  const table = Prisma.sql`(SELECT id, search FROM tminus.run_history run WHERE ${isWanted})`;
  const ids = Prisma.sql`SELECT id::text FROM ${table} run`;
  const matches = hasTerms('run.search', terms);
  if (!matches) return idsOf(sql, Prisma.sql`${ids} ORDER BY run.id DESC LIMIT ${take}`);

  if (!isRecent) {
    const some = await idsOf(sql, Prisma.sql`${ids} WHERE ${matches} LIMIT ${COMMON}`);
    if (some.length < COMMON) return some;
  }
  return newestMatches(sql, { table, alias: 'run', matches }, take);
}

/**
 * The ids of the `take` newest runs that match. It needs a snapshot, or could miss a run that moves.
 *
 * Each partition has a statement of its own, so that PostgreSQL chooses an index by what that one
 * holds, and so that those whose runs are all too old for the page are never read.
 */
export async function findRuns(sql: Sql, filter: RunFilter, take: number): Promise<string[]> {
  const { matches, terms, cursor } = filter;
  let ids = await findOpen(sql, filter, take);
  const partitions = await sql.query<Partition>(PARTITIONS, [cursor ?? null]);
  for (const { startsAt, endsAt, newestId, isRecent } of partitions) {
    const oldest = ids[take - 1];
    if (oldest && BigInt(oldest) > BigInt(newestId)) break;
    const isWanted = allOf(
      Prisma.sql`finished_at >= tminus.from_ms(${startsAt})`,
      Prisma.sql`finished_at < tminus.from_ms(${endsAt})`,
      cursor && Prisma.sql`id < ${cursor}::bigint`,
      oldest && Prisma.sql`id > ${oldest}::bigint`,
      matches,
    );
    const found = await findInPartition(sql, { isWanted, terms, isRecent }, take);
    ids = newest([...ids, ...found], take);
  }
  return ids;
}
