/** For a process that lives for seconds, which gains nothing from optimised code or a small heap. */
const SHORT_LIFE = [
  '--liftoff-only',
  '--wasm-lazy-compilation',
  '--wasm-lazy-validation',
  '--no-opt',
  '--single-threaded-gc',
  '--min-semi-space-size=32',
  '--max-semi-space-size=32',
  '--initial-old-space-size=256',
];
const FROM_CACHE = ['--no-flush-bytecode', `--require=${require.resolve('./code-cache.cjs')}`];

exports.SHORT_LIFE = SHORT_LIFE;

/** The long fault suite measures lateness and memory, so its processes run as users' do. */
exports.NODE_FLAGS = process.env.FAULTS === 'long' ? [] : [...SHORT_LIFE, ...FROM_CACHE];
