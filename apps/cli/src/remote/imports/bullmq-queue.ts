/**
 * A BullMQ queue, read from Redis itself. BullMQ's own getters would round large numbers in a job's
 * data, refuse version 5's repeatable jobs, and delete schedulers that they cannot read.
 */
import type { Redis } from 'ioredis';

/** BullMQ keeps 12 bits for the order of jobs below the time in a delayed job's score. */
const ORDER_BITS = 0x1000;
const HELD = 'tminus-held';

export type Fields = Partial<Record<string, string>>;

/** An entry of one of the queue's sorted sets. A worker acts only on what is in those. */
export interface Member {
  set: 'delayed' | 'repeat';
  id: string;
  score: string;
}

export function dueAtOf({ set, score }: Member): number {
  return Math.floor(Number(score) / (set === 'delayed' ? ORDER_BITS : 1));
}

/** KEYS are pairs of sets, and ARGV pairs of an id and its score. It moves all of them or none. */
const MOVE = `
  for i = 1, #KEYS, 2 do
    local score = redis.call('ZSCORE', KEYS[i], ARGV[i]) or redis.call('ZSCORE', KEYS[i + 1], ARGV[i])
    if tonumber(score) ~= tonumber(ARGV[i + 1]) then return 0 end
  end
  for i = 1, #KEYS, 2 do
    redis.call('ZREM', KEYS[i], ARGV[i])
    redis.call('ZADD', KEYS[i + 1], ARGV[i + 1], ARGV[i])
  end
  return 1`;

/** The keys that match `pattern` after the prefix, without the prefix. */
async function findKeys(redis: Redis, prefix: string, pattern: string): Promise<string[]> {
  const match = `${prefix.replace(/[*?[\]\\]/g, '\\$&')}:${pattern}`;
  const found = new Set<string>();
  for await (const keys of redis.scanStream({ match, count: 1000 }) as AsyncIterable<string[]>) {
    for (const key of keys) found.add(key.slice(prefix.length + 1));
  }
  return [...found];
}

export async function findQueues(redis: Redis, prefix: string): Promise<string[]> {
  const names = (await findKeys(redis, prefix, '*:meta')).map((key) =>
    key.slice(0, -':meta'.length),
  );
  return names.filter((name) => !name.includes(':')).sort();
}

/** The queues in which imports hold members. */
export async function findHolds(
  redis: Redis,
  prefix: string,
): Promise<{ queue: string; holder: string }[]> {
  return (await findKeys(redis, prefix, `*:${HELD}:*`)).flatMap((key) => {
    const [queue = '', part, , ...holder] = key.split(':');
    return part === HELD ? { queue, holder: holder.join(':') } : [];
  });
}

export class BullmqQueue {
  constructor(
    private readonly redis: Redis,
    readonly prefix: string,
    readonly name: string,
    /** What it holds is out of the reach of other holders too. */
    private readonly holder: string,
  ) {}

  /** With those that an interrupted import has left held. */
  async members(set: Member['set']): Promise<Member[]> {
    const members = new Map<string, Member>();
    for (const key of [this.key(set), this.heldKey(set)]) {
      // Unlike paging by rank, a scan skips nothing while workers take jobs off the front.
      for await (const page of this.redis.zscanStream(key, { count: 1000 })) {
        const pairs = page as string[];
        for (let at = 0; at < pairs.length; at += 2) {
          const [id = '', score = ''] = pairs.slice(at, at + 2);
          members.set(id, { set, id, score });
        }
      }
    }
    return [...members.values()].sort((one, other) => Number(one.score) - Number(other.score));
  }

  job(id: string): Promise<Fields> {
    return this.redis.hgetall(this.key(id));
  }

  scheduler(id: string): Promise<Fields> {
    return this.redis.hgetall(this.key(`repeat:${id}`));
  }

  /** The id of the scheduler or repeatable job that made this job. */
  schedulerIdOf(id: string): Promise<string | null> {
    return this.redis.hget(this.key(id), 'rjk');
  }

  async hasChildren(id: string): Promise<boolean> {
    const keys = ['dependencies', 'processed', 'failed'].map((part) => this.key(`${id}:${part}`));
    return (await this.redis.exists(keys)) > 0;
  }

  /** Puts them out of the workers' reach, with nothing lost. False if a worker or the app came first. */
  hold(members: readonly Member[]): Promise<boolean> {
    return this.move(members, (set) => [this.key(set), this.heldKey(set)]);
  }

  /** Does nothing to members that are not held. */
  async putBack(members: readonly Member[]): Promise<void> {
    await this.move(members, (set) => [this.heldKey(set), this.key(set)]);
  }

  async forgetHeld({ set, id }: Member): Promise<void> {
    await this.redis.zrem(this.heldKey(set), id);
  }

  /** Deletes held members for good. */
  async drop(members: readonly Member[]): Promise<void> {
    const transaction = this.redis.multi();
    for (const { set, id } of members) {
      const key = this.key(set === 'repeat' ? `repeat:${id}` : id);
      transaction.zrem(this.heldKey(set), id).zrem(this.key(set), id).del(key, `${key}:logs`);
    }
    for (const [error] of (await transaction.exec()) ?? []) if (error) throw error;
  }

  private async move(
    members: readonly Member[],
    fromAndTo: (set: string) => string[],
  ): Promise<boolean> {
    const keys = members.flatMap(({ set }) => fromAndTo(set));
    const values = members.flatMap(({ id, score }) => [id, score]);
    return (await this.redis.eval(MOVE, keys.length, ...keys, ...values)) === 1;
  }

  private key(part: string): string {
    return `${this.prefix}:${this.name}:${part}`;
  }

  private heldKey(set: string): string {
    return this.key(`${HELD}:${set}:${this.holder}`);
  }
}
