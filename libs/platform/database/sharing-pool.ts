import { setTimeout as sleep } from 'node:timers/promises';
import { Pool, type PoolClient, type PoolConfig } from 'pg';
import { isOutOfConnections } from './errors';

const PAUSES_MS = [10, 50, 100, 200, 400, 800, 1500];

type Connected = Parameters<Pool['connect']>[0];
export type MakingRoom = <T>(connect: () => Promise<T>) => Promise<T>;

/** While the server allows no further connection, closes an idle one of `pools` and tries again. */
export async function makingRoom<T>(
  pools: readonly SharingPool[],
  connect: () => Promise<T>,
): Promise<T> {
  for (const pauseMs of PAUSES_MS) {
    try {
      return await connect();
    } catch (error) {
      if (!isOutOfConnections(error)) throw error;
    }
    pools.find((pool) => pool.idleCount > 0)?.closeOne();
    await sleep(pauseMs);
  }
  return connect();
}

/** One of several pools, which give way to each other on a server that allows few connections. */
export class SharingPool extends Pool {
  constructor(
    config: PoolConfig,
    private readonly makingRoom: MakingRoom,
  ) {
    super(config);
  }

  override connect(): Promise<PoolClient>;
  override connect(connected: Connected): void;
  override connect(connected?: Connected): Promise<PoolClient> | undefined {
    const connecting = this.makingRoom(() => super.connect());
    if (!connected) return connecting;
    connecting.then(
      (client) => connected(undefined, client, () => client.release()),
      (error: unknown) => connected(error as Error, undefined, () => undefined),
    );
    return undefined;
  }

  closeOne(): void {
    super.connect((_error, client) => client?.release(true));
  }
}
