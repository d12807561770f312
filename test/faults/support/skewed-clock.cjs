// Preloaded into a process to give it a host clock that is wrong by TEST_CLOCK_SKEW_MS.
const skew = Number(process.env.TEST_CLOCK_SKEW_MS);
const trueNow = Date.now;

Date.now = () => trueNow() + skew;
globalThis.Date = new Proxy(Date, {
  construct: (target, args, newTarget) =>
    Reflect.construct(target, args.length === 0 ? [Date.now()] : args, newTarget),
});
