import { LRUCache } from 'lru-cache';
import type { ClaimedRun } from '../sql/claim-due-runs';

/**
 * With slots for each target, a queue is crowded once it holds the slots of this many, or a third of
 * its payloads. From then on a target gets one slot, unless it has lately answered in time.
 */
const FULL_TARGETS = 50;
const SLOTS_WHEN_CROWDED = 2000;
const IN_TIME_MS = 5000;
/** Ended attempts whose results may wait to be written, per slot. They are what a crash repeats. */
const UNWRITTEN_PER_SLOT = 4;
const MAX_PAYLOAD_CHARACTERS = 32 * 1024 * 1024;

/** In a flood of quick runs, a worker claims ahead as many as its slots get through in this time. */
const AHEAD_MS = 50;
const FLOOD = 200;
const MOST_AHEAD = 1000;

/** The pool of the runs that have no slots for their target. */
const SHARED = '';

export interface SlotLimits {
  slots: number;
  /** If it is set, each target has this many slots of its own. */
  slotsPerTarget?: number;
}

/** Counts what one worker holds of one queue, and says how much more it may claim. */
export class Slots {
  /** By pool, the runs that are being claimed, wait for a slot or are at work. */
  private readonly busy = new Map<string, number>();
  private readonly atWork = new Map<string, number>();
  /** From the claim until the result is written. */
  private leased = 0;
  /** From the claim until the attempt ends. */
  private payloadCharacters = 0;
  /** Of recent attempts in all pools. */
  private durationMs = AHEAD_MS;
  /** The same for each target that has lately answered in time. */
  private readonly durations = new LRUCache<string, number>({ max: 1000, ttl: 60_000 });

  constructor(private readonly limits: SlotLimits) {}

  get isEmpty(): boolean {
    return this.leased === 0;
  }

  /** Runs in one pool share its slots. */
  poolOf(target: string): string {
    return this.limits.slotsPerTarget === undefined ? SHARED : target;
  }

  /** The most that the next claim may take. Two claims fill the slots, so that they can overlap. */
  claimSize(dueRuns: number): number {
    if (this.payloadCharacters > MAX_PAYLOAD_CHARACTERS) return 0;
    const { slots, slotsPerTarget } = this.limits;
    const capacity = withAhead(slots, this.durationMs, dueRuns);
    const forTargets = slotsPerTarget ? slotsPerTarget * FULL_TARGETS + SLOTS_WHEN_CROWDED : 0;
    const mostLeased = Math.max(capacity * (1 + UNWRITTEN_PER_SLOT), forTargets);
    return Math.min(Math.ceil(capacity / 2), mostLeased - this.leased);
  }

  /** Sets slots aside for up to `wanted` runs of a target, and gives how many. */
  reserve(target: string, wanted: number, dueRuns: number): number {
    const pool = this.poolOf(target);
    const capacity = this.capacityOf(pool, dueRuns);
    const busy = this.busy.get(pool) ?? 0;
    const room = Math.max(0, capacity - busy);
    // While runs are in hand for every slot, a larger claim later costs less than a small one now.
    const canWait = busy > this.slotsOf(pool) && room < Math.min(wanted, capacity / 3);
    const count = canWait ? 0 : Math.min(wanted, room);
    this.occupy(target, count);
    return count;
  }

  /** A negative count gives back what was reserved. */
  occupy(target: string, count: number): void {
    addTo(this.busy, this.poolOf(target), count);
    this.leased += count;
  }

  hold({ target, payload }: ClaimedRun): void {
    this.occupy(target, 1);
    this.payloadCharacters += payload.length;
  }

  /** Takes a slot of the pool for a run, unless that was claimed ahead and none is free yet. */
  tryStart(pool: string): boolean {
    if ((this.atWork.get(pool) ?? 0) >= this.slotsOf(pool)) return false;
    addTo(this.atWork, pool, 1);
    return true;
  }

  /** Without a duration, the run was claimed ahead in vain and never started. */
  end({ target, payload }: ClaimedRun, durationMs?: number): void {
    const pool = this.poolOf(target);
    this.payloadCharacters -= payload.length;
    addTo(this.busy, pool, -1);
    if (durationMs !== undefined) addTo(this.atWork, pool, -1);
    this.durationMs = follow(this.durationMs, durationMs);
    if (pool === SHARED) return;
    if (durationMs === undefined || durationMs >= IN_TIME_MS) this.durations.delete(pool);
    else this.durations.set(pool, follow(this.durations.get(pool), durationMs));
  }

  /** A run's result has been written. */
  letGo(): void {
    this.leased--;
  }

  private slotsOf(pool: string): number {
    const { slots, slotsPerTarget = slots } = this.limits;
    return pool === SHARED ? slots : slotsPerTarget;
  }

  private capacityOf(pool: string, dueRuns: number): number {
    const slots = this.slotsOf(pool);
    const durationMs = pool === SHARED ? this.durationMs : this.durations.get(pool);
    if (durationMs !== undefined) return withAhead(slots, durationMs, dueRuns);
    const isCrowded =
      this.leased >= slots * FULL_TARGETS || this.payloadCharacters > MAX_PAYLOAD_CHARACTERS / 3;
    return isCrowded ? 1 : slots;
  }
}

function withAhead(slots: number, durationMs: number, dueRuns: number): number {
  if (dueRuns < FLOOD) return slots;
  return Math.max(slots, Math.min(MOST_AHEAD, Math.floor((slots * AHEAD_MS) / durationMs)));
}

/** How long attempts take, as far as claiming ahead cares. It rises at once, and falls by degrees. */
function follow(knownMs = AHEAD_MS, latestMs = AHEAD_MS): number {
  return Math.max(Math.min(latestMs, AHEAD_MS), knownMs * 0.95);
}

function addTo(counts: Map<string, number>, pool: string, by: number): void {
  const count = (counts.get(pool) ?? 0) + by;
  if (count === 0) counts.delete(pool);
  else counts.set(pool, count);
}
