import { createHash } from 'node:crypto';

/** "Runs in this lane can be claimed from this instant." It names no run, so it cannot go stale. */
export interface WakeUp {
  lane: string;
  at: number;
}

/**
 * BullMQ delivers a wake-up this long before its instant, and the process that receives it waits
 * out the rest by the database's clock. That hides BullMQ's own delay, even at Redis's default `hz`.
 */
export const LEAD_MS = 250;

export function keyOf({ lane, at }: WakeUp): string {
  return `${at} ${lane}`;
}

export function distinct(wakeUps: Iterable<WakeUp>): WakeUp[] {
  const byKey = new Map<string, WakeUp>();
  for (const { lane, at } of wakeUps) byKey.set(keyOf({ lane, at }), { lane, at });
  return [...byKey.values()];
}

/** A lane's name may hold a colon, which a BullMQ id may not. */
export function delayedJobId({ lane, at }: WakeUp): string {
  return `${createHash('sha1').update(lane).digest('hex').slice(0, 12)}-${at}`;
}
