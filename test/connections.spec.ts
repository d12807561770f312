import { execFileSync } from 'node:child_process';
import { chmodSync, mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { prepareDatabase } from '#platform/database';
import { Settings } from '#platform/settings';
import { createDatabase, query, useCluster } from './support';
import { startPgBouncer } from './support/pgbouncer';
import { expectTimersToWork } from './support/timers';

const prepare = (DATABASE_URL: string) => prepareDatabase(new Settings({ DATABASE_URL }));

const poolers = [];
async function pooler(...settings: string[]) {
  poolers.push(await startPgBouncer(...settings));
  return poolers.at(-1);
}
afterAll(() => Promise.all(poolers.map((each) => each.close())));

describe('without Redis, the timers work', () => {
  const cluster = useCluster({ empty: true });

  it('through PgBouncer in session mode', async () => {
    const DATABASE_URL = (await pooler('pool_mode = session')).urlFor(cluster.databaseUrl);
    const tminus = await cluster.up({ DATABASE_URL });
    await expectTimersToWork(cluster);
    expect(tminus.output).not.toContain('Timers are away');
    expect(await tminus.stop()).toBe(0);
  });

  it('with options in DATABASE_URL, on a database in SQL_ASCII', async () => {
    cluster.databaseUrl = await createDatabase("ENCODING 'SQL_ASCII' TEMPLATE template0");
    await cluster.host('up', {
      DATABASE_URL: `${cluster.databaseUrl}&options=-c%20search_path%3Dapp`,
    });
    await expectTimersToWork(cluster);
  });
});

it.each([
  ['pool_mode = transaction'],
  ['pool_mode = transaction\nserver_round_robin = 1'],
  ['pool_mode = statement'],
])('refuses PgBouncer with %j before it changes anything', async (settings) => {
  const direct = await createDatabase();
  const url = (await pooler(settings)).urlFor(direct);
  await Promise.all([1, 2].map(() => query(url, 'SELECT pg_sleep(0.1)')));

  await expect(prepare(url)).rejects.toThrow(/transaction mode.*pool_mode = session/);
  expect(await query(direct, "SELECT FROM pg_namespace WHERE nspname = 'tminus'")).toEqual([]);
});

it('refuses a database that cannot hold UTF-8', async () => {
  const url = await createDatabase("ENCODING 'LATIN1' TEMPLATE template0");
  await expect(prepare(url)).rejects.toThrow(/encoding is LATIN1.*UTF8/);
});

describe('sslmode', () => {
  const folder = mkdtempSync(join(tmpdir(), 'tminus-tls-'));
  const urls: Record<string, string> = {};

  function certificate(name: string, subjectAltName: string) {
    const [key, cert] = [join(folder, `${name}.key`), join(folder, `${name}.crt`)];
    const request = 'req -x509 -nodes -newkey ec -pkeyopt ec_paramgen_curve:P-256'.split(' ');
    const names = ['-subj', `/CN=${name}`, '-addext', `subjectAltName=${subjectAltName}`];
    execFileSync('openssl', [...request, ...names, '-keyout', key, '-out', cert], {
      stdio: 'ignore',
    });
    chmodSync(key, 0o644);
    return [`client_tls_key_file = ${key}`, `client_tls_cert_file = ${cert}`];
  }

  beforeAll(async () => {
    chmodSync(folder, 0o755);
    const direct = await createDatabase();
    const onlyTls = 'client_tls_sslmode = require';
    const servers = {
      plain: await pooler(),
      tls: await pooler(onlyTls, ...certificate('tls', 'IP:127.0.0.1')),
      misnamed: await pooler(onlyTls, ...certificate('misnamed', 'DNS:other.test')),
    };
    for (const [name, server] of Object.entries(servers)) urls[name] = server.urlFor(direct);
  });
  afterAll(() => rmSync(folder, { recursive: true }));

  const prepareWith = (server: string, parameters: string) =>
    prepare(`${urls[server]}?${parameters.replace(/\w+\.crt/, (file) => join(folder, file))}`);

  it.each([
    ['plain', ''],
    ['plain', 'sslmode='],
    ['plain', 'sslmode=prefer'],
    ['plain', 'sslmode=allow'],
    ['tls', ''],
    ['tls', 'sslmode=allow'],
    ['tls', 'sslmode=prefer'],
    ['tls', 'sslmode=require'],
    ['tls', 'sslmode=no-verify'],
    ['tls', 'sslmode=verify-full&sslrootcert=tls.crt'],
    ['misnamed', 'sslmode=verify-ca&sslrootcert=misnamed.crt'],
  ])('connects to a %s server with %j', async (server, parameters) => {
    const { url } = await prepareWith(server, parameters);
    expect(await query(url, 'SELECT 1 AS one')).toEqual([{ one: 1 }]);
  });

  it.each([
    ['plain', 'sslmode=require', /does not support SSL/],
    ['plain', 'sslmode=required', /must be one of/],
    ['tls', 'sslmode=disable', /SSL required/],
    ['tls', 'sslmode=verify-full', /self.signed/],
    ['tls', 'sslrootcert=system', /self.signed/],
    ['tls', 'sslmode=verify-ca', /needs sslrootcert/],
    ['tls', 'sslmode=require&sslrootcert=misnamed.crt', /self.signed/],
    ['misnamed', 'sslmode=verify-full&sslrootcert=misnamed.crt', /does not match/],
  ])('refuses a %s server with %j', async (server, parameters, message) => {
    await expect(prepareWith(server, parameters)).rejects.toThrow(message);
  });

  it('is ignored on a Unix socket', async () => {
    const { applied } = await prepare(`${await createDatabase()}&sslmode=require`);
    expect(applied).not.toEqual([]);
  });
});
