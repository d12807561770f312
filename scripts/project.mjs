import { readdirSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';

export const root = fileURLToPath(new URL('..', import.meta.url));

/** TypeScript 7, which is native. ESLint, Nest's CLI and the bundler of types still need 6. */
export const TSC = join(root, 'node_modules/@typescript/native/bin/tsc');

/**
 * @param {string} path
 * @returns {number}
 */
function lastChange(path) {
  const stats = statSync(path, { throwIfNoEntry: false });
  if (!stats?.isDirectory()) return stats?.mtimeMs ?? 0;
  return Math.max(0, ...readdirSync(path).map((name) => lastChange(join(path, name))));
}

/**
 * Whether `product` is missing, or older than any file in `sources`. Paths start at the root.
 * @param {string} product
 * @param {string[]} sources
 */
export function changedSince(product, sources) {
  const made = lastChange(join(root, product));
  return sources.some((source) => lastChange(join(root, source)) > made);
}
