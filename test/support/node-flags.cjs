/** Tests gain nothing from optimised WebAssembly or a small heap, and leave no core idle for a collector. */
const FOR_TESTS = [
  '--liftoff-only',
  '--wasm-lazy-compilation',
  '--wasm-lazy-validation',
  '--single-threaded-gc',
  '--min-semi-space-size=32',
  '--max-semi-space-size=32',
  '--initial-old-space-size=256',
];
/** Each file starts a new tminus, whose closures undo what was optimised for the last one's. */
const LONG_LIFE = [
  ...FOR_TESTS,
  '--use-largepages=silent',
  '--always-sparkplug',
  '--no-flush-bytecode',
  '--no-concurrent-recompilation',
  // Later versions of Node refuse this one.
  ...(process.version.startsWith('v20.') ? ['--interrupt-budget=1500000'] : []),
];
/** A process that lives for seconds gains nothing from optimised JavaScript either. */
const SHORT_LIFE = [...FOR_TESTS, '--no-opt'];
const FROM_CACHE = ['--no-flush-bytecode', `--require=${__dirname}/code-cache.cjs`];
const CHEAP_PASSWORDS = `--require=${__dirname}/cheap-passwords.cjs`;

exports.LONG_LIFE = LONG_LIFE;
exports.SHORT_LIFE = SHORT_LIFE;

/** The long fault suite measures lateness and memory, so its processes run as users' do. */
exports.NODE_FLAGS =
  process.env.FAULTS === 'long' ? [] : [...SHORT_LIFE, ...FROM_CACHE, CHEAP_PASSWORDS];
