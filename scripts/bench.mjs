// Installs the benchmark's own packages and runs it. Two of the peers need Node 22, so on an older
// Node everything, tminus included, runs on conda-forge's.
import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { findConda, installWithConda, run } from './programs.mjs';
import { root } from './project.mjs';

function recentNode() {
  const [major, minor] = process.versions.node.split('.').map(Number);
  if (major > 22 || (major === 22 && minor >= 18)) return process.execPath;
  const prefix = join(root, 'bench/.node');
  if (!existsSync(prefix) && !findConda()) {
    console.error('The benchmark needs Node 22.18 or later, or conda to install it with');
    process.exit(1);
  }
  if (!existsSync(prefix)) installWithConda(prefix, 'nodejs=22');
  return join(prefix, 'bin/node');
}

if (!existsSync(join(root, 'bench/node_modules'))) {
  run('npm', ['ci', '--prefix', 'bench', '--ignore-scripts', '--loglevel=error']);
}
run('npx', ['tsc', '--project', 'bench']);
run(recentNode(), ['--no-warnings', 'bench/src/main.ts', ...process.argv.slice(2)]);
