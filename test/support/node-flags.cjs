/** For a process that lives for seconds, which gains nothing from optimised WebAssembly or a small heap. */
const SHORT_LIFE = [
  '--liftoff-only',
  '--wasm-lazy-compilation',
  '--wasm-lazy-validation',
  '--single-threaded-gc',
  '--min-semi-space-size=32',
  '--max-semi-space-size=32',
  '--initial-old-space-size=256',
];
const FROM_CACHE = ['--no-flush-bytecode', `--require=${require.resolve('./code-cache.cjs')}`];

/** The long fault suite measures lateness and memory, so its processes run as users' do. */
exports.NODE_FLAGS =
  process.env.FAULTS === 'long' ? [] : [...SHORT_LIFE, '--no-opt', ...FROM_CACHE];
