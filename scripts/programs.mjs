import { spawnSync } from 'node:child_process';
import { existsSync } from 'node:fs';
import { delimiter, join } from 'node:path';
import { root } from './project.mjs';

const isRoot = process.getuid?.() === 0;
/** PostgreSQL does not run as root, so root's copy must be where another account can read it. */
const condaPrefix = isRoot ? '/opt/tminus-tools' : join(root, '.tools');

/** @param {string} name */
export function findProgram(name) {
  const folders = [
    ...(process.env.PATH ?? '').split(delimiter),
    '/usr/sbin',
    join(condaPrefix, 'bin'),
  ];
  return folders.map((folder) => join(folder, name)).find((path) => existsSync(path));
}

/**
 * @param {string} command
 * @param {string[]} args
 */
export function run(command, args) {
  console.log(`tminus setup: ${command} ${args.join(' ')}`);
  const { status } = spawnSync(command, args, { cwd: root, stdio: 'inherit' });
  if (status !== 0) process.exit(status ?? 1);
}

/** @param {string[]} args */
function runApt(...args) {
  const apt = ['DEBIAN_FRONTEND=noninteractive', 'apt-get', '-qq', ...args];
  if (isRoot) run('env', apt);
  else run('sudo', ['env', ...apt]);
}

let isAptUpdated = false;

/** @param {string} name */
function installWithApt(name) {
  if (!isAptUpdated) runApt('update');
  isAptUpdated = true;
  runApt('install', '--yes', '--no-install-recommends', ...name.split(' '));
}

export function findConda() {
  return ['micromamba', 'mamba', 'conda'].find(findProgram);
}

/**
 * @param {string} prefix
 * @param {string} name
 */
export function installWithConda(prefix, name) {
  const verb = existsSync(prefix) ? 'install' : 'create';
  const source = ['--override-channels', '--channel', 'conda-forge'];
  run(findConda() ?? 'conda', [verb, '--yes', '--quiet', '--prefix', prefix, ...source, name]);
}

/**
 * Uses the first package manager that works here, and asks for a password only if none other does.
 * @param {string} title
 * @param {{ apt: string, brew: string, conda?: string }} packages
 */
export function install(title, { apt, brew, conda }, { isOptional = false } = {}) {
  console.log(`tminus setup: ${title} is not installed`);
  const hasApt = findProgram('apt-get');

  if (hasApt && isRoot) {
    installWithApt(apt);
  } else if (findProgram('brew')) {
    run('brew', ['install', ...brew.split(' ')]);
  } else if (conda && findConda()) {
    installWithConda(condaPrefix, conda);
  } else if (hasApt && findProgram('sudo')) {
    installWithApt(apt);
  } else {
    console.error(`tminus setup: found no way to install ${title}; please install it yourself`);
    if (!isOptional) process.exit(1);
  }
}
