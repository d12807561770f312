/** Tells for how long a process has been in touch with others, through no outage and no freeze. */
export class Contact {
  private since = 0;
  private latest = -Infinity;

  /** Notes that it is in touch now, and gives for how long it has been. A longer gap is a break. */
  note(longestGapMs: number, now = performance.now()): number {
    if (now - this.latest > longestGapMs) this.since = now;
    this.latest = now;
    return now - this.since;
  }

  lose(): void {
    this.latest = -Infinity;
  }
}
