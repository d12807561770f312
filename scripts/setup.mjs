// Installs what is missing, saying what it does, and builds. --for-tests adds what the tests need.
import { spawn, spawnSync } from 'node:child_process';
import { once } from 'node:events';
import { existsSync, readFileSync, writeFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import { join } from 'node:path';
import { install, run } from './programs.mjs';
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

/** In a process of its own, so that a new machine gets them while npm is at work. */
async function installTestPrograms() {
  const script = join(root, 'scripts/install-test-programs.mjs');
  const [status] = await once(spawn(process.execPath, [script], { stdio: 'inherit' }), 'exit');
  if (status !== 0) process.exit(1);
}

const testPrograms = forTests ? installTestPrograms() : Promise.resolve();
installPackages();
build();
await testPrograms;
if ((forTests || !process.env.DATABASE_URL) && !hasPostgres()) {
  install('PostgreSQL', { apt: 'postgresql', brew: 'postgresql@17', conda: 'postgresql' });
}
