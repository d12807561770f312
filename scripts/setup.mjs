// Installs what is missing, saying what it does, and builds. --for-tests adds what the tests need.
import { spawnSync } from 'node:child_process';
import { existsSync, readFileSync, writeFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import { join } from 'node:path';
import { findBrowser } from './find-browser.cjs';
import { findProgram, install, run } from './programs.mjs';
import { root } from './project.mjs';

const forTests = process.argv.includes('--for-tests');
const [major, minor] = process.versions.node.split('.').map(Number);
if (major < 20 || (major === 20 && minor < 19)) {
  console.error(`tminus needs Node 20.19 or later; this is ${process.version}`);
  process.exit(1);
}

/** node_modules keeps a copy of the lock file that it was installed from. */
function installPackages() {
  const lock = readFileSync(join(root, 'package-lock.json'), 'utf8');
  const stamp = join(root, 'node_modules/.tminus-lock.json');
  if (existsSync(stamp) && readFileSync(stamp, 'utf8') === lock) return;
  const quietly = ['--prefer-offline', '--no-audit', '--no-fund', '--loglevel=error'];
  run('npm', ['ci', '--include=dev', '--ignore-scripts', ...quietly]);
  writeFileSync(stamp, lock);
}

function build() {
  const { status } = spawnSync('npm', ['run', '--silent', 'build'], {
    cwd: root,
    stdio: 'inherit',
  });
  if (status !== 0) process.exit(1);
}

function hasPostgres() {
  const { findPrograms } = createRequire(import.meta.url)(
    '../dist/libs/platform/database/private-server/programs.js',
  );
  try {
    return Boolean(findPrograms());
  } catch {
    return false;
  }
}

installPackages();
build();
if ((forTests || !process.env.DATABASE_URL) && !hasPostgres()) {
  install('PostgreSQL', { apt: 'postgresql', brew: 'postgresql@17', conda: 'postgresql' });
}
if (forTests && !findProgram('redis-server')) {
  install('Redis', { apt: 'redis-server', brew: 'redis', conda: 'redis-server' });
}
if (forTests && !findProgram('openssl')) {
  install('OpenSSL', { apt: 'openssl', brew: 'openssl', conda: 'openssl' });
}
if (forTests && !findProgram('python3')) {
  // Without it only the test of the Python worker fails.
  install('Python', { apt: 'python3', brew: 'python', conda: 'python' }, { isOptional: true });
}
if (forTests && !findProgram('pgbouncer')) {
  // conda-forge has none. Without it only the tests of poolers fail.
  install('PgBouncer', { apt: 'pgbouncer', brew: 'pgbouncer' }, { isOptional: true });
}
if (forTests && !findProgram('nginx')) {
  // Without it only the tests behind a proxy fail.
  install('nginx', { apt: 'nginx-light', brew: 'nginx', conda: 'nginx' }, { isOptional: true });
}
if (forTests && !findBrowser()) {
  // Without it the console's tests fail, and say why, but all the others can still run.
  install(
    'Chromium',
    { apt: 'chromium-headless-shell', brew: '--cask google-chrome' },
    { isOptional: true },
  );
}
