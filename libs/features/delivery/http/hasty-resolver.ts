import { withDeadline } from '#platform/runtime';

const PERIOD_MS = 10_000;
const PATIENCE_PER_PERIOD_MS = 2000;
const PATIENCE_PER_NAME_MS = 1000;

/**
 * Resolves names for checks at creation, which may come a thousand to a transaction. In each period
 * it asks once for a name, and waits only so long in all. A name that it gives no addresses for is
 * still judged when a connection is made.
 */
export class HastyResolver {
  private lookUps = new Map<string, Promise<string[]>>();
  private patienceMs = 0;
  private periodEnd = 0;

  constructor(private readonly resolve: (host: string) => Promise<string[]>) {}

  addressesOf(host: string): Promise<string[]> {
    if (/(^|\.)localhost\.?$/.test(host)) return Promise.resolve(['127.0.0.1', '::1']);
    if (performance.now() >= this.periodEnd) {
      this.lookUps = new Map();
      this.patienceMs = PATIENCE_PER_PERIOD_MS;
      this.periodEnd = performance.now() + PERIOD_MS;
    }
    if (!this.lookUps.has(host) && this.patienceMs > 0) this.lookUps.set(host, this.ask(host));
    return this.lookUps.get(host) ?? Promise.resolve([]);
  }

  private async ask(host: string): Promise<string[]> {
    const began = performance.now();
    const lookUp = withDeadline(this.resolve(host), PATIENCE_PER_NAME_MS, 'Resolving');
    const addresses = await lookUp.catch(() => []);
    this.patienceMs -= performance.now() - began;
    return addresses;
  }
}
