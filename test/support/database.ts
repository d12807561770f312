import { createHash, randomBytes, scryptSync } from 'node:crypto';
import { Client, Pool } from 'pg';

export async function query(url: string, text: string, values?: unknown[]) {
  const client = new Client(url);
  await client.connect();
  try {
    return (await client.query(text, values)).rows;
  } finally {
    await client.end();
  }
}

const pools = new Map<string, Pool>();

/** Like `query`, but keeps its connection for a moment: opening one costs more than most statements. */
export async function queryOften(url: string, text: string, values?: unknown[]) {
  if (!pools.has(url)) {
    const pool = new Pool({ connectionString: url, max: 100, idleTimeoutMillis: 1000 });
    pools.set(
      url,
      pool.on('error', () => undefined),
    );
  }
  return (await pools.get(url).query(text, values)).rows;
}

/** An empty database on the server of this test run. */
export async function createDatabase(options = ''): Promise<string> {
  const url = new URL(process.env.TEST_POSTGRES_URL);
  const name = `test_${randomBytes(6).toString('hex')}`;
  await queryOften(url.href, `CREATE DATABASE ${name} ${options}`);
  url.pathname = name;
  return url.href;
}

let copyOptions: Promise<string> | undefined;

/** From version 15 on, PostgreSQL copies through its log unless told otherwise, which takes twice as long. */
export async function copyDatabase(template: 'migrated' | 'on_test_clock'): Promise<string> {
  copyOptions ??= query(process.env.TEST_POSTGRES_URL, 'SHOW server_version_num').then(([row]) =>
    row.server_version_num < 150_000 ? '' : 'STRATEGY FILE_COPY',
  );
  return createDatabase(`TEMPLATE ${template} ${await copyOptions}`);
}

export async function dropDatabase(url: string): Promise<void> {
  const name = new URL(url).pathname.slice(1);
  await queryOften(process.env.TEST_POSTGRES_URL, `DROP DATABASE ${name} WITH (FORCE)`);
}

/**
 * A migrated database with the user `admin`, which saves a first start a third of its work. The
 * password's recipe has low costs, so that logins are quick too.
 */
export async function createInstalledDatabase(password = 'never used'): Promise<string> {
  const url = await copyDatabase('migrated');
  const token = scryptSync(password, 'salt', 32, { N: 4096, r: 8, p: 1 }).toString('hex');
  await query(
    url,
    `INSERT INTO tminus.users (name, role, group_ids, password_recipe, password_hash)
     VALUES ('admin', 'admin', '{}', 'scrypt$4096$8$1$salt', $1)`,
    [createHash('sha256').update(token).digest('hex')],
  );
  return url;
}
