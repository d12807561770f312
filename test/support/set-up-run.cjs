// What all the tests of a run share: a real PostgreSQL, migrated databases to copy, compiled code
// for tminus's processes, and the build's OpenAPI document.
const { spawn } = require('node:child_process');
const { once } = require('node:events');
const { mkdtempSync, rmSync, writeFileSync } = require('node:fs');
const { tmpdir } = require('node:os');
const { join } = require('node:path');
const { createInterface } = require('node:readline');
const { Client } = require('pg');
const { prepareDatabase, startThrowawayPostgres } = require('../../dist/libs/platform/database');
const { zoneDataVersion } = require('../../dist/libs/schedule');
const { NODE_FLAGS } = require('./node-flags.cjs');

/** Otherwise each tminus would go through its rows again and again, as it does after an upgrade. */
const ZONE_RULES_CHANGED_LONG_AGO = `
  INSERT INTO tminus.retiming_progress
  SELECT step, '${zoneDataVersion}', 'epoch', '2199-01-01', 0
  FROM unnest('{jobs,events,articles,calendar-jobs,calendar-events}'::text[]) step`;

/** Otherwise each tminus would search its empty tables for secrets that are not yet encrypted. */
const NOTHING_TO_ENCRYPT = 'DELETE FROM tminus.secret_key_uses';

module.exports = async function setUp() {
  const postgres = await startThrowawayPostgres([
    'max_connections=500',
    // It would visit each of the run's databases every minute, long after their tests have ended.
    'autovacuum=off',
    // Each of some 2,500 connections would load it for itself.
    'shared_preload_libraries=plpgsql',
    // Nothing may depend on the database's zone, so it gets an odd one.
    'timezone=Pacific/Chatham',
  ]);
  const folder = mkdtempSync(join(tmpdir(), 'tminus-test-run-'));
  // Vitest's workers inherit these. The host's zone is an odd one too.
  process.env.TZ = 'America/St_Johns';
  process.env.TEST_POSTGRES_URL = postgres.url;
  process.env.TEST_CODE_CACHE = join(folder, 'code-cache');
  process.env.TEST_OPENAPI_FILE = join(folder, 'openapi.json');

  await Promise.all([
    createTemplate(postgres.url, 'migrated'),
    createTemplate(postgres.url, 'on_test_clock', Date.parse('2027-03-01T00:00:00Z')),
  ]);
  await startOnce(await createDatabase(postgres.url, 'first_start', 'TEMPLATE migrated'));

  return async function tearDown() {
    await postgres.remove();
    rmSync(folder, { recursive: true });
  };
};

async function query(url, text) {
  const client = new Client(url);
  await client.connect();
  await client.query(text).finally(() => client.end());
}

async function createTemplate(serverUrl, name, testClock) {
  const databaseUrl = await createDatabase(serverUrl, name);
  await prepareDatabase({ databaseUrl, testClock });
  await query(databaseUrl, `${ZONE_RULES_CHANGED_LONG_AGO}; ${NOTHING_TO_ENCRYPT}`);
}

async function createDatabase(serverUrl, name, options = '') {
  await query(serverUrl, `CREATE DATABASE ${name} ${options}`);
  return Object.assign(new URL(serverUrl), { pathname: name }).href;
}

/** The process writes the code cache as it exits. */
async function startOnce(DATABASE_URL) {
  const { TEST_CODE_CACHE, TEST_OPENAPI_FILE } = process.env;
  const tminus = spawn(process.execPath, [...NODE_FLAGS, 'dist/apps/cli/src/main.js', 'up'], {
    env: { DATABASE_URL, TEST_CODE_CACHE, TMINUS_PORT: '0', TMINUS_SECRET_KEY: '5e'.repeat(32) },
    stdio: ['ignore', 'pipe', 'inherit'],
  });
  const exited = once(tminus, 'exit');
  for await (const line of createInterface(tminus.stdout)) {
    const [, url] = /listening on (http\S+)/.exec(line) ?? [];
    if (!url) continue;
    writeFileSync(TEST_OPENAPI_FILE, await (await fetch(`${url}/docs-json`)).text());
    tminus.kill();
  }
  const [code] = await exited;
  if (code !== 0) throw new Error('The build in dist/ does not start');
}
