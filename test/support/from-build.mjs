import { spawnSync } from 'node:child_process';
import { join, relative } from 'node:path';
import { root, TSC } from '../../scripts/project.mjs';

const COMPILED = /^(libs|apps\/(?!console)).*(?<!\.spec)\.ts$/;

/**
 * Gives tests the compiled server in place of its source, and compiles what has changed first.
 * Node loads it in a third of the time that Vitest would take. Watch mode needs the source.
 */
export function fromBuild() {
  let isWatching;
  return {
    name: 'from-build',
    enforce: 'pre',
    configureVitest({ vitest }) {
      isWatching = vitest.config.watch;
      const { status } = spawnSync(process.execPath, [TSC], { cwd: root, stdio: 'inherit' });
      if (status !== 0) throw new Error('The server does not compile');
    },
    async resolveId(id, importer, options) {
      if (isWatching) return null;
      const source = await this.resolve(id, importer, options);
      const path = relative(root, source?.id ?? root);
      return COMPILED.test(path) ? join(root, 'dist', path.replace(/ts$/, 'js')) : source;
    },
  };
}
