// Generates the Prisma client if the schema has changed, and compiles what else has.
import { execFileSync } from 'node:child_process';
import { chmodSync, readFileSync, statSync, writeFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import { join } from 'node:path';
import { changedSince, root, TSC } from './project.mjs';

const require = createRequire(import.meta.url);

/**
 * @param {string} script
 * @param {string[]} args
 * @param {Record<string, string>} env
 */
function runNode(script, args, env = {}) {
  /** @type {import('node:child_process').ExecFileSyncOptions} */
  const options = { cwd: root, stdio: 'inherit', env: { ...process.env, ...env } };
  try {
    execFileSync(process.execPath, [require.resolve(script), ...args], options);
  } catch {
    process.exit(1);
  }
}

if (changedSince('libs/platform/database/generated/client.ts', ['prisma'])) {
  runNode('prisma/build/index.js', ['generate', '--schema', 'prisma', '--no-hints'], {
    // Generating never runs the schema engine, yet the CLI downloads it unless this names a file.
    PRISMA_SCHEMA_ENGINE_BINARY: process.execPath,
    CHECKPOINT_DISABLE: '1',
  });
}
// Prisma loads its query compiler with import(), which fails in a user's plain Jest.
const prismaClass = join(root, 'libs/platform/database/generated/internal/class.ts');
const generated = readFileSync(prismaClass, 'utf8');
if (generated.includes('await import(')) {
  writeFileSync(prismaClass, generated.replaceAll('await import(', 'require('));
}
// `nest build` gives the same files with TypeScript 6, in ten times as long.
runNode(TSC, []);
if (changedSince('dist/types', ['dist/libs'])) runNode('./bundle-types.mjs', []);
await import('./build-client.mjs');

const CONSOLE_SOURCES = [
  'apps/console',
  'libs/sdk/client',
  'libs/platform/json',
  'libs/platform/tracing',
  'package-lock.json',
];
if (!process.env.TMINUS_SKIP_CONSOLE && changedSince('dist/console/index.html', CONSOLE_SOURCES)) {
  const { build } = await import('vite');
  await build({ configFile: join(root, 'apps/console/vite.config.mjs'), logLevel: 'warn' });
}

const command = join(root, 'dist/apps/cli/src/main.js');
chmodSync(command, statSync(command).mode | 0o111);
