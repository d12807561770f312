import { join } from 'node:path';
import { defineConfig } from 'vitest/config';
import { fromBuild } from './test/support/from-build.mjs';
import { LONG_LIFE } from './test/support/node-flags.cjs';
import { SlowestFirst } from './test/support/slowest-first.mjs';

/** Chosen with `--mode`. The long ones measure lateness and memory, so their files take turns. */
const SUITES = {
  test: { include: ['{apps,libs,test}/**/*.spec.ts'] },
  faults: { include: ['test/faults/*.ts'], maxWorkers: 1, testTimeout: 600_000 },
  soak: { include: ['test/faults/soak/*.soak.ts'], maxWorkers: 1 },
};

export default defineConfig(({ mode }) => ({
  plugins: [fromBuild()],
  resolve: {
    alias: [{ find: /^#(.+)/, replacement: join(import.meta.dirname, 'libs/$1/index.ts') }],
  },
  oxc: { decorator: { legacy: true, emitDecoratorMetadata: true } },
  test: {
    globals: true,
    globalSetup: 'test/support/set-up-run.cjs',
    setupFiles: 'test/support/set-up-file.ts',
    server: { deps: { external: [/\/dist\/(apps|libs)\//] } },
    // Loading tminus takes longer than most files' tests, so a worker does it once for all its files.
    isolate: false,
    // Many tests wait for other processes, so there is work for more workers than a small machine has cores.
    maxWorkers: 4,
    execArgv: LONG_LIFE,
    sequence: { hooks: 'list', sequencer: SlowestFirst },
    testTimeout: 90_000,
    hookTimeout: 90_000,
    ...SUITES[mode],
  },
}));
